"""The ASGI application that takes the live routes, and hands everything else on."""

import asyncio
import re
from collections.abc import Callable
from contextlib import suppress

from django.utils import translation
from django.utils.translation import gettext as _

from accounts.languages import browser_language
from games.live.events import Events
from games.live.hub import Hub
from games.live.identity import as_request
from games.live.table_socket import serve_table
from punkbase.asgi import App, Receive, Scope, Send, send_refusal
from punkbase.callers import SOCKETS, Caller
from punkbase.errors import NotFound, Refusal
from punkbase.throttle import too_fast

_TABLE_SOCKET = re.compile(r"/ws/v1/tables/([^/]+)/")
# The CPU time that a connection is charged, and how long it may wait for its caller's budget.
_CONNECTING_SECONDS, _LONGEST_WAIT = 0.003, 3


class LiveApp:
    """Needs the server's lifespan events, which start its hub. Clocks run only while some hub does."""

    _hub: Hub
    _events: Events

    def __init__(self, rest: App, longest_wait: Callable[[], float] = lambda: 0) -> None:
        """`longest_wait` gives the seconds for which `rest` has kept a move waiting."""
        self._rest, self._longest_wait = rest, longest_wait

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._live(receive, send)
        elif scope["type"] == "websocket" or (scope["path"], scope["method"]) == ("/api/v1/events/", "GET"):
            try:
                await self._route(scope, receive, send)
            except Refusal as refusal:
                with suppress(OSError):
                    await send_refusal(scope, send, refusal)
        else:
            await self._rest(scope, receive, send)

    async def _route(self, scope: Scope, receive: Receive, send: Send) -> None:
        # `identify` and the server's protocol both find it here.
        scope["caller"] = Caller(scope.get("client"), dict(scope["headers"]))
        request = as_request(scope)
        translation.activate(browser_language(request))
        await _wait_for_budget(scope["caller"])
        if scope["type"] == "http" or scope["path"] == "/ws/v1/events/":
            await self._events.serve(request, receive, send, socket=scope["type"] == "websocket")
        elif match := _TABLE_SOCKET.fullmatch(scope["path"]):
            await serve_table(self._hub, match[1], request, receive, send)
        else:
            raise NotFound(_("There is nothing at this address."))

    async def _live(self, receive: Receive, send: Send) -> None:
        await receive()
        self._hub = Hub(self._longest_wait)
        self._events = Events(self._hub)
        await self._hub.start()
        await send({"type": "lifespan.startup.complete"})
        await receive()
        await self._hub.stop()
        await send({"type": "lifespan.shutdown.complete"})


async def _wait_for_budget(caller: Caller) -> None:
    if (wait := SOCKETS.wait(caller.name)) > _LONGEST_WAIT:
        await asyncio.sleep(1)  # Or a client that ignores Retry-After would be back at once.
        raise too_fast(wait)
    SOCKETS.charge(caller.name, _CONNECTING_SECONDS)
    if wait:
        await asyncio.sleep(wait)
