"""The two ways in which a client is connected: a WebSocket, or an HTTP response of JSON Lines that never
ends.
"""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any

from games.live.client import Client, encode
from punkbase.asgi import Receive, Send

_KEEP_ALIVE_SECONDS = 15
# An ASGI extension that the site's own server has: see `Client.send_now`.
SEND_NOW = "punk.send_now"


async def serve_socket(
    client: Client,
    receive: Receive,
    send: Send,
    on_message: Callable[[str | bytes], Awaitable[None]],
    scope: Mapping[str, Any] | None = None,
) -> None:
    async def read() -> None:
        while (event := await receive())["type"] != "websocket.disconnect":
            if event["type"] == "websocket.receive":
                await on_message(event.get("text") or event.get("bytes") or "")

    await send({"type": "websocket.accept"})
    client.send_now = (scope or {}).get("extensions", {}).get(SEND_NOW)
    code = await client.serve(lambda text: send({"type": "websocket.send", "text": text}), read())
    await _say_goodbye(send, {"type": "websocket.close", "code": code})


async def serve_lines(client: Client, receive: Receive, send: Send) -> None:
    async def read() -> None:
        while True:
            try:
                async with asyncio.timeout(_KEEP_ALIVE_SECONDS):
                    if (await receive())["type"] == "http.disconnect":
                        return
            except TimeoutError:
                client.send(encode({"type": "ping"}), news=False)

    def write(text: str) -> Awaitable[None]:
        return send({"type": "http.response.body", "body": text.encode() + b"\n", "more_body": True})

    headers = [
        (b"content-type", b"application/x-ndjson"),
        (b"cache-control", b"no-store"),
        (b"x-content-type-options", b"nosniff"),
        (b"x-accel-buffering", b"no"),  # or nginx holds the lines back
    ]
    await send({"type": "http.response.start", "status": 200, "headers": headers})
    await client.serve(write, read())
    await _say_goodbye(send, {"type": "http.response.body", "body": b""})


async def _say_goodbye(send: Send, event: dict[str, Any]) -> None:
    # The client may have gone already, or have stopped reading.
    with suppress(OSError, RuntimeError, TimeoutError):
        async with asyncio.timeout(1):
            await send(event)
