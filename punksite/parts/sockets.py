"""uvicorn's WebSocket protocol, with a limit on floods and a way to send a message without waking a task."""

from struct import pack
from typing import Any, cast

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.http11 import Request

from games.live.transport import SEND_NOW
from punkbase.callers import SOCKETS, Caller

_WHOLE_TEXT = 0x81
_SLICE_BYTES = 2048
# The CPU time of answering a message, and of parsing a byte of the smallest frames. Timing each costs more.
_READ_SECONDS, _BYTE_SECONDS = 0.0001, 0.000002
# This far past their budget, a caller loses each connection on which they send anything more.
_FLOOD_SECONDS = 5


class PromptProtocol(WebSocketsSansIOProtocol):
    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if hasattr(self, "scope"):  # A refused handshake has none.
            cast("dict[str, Any]", self.scope["extensions"])[SEND_NOW] = self._send_now

    def data_received(self, data: bytes) -> None:
        caller: Caller | None = getattr(self, "scope", {}).get("caller")
        if caller is None:
            super().data_received(data)
            return
        # In slices, since one read can hold 40,000 frames, and nothing else runs while they are parsed.
        for start in range(0, len(data), _SLICE_BYTES):
            if self.transport.is_closing():
                return
            part = data[start : start + _SLICE_BYTES]
            super().data_received(part)
            SOCKETS.charge(caller.name, _READ_SECONDS + len(part) * _BYTE_SECONDS)
            if SOCKETS.wait(caller.name) > _FLOOD_SECONDS:
                self.transport.abort()

    def _send_now(self, text: str) -> bool:
        """False if the message must take the usual way, which waits for a slow reader and reports errors."""
        data = text.encode()
        if len(data) > 0xFFFF or self.close_sent or self.transport.is_closing() or not self.writable.is_set():
            return False
        # RFC 6455, section 5.2. A server's frames have no mask, and the site agrees to no extension.
        length = len(data)
        head = pack("!BB", _WHOLE_TEXT, length) if length < 126 else pack("!BBH", _WHOLE_TEXT, 126, length)
        self.transport.write(head + data)
        return True
