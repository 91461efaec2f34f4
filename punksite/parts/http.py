"""uvicorn's fast HTTP parser, with two things that only its slow one has.

They are a limit on a request's head, and reading the body of a request that offers to upgrade to HTTP/2.
"""

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

LARGEST_HEAD = 64 * 1024
_DETAIL = b'{"code": "too_large", "detail": "The address and headers are over %d bytes."}' % LARGEST_HEAD
_REFUSAL = (
    b"HTTP/1.1 431 Request Header Fields Too Large\r\ncontent-type: application/json\r\n"
    b"content-length: %d\r\nconnection: close\r\n\r\n%s" % (len(_DETAIL), _DETAIL)
)


class BoundedProtocol(HttpToolsProtocol):
    # None while a body is being read.
    _head_bytes: int | None = 0
    # The head of a request whose upgrade is declined, without the offer.
    _plain_head: bytes | None = None

    def data_received(self, data: bytes) -> None:
        if self._head_bytes is not None:
            self._head_bytes += len(data)
        self._parse(data)
        # Checked after parsing, so that a body which came with its head is not held against it.
        if (self._head_bytes or 0) > LARGEST_HEAD and not self.transport.is_closing():
            self.transport.write(_REFUSAL)
            self.transport.close()

    def _parse(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        while data:
            try:
                self.parser.feed_data(data)
                return
            except httptools.HttpParserError:
                self.send_400_response("Invalid HTTP request received.")
                return
            except httptools.HttpParserUpgrade as upgrade:
                if self._plain_head is None:
                    if self._should_upgrade():
                        self.handle_websocket_upgrade()
                    return
                # httptools stops after the head, and would take the body for the next request. Start again.
                data, self._plain_head = self._plain_head + data[upgrade.args[0] :], None
                self.parser = httptools.HttpRequestParser(self)
                self.parser.set_dangerous_leniencies(lenient_data_after_close=True)

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        method = self.parser.get_method()
        # Java's client and `curl --http2` offer h2c with every request. CONNECT counts as an upgrade too.
        if self.parser.should_upgrade() and not self._should_upgrade() and method != b"CONNECT":
            lines = [b"%b %b HTTP/%b" % (method, self.url, self.parser.get_http_version().encode())]
            lines += [b"%b: %b" % header for header in self.headers if header[0] != b"upgrade"]
            self._plain_head = b"\r\n".join([*lines, b"", b""])
        else:
            super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._head_bytes = 0
        if self._plain_head is None:
            super().on_message_complete()
