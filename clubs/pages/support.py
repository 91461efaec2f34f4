from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone

from clubs.services import access

View = Callable[..., HttpResponseBase]


def club_page(view: View) -> View:
    """Gives the view a `Visit` in place of the route's `club_id`, and runs it in the club's time zone."""

    @wraps(view)
    def visiting(request: HttpRequest, club_id: str, **more: Any) -> HttpResponseBase:
        visit = access.visit(club_id, request.user)
        with timezone.override(visit.club.zone):
            return view(request, visit, **more)

    return visiting
