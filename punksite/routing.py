"""Which requests wait with which. Whatever is not named here is a page, and can't hold up a move."""

import re

from django.conf import settings

from games.live.app import LiveApp
from punkbase.asgi import MAX_API_BODY, MAX_PAGE_BODY, App, Gate, Receive, Scope, Send
from punkbase.callers import Budget
from punkbase.handler import Handler
from ratings.sheets.limits import MOST_BYTES

_PLAY = re.compile(r"GET /api/v1/tables/[^/]+/|POST /api/v1/tables/[^/]+/moves/")
# The rest of what a player needs in order to come back to a game, or to leave it.
_TABLE = re.compile(r"GET /tables/[^/]+/|POST /api/v1/tables/[^/]+/resign/")
# These never wait behind a request that is waiting for the database.
_FILES = re.compile(r"(GET|HEAD) /(static/.*|catalog\.js)")
_PROBES = re.compile(r"(GET|HEAD) /(healthz|metrics)/?")
_HASH_PASSWORDS = {"/api/v1/users/", "/api/v1/tokens/", "/accounts/sign-up/", "/accounts/sign-in/"}
# A form wraps the file in a little more. An import's own page takes an answer, and reads the file again.
_UPLOADS = {
    re.compile(r"(/api/v1)?/clubs/[^/]+/imports/"): MOST_BYTES + MAX_API_BODY,
    re.compile(r"/clubs/[^/]+/imports/\d+/"): MAX_PAGE_BODY,
}


def assemble(pages: App, slow: App) -> LiveApp:
    """Live play runs in this process, and everything else on `pages` or `slow`."""
    connections = settings.PUNK_DATABASE_CONNECTIONS
    # A small budget, since these share the interpreter with the sockets. None for an address: nobody's moves
    # may suffer for what a neighbour does.
    play = Gate(Handler(), places=min(3, connections - 1), budget=Budget(burst=2, share=0.15))
    rest = Gate(
        pages,
        _HASH_PASSWORDS,
        places=min(6, connections - 1),
        slow_app=slow,
        address_budget=Budget(burst=30, share=0.5),
    )
    # A large import takes longer than the budget for pages allows, and longer than a sign-in should wait.
    imports = Gate(slow, budget=Budget(burst=120, share=0.2), uploads=_UPLOADS)
    apart = [
        (_TABLE, Gate(pages, places=2)),
        # A class that is not signed in is one caller. By HTTP/2, each phone asks for all its files at once.
        (_FILES, Gate(pages, places=3, most_waiting=3000)),
        (_PROBES, Gate(pages, places=6)),
        *((re.compile(f"POST {path.pattern}"), imports) for path in _UPLOADS),
    ]

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        request = f"{scope['method']} {scope['path']}"
        if _PLAY.fullmatch(request) and _is_signed(scope):
            await play({**scope, "live_play": True}, receive, send)
        else:
            gate = next((gate for pattern, gate in apart if pattern.fullmatch(request)), rest)
            await gate(scope, receive, send)

    return LiveApp(route, longest_wait=play.lane.longest_wait)


def _is_signed(scope: Scope) -> bool:
    headers = dict(scope["headers"])
    return b"authorization" in headers or b"sessionid=" in headers.get(b"cookie", b"")
