"""What stands between the ASGI server and Django: limits on bodies, on requests at once and on CPU time."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Collection, Iterator, Mapping
from contextlib import AsyncExitStack, contextmanager, suppress
from typing import Any

import orjson
from django.conf import settings

from punkbase.callers import Budget, Caller
from punkbase.errors import Refusal, TooLarge
from punkbase.lanes import Lane
from punkbase.throttle import too_fast

Scope = dict[str, Any]
Receive = Callable[[], Awaitable[Mapping[str, Any]]]
Send = Callable[[Mapping[str, Any]], Awaitable[None]]
App = Callable[[Any, Any, Any], Awaitable[None]]

MAX_API_BODY, MAX_PAGE_BODY = 64 * 1024, 2 * 1024 * 1024
_BODY_SECONDS = 60
# A large upload is held in memory until it is answered, so only a few are taken at once.
_LARGE_AT_ONCE, _LARGE_FROM_ADDRESS = 8, 2
_LARGE_SECONDS = 180
_SLOW_PLACES = 2
# CPU time, of the budget that a caller has not yet earned back, from which their requests count as slow.
_HEAVY_SECONDS = 2
_LONGEST_WAIT = 3
# A refusal comes late, so that a client which ignores Retry-After can't ask again hundreds of times a second.
_REFUSAL_SECONDS = 1


async def send_refusal(scope: Scope, send: Send, refusal: Refusal) -> None:
    """Answers a request, or a WebSocket's handshake, with the API's error."""
    prefix = "websocket.http" if scope["type"] == "websocket" else "http"
    body = orjson.dumps(refusal.to_dict())
    headers = {"Content-Type": "application/json", "Content-Length": str(len(body)), **refusal.headers}
    encoded = [(name.lower().encode(), value.encode()) for name, value in headers.items()]
    await send({"type": f"{prefix}.response.start", "status": refusal.status, "headers": encoded})
    await send({"type": f"{prefix}.response.body", "body": body})


class Gate:
    """Lets `places` requests at a time through to `app`, and shares those fairly between callers.

    Slow work has a lane of its own, to `slow_app`: POSTs to the `slow` paths, uploads, and whatever a caller
    asks who has used much CPU time lately. A caller past their `budget`, or whose address is past
    `address_budget`, is made to wait. If the wait would be long, the scope gets `retry_after`, and
    `RefusalMiddleware` says so in the caller's language.

    One caller may have `most_waiting` requests here. `uploads` gives the most bytes for POSTs to paths that
    have a limit of their own.
    """

    def __init__(
        self,
        app: App,
        slow: Collection[str] = (),
        *,
        places: int = 6,
        most_waiting: int = 300,
        slow_app: App | None = None,
        budget: Budget | None = None,
        address_budget: Budget | None = None,
        uploads: Mapping[re.Pattern[str], int] | None = None,
    ) -> None:
        self._app, self._slow_app, self._slow = app, slow_app, slow
        self.lane, self._slow_lane = Lane(places), Lane(_SLOW_PLACES)
        self._budget, self._address_budget = budget or Budget(burst=10, share=0.2), address_budget
        self._most_waiting = most_waiting
        self._downloads = asyncio.Lock()
        self._uploads = uploads or {}
        self._large: list[str] = []  # the address that each large upload comes from

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        caller = Caller(scope.get("client"), dict(scope["headers"]))
        try:
            waiting = self.lane.wanted[caller.name] + self._slow_lane.wanted[caller.name]
            if settings.PUNK_THROTTLE and waiting >= self._most_waiting:
                await asyncio.sleep(_REFUSAL_SECONDS)
                raise too_fast(_LONGEST_WAIT)
            if (wait := self._wait(caller)) > _LONGEST_WAIT:
                await asyncio.sleep(_REFUSAL_SECONDS)
                await self._serve(caller, {**scope, "retry_after": wait}, b"", receive, send)
            else:
                with self._room_for_body(caller, scope) as (most, seconds):
                    if (body := await _read_body(scope, receive, most, seconds)) is not None:
                        await self._serve(caller, scope, body, receive, send)
        except Refusal as refusal:
            with suppress(RuntimeError):  # A download that has begun can only be cut off.
                await send_refusal(scope, send, refusal)

    @contextmanager
    def _room_for_body(self, caller: Caller, scope: Scope) -> Iterator[tuple[int, int]]:
        """Gives the most bytes that the body may have, and the seconds that it may take."""
        if (most := self._upload_limit(scope)) is None:
            yield MAX_API_BODY if scope["path"].startswith("/api/") else MAX_PAGE_BODY, _BODY_SECONDS
        elif 0 < _declared_length(scope) <= MAX_PAGE_BODY:
            yield min(most, MAX_PAGE_BODY), _BODY_SECONDS
        elif len(self._large) >= _LARGE_AT_ONCE or self._large.count(caller.address) >= _LARGE_FROM_ADDRESS:
            raise too_fast(_LONGEST_WAIT)
        else:
            self._large.append(caller.address)
            try:
                yield most, _LARGE_SECONDS
            finally:
                self._large.remove(caller.address)

    def _upload_limit(self, scope: Scope) -> int | None:
        limits = (most for path, most in self._uploads.items() if path.fullmatch(scope["path"]))
        return next(limits, None) if scope["method"] == "POST" else None

    async def _serve(self, caller: Caller, scope: Scope, body: bytes, receive: Receive, send: Send) -> None:
        # DRF takes a body without a length, such as a chunked one, for no body.
        headers = [header for header in scope["headers"] if header[0] != b"content-length"]
        scope = {**scope, "headers": [*headers, (b"content-length", b"%d" % len(body))]}
        unread: list[Mapping[str, Any]] = [{"type": "http.request", "body": body}]
        slow = self._is_slow(caller, scope, body)
        lane, app = (self._slow_lane, self._slow_app or self._app) if slow else (self.lane, self._app)

        async def receive_again() -> Mapping[str, Any]:
            return unread.pop() if unread else await receive()

        async def charge_and_send(event: Mapping[str, Any]) -> None:
            self._charge(caller, event)
            await held.aclose()  # The work is done. A slow reader must not keep its place.
            await send(event)
            if event.get("more_body"):
                await asyncio.sleep(self._wait(caller))
                await held.enter_async_context(self._downloads)

        async with AsyncExitStack() as held:
            await held.enter_async_context(lane.turn(caller.name))
            # Asked again, since the caller's earlier requests have been charged by now.
            if (wait := self._wait(caller)) > _LONGEST_WAIT:
                scope["retry_after"] = wait
            elif wait and "retry_after" not in scope:
                await asyncio.sleep(wait)
            await held.enter_async_context(lane.place())
            await app(scope, receive_again, charge_and_send)

    def _is_slow(self, caller: Caller, scope: Scope, body: bytes) -> bool:
        if (scope["method"] == "POST" and scope["path"] in self._slow) or self._upload_limit(scope):
            return True
        heavy = len(body) > MAX_API_BODY or self._budget.spent(caller.name) > _HEAVY_SECONDS
        return heavy and self._slow_app is not None

    def _wait(self, caller: Caller) -> float:
        for_address = self._address_budget.wait(caller.address) if self._address_budget else 0
        return max(self._budget.wait(caller.name), for_address)

    def _charge(self, caller: Caller, event: Mapping[str, Any]) -> None:
        caller.proved_to_be(event.get("user_id"))
        if seconds := event.get("cpu_seconds"):
            self._budget.charge(caller.name, seconds)
            if self._address_budget:
                self._address_budget.charge(caller.address, seconds)


def _declared_length(scope: Scope) -> int:
    declared = dict(scope["headers"]).get(b"content-length", b"0").strip()
    return int(declared[:20]) if declared.isdigit() else 0


async def _read_body(scope: Scope, receive: Receive, most: int, seconds: int) -> bytes | None:
    """The whole body, or None if the client left or stalled. Django would store any size before it looked."""
    too_large = TooLarge(f"The body of this request can be {most // 1024} KB at most.")
    if _declared_length(scope) > most:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(seconds):
            while (event := await receive())["type"] == "http.request":
                body += event.get("body", b"")
                if len(body) > most:
                    raise too_large
                if not event.get("more_body"):
                    return bytes(body)
    except TimeoutError:
        pass
    return None
