"""GET /healthz: 200 when the site can play, else 503 and what is down."""

from django.db import Error, connection
from django.http import HttpRequest, JsonResponse

from punksite import heartbeats
from punksite.roles import BACKGROUND


def _database_answers() -> bool:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        return False
    return True


def parts() -> dict[str, str]:
    """`ok` or `down` for each part; `unknown` for those that report through a Redis that is down."""
    alive = heartbeats.alive()
    known = {"database": _database_answers(), "redis": alive is not None, **(alive or {})}
    states = {part: "ok" if up else "down" for part, up in known.items()}
    return states | {part: "unknown" for part in BACKGROUND if part not in states}


def healthz(request: HttpRequest) -> JsonResponse:
    states = parts()
    if down := [part for part, state in states.items() if state == "down"]:
        body = {"status": "down", "code": "unhealthy", "detail": f"Down: {', '.join(down)}.", "parts": states}
        return JsonResponse(body, status=503, headers={"Retry-After": "5"})
    return JsonResponse({"status": "ok", "parts": states})
