"""Downloads in constant memory."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Iterator
from functools import lru_cache

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIRequest
from django.db import connection
from django.http import HttpRequest, StreamingHttpResponse
from django.utils.http import content_disposition_header

_CHUNK_BYTES = 64 * 1024


def stream_response(
    request: HttpRequest, parts: Iterable[bytes | str], content_type: str, filename: str | None = None
) -> StreamingHttpResponse:
    """`parts` should read its rows in batches by key: the connection goes back to the pool between chunks."""
    chunks = _chunks(parts)
    # Under ASGI, Django reads a plain iterator to its end before it sends a byte.
    under_asgi = isinstance(getattr(request, "_request", request), ASGIRequest)
    response = StreamingHttpResponse(
        _async_chunks(chunks) if under_asgi else chunks, content_type=content_type
    )
    if filename and (disposition := content_disposition_header(True, filename)):
        response["Content-Disposition"] = disposition
    return response


def _chunks(parts: Iterable[bytes | str]) -> Iterator[bytes]:
    chunk = bytearray()
    for part in parts:
        chunk += part.encode() if isinstance(part, str) else part
        if len(chunk) >= _CHUNK_BYTES:
            yield bytes(chunk)
            chunk.clear()
    if chunk:
        yield bytes(chunk)


async def _async_chunks(chunks: Iterator[bytes]) -> AsyncIterator[bytes]:
    def take() -> bytes | None:
        try:
            return next(chunks, None)
        finally:
            # A slow reader must not hold one of the pool's few connections.
            if not connection.in_atomic_block:
                connection.close()

    while True:
        async with _turn(asyncio.get_running_loop()):
            chunk = await sync_to_async(take)()
        if chunk is None:
            return
        yield chunk


@lru_cache(maxsize=1)
def _turn(_loop: asyncio.AbstractEventLoop) -> asyncio.Semaphore:
    """Downloads take turns to make a chunk: many at once would starve the moves and empty the pool."""
    return asyncio.Semaphore(2)
