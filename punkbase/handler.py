"""Serves Django over ASGI, on threads of this process. `punkbase.child` does the same in another process.

The site's views are all synchronous. Django's own ASGI handler would start a thread for each request, and
pass the request between that and the event loop several times.
"""

import asyncio
import io
import secrets
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from django.core import signals
from django.core.handlers.asgi import ASGIRequest
from django.core.handlers.base import BaseHandler
from django.db import close_old_connections
from django.http import HttpRequest, HttpResponseBadRequest, HttpResponseBase, StreamingHttpResponse
from django.utils.functional import SimpleLazyObject

from punkbase.asgi import Receive, Scope, Send

# Threads start only when needed, and the gates in front decide how many are.
_MOST_THREADS = 32


@dataclass(slots=True)
class Reply:
    """A response, or a chunk of one. `stream` is set while there is more to ask for."""

    body: bytes = b""
    stream: int | None = None
    status: int = 200
    headers: list[tuple[bytes, bytes]] = field(default_factory=list)
    user_id: int | None = None
    cpu_seconds: float = 0


class Views(BaseHandler):
    """The synchronous end. Any thread may call any method, and holds no connection afterwards."""

    def __init__(self) -> None:
        self.load_middleware()
        self._streams: dict[int, tuple[Context, HttpResponseBase, Iterator[bytes]]] = {}

    def call(self, method: str, *arguments: Any) -> Reply:
        started = time.thread_time()
        reply: Reply = getattr(self, method)(*arguments)
        reply.cpu_seconds = time.thread_time() - started
        return reply

    def respond(self, scope: Scope, body: bytes) -> Reply:
        # The language and time zone that a request activates live in its context, and end with it.
        context = Context()
        response, user_id = context.run(self._response, scope, body)
        headers = [(name.encode("ascii"), value.encode("latin1")) for name, value in response.items()]
        headers += [
            (b"Set-Cookie", each.OutputString().encode("ascii")) for each in response.cookies.values()
        ]
        reply = Reply(status=response.status_code, headers=headers, user_id=user_id)
        if isinstance(response, StreamingHttpResponse):
            # Random, so that a process which takes over from a dead one can't mix up two downloads.
            reply.stream = secrets.randbits(64)
            self._streams[reply.stream] = context, response, iter(response)
            close_old_connections()
        else:
            reply.body = response.getvalue()
            context.run(response.close)
        return reply

    def next_chunk(self, stream: int) -> Reply:
        context, _response, chunks = self._streams[stream]
        try:
            chunk = context.run(next, chunks, None)
        finally:
            close_old_connections()  # A slow reader must not hold one of the pool's few.
        return Reply() if chunk is None else Reply(chunk, stream)

    def close_stream(self, stream: int) -> Reply:
        if found := self._streams.pop(stream, None):
            context, response, _chunks = found
            context.run(response.close)
        return Reply()

    def _response(self, scope: Scope, body: bytes) -> tuple[HttpResponseBase, int | None]:
        signals.request_started.send(sender=type(self), scope=scope)
        try:
            request = ASGIRequest(scope, io.BytesIO(body))
        except UnicodeDecodeError:
            return HttpResponseBadRequest(), None
        return self.get_response(request), _user_id(request)


def _user_id(request: HttpRequest) -> int | None:
    """Who signed the request, if anything has asked. Asking now could cost a query."""
    user = vars(request).get("user")
    if isinstance(user, SimpleLazyObject):
        user = vars(request).get("_cached_user")
    return user.pk if user else None


views = cache(Views)


class Handler:
    """Goes behind a `Gate`, which reads the body and takes `cpu_seconds` and `user_id` from the events."""

    def __init__(self) -> None:
        self._views = views()
        self._threads = ThreadPoolExecutor(_MOST_THREADS, thread_name_prefix="views")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        reply = await self._call("respond", scope, (await receive())["body"])
        start = {"type": "http.response.start", "status": reply.status, "headers": reply.headers}
        try:
            await send({**start, "cpu_seconds": reply.cpu_seconds, "user_id": reply.user_id})
            if reply.stream is None:
                await send({"type": "http.response.body", "body": reply.body})
            else:
                await self._stream(reply.stream, receive, send)
        finally:
            if reply.stream is not None:
                await self._call("close_stream", reply.stream)

    async def _stream(self, stream: int, receive: Receive, send: Send) -> None:
        left = asyncio.ensure_future(receive())  # After the body, the only event is the client's leaving.
        try:
            more = True
            while more and not left.done():
                chunk = await self._call("next_chunk", stream)
                more = chunk.stream is not None
                event = {"type": "http.response.body", "body": chunk.body, "more_body": more}
                await send({**event, "cpu_seconds": chunk.cpu_seconds})
        finally:
            left.cancel()

    async def _call(self, method: str, *arguments: Any) -> Reply:
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._threads, self._views.call, method, *arguments)
