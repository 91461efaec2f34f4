"""uvicorn's WebSocket protocol, with a way to send a message without a task and its wake-up."""

from struct import pack
from typing import Any, cast

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.http11 import Request

from games.live.transport import SEND_NOW

_WHOLE_TEXT = 0x81


class PromptProtocol(WebSocketsSansIOProtocol):
    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if hasattr(self, "scope"):  # A refused handshake has none.
            cast("dict[str, Any]", self.scope["extensions"])[SEND_NOW] = self._send_now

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
