"""What stands between the ASGI server and Django: a limit on bodies, and on how many requests run at once."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Mapping
from typing import Any

import orjson

from punkbase.errors import Refusal, TooLarge

Scope = dict[str, Any]
Receive = Callable[[], Awaitable[Mapping[str, Any]]]
Send = Callable[[Mapping[str, Any]], Awaitable[None]]
App = Callable[[Any, Any, Any], Awaitable[None]]

MAX_API_BODY, MAX_PAGE_BODY = 64 * 1024, 2 * 1024 * 1024
_BODY_SECONDS = 60
# Django gives each request a thread. Past a few, they only starve the sockets and empty the connection pool.
_AT_ONCE, _SLOW_AT_ONCE = 6, 2


async def send_refusal(scope: Scope, send: Send, refusal: Refusal) -> None:
    """Answers a request, or a WebSocket's handshake, with the API's error."""
    prefix = "websocket.http" if scope["type"] == "websocket" else "http"
    body = orjson.dumps(refusal.to_dict())
    headers = {"Content-Type": "application/json", "Content-Length": str(len(body)), **refusal.headers}
    encoded = [(name.lower().encode(), value.encode()) for name, value in headers.items()]
    await send({"type": f"{prefix}.response.start", "status": refusal.status, "headers": encoded})
    await send({"type": f"{prefix}.response.body", "body": body})


class Gate:
    """POSTs to the `slow` paths queue apart, so that a class signing up holds up nobody's move."""

    def __init__(self, app: App, slow: Collection[str] = ()) -> None:
        self._app, self._slow = app, slow
        self._places, self._slow_places = asyncio.Semaphore(_AT_ONCE), asyncio.Semaphore(_SLOW_AT_ONCE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            body = await _read_body(scope, receive)
        except TooLarge as refusal:
            await send_refusal(scope, send, refusal)
            return
        if body is None:
            return
        # DRF takes a body without a length, such as a chunked one, for no body.
        headers = [header for header in scope["headers"] if header[0] != b"content-length"]
        scope = {**scope, "headers": [*headers, (b"content-length", b"%d" % len(body))]}
        unread: list[Mapping[str, Any]] = [{"type": "http.request", "body": body}]
        slow = scope["method"] == "POST" and scope["path"] in self._slow
        places, holding = self._slow_places if slow else self._places, True

        async def receive_again() -> Mapping[str, Any]:
            return unread.pop() if unread else await receive()

        def give_place_back() -> None:
            nonlocal holding
            if holding:
                holding = False
                places.release()

        async def send_and_release(event: Mapping[str, Any]) -> None:
            # The view is done. A slow reader must not keep its place.
            give_place_back()
            await send(event)

        await places.acquire()
        try:
            await self._app(scope, receive_again, send_and_release)
        finally:
            give_place_back()


async def _read_body(scope: Scope, receive: Receive) -> bytes | None:
    """The whole body, or None if the client left or stalled. Django would store any size before it looked."""
    most = MAX_API_BODY if scope["path"].startswith("/api/") else MAX_PAGE_BODY
    too_large = TooLarge(f"The body of this request can be {most // 1024} KB at most.")
    declared = dict(scope["headers"]).get(b"content-length", b"0").strip()
    if declared.isdigit() and int(declared[:20]) > most:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            while (event := await receive())["type"] == "http.request":
                body += event.get("body", b"")
                if len(body) > most:
                    raise too_large
                if not event.get("more_body"):
                    return bytes(body)
    except TimeoutError:
        pass
    return None
