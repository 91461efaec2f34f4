"""What the tournament pages share."""

from urllib.parse import urlencode

from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts.models import User
from punkbase.errors import Forbidden, NotSignedIn
from tournaments.models import Entry, Tournament
from tournaments.services import access


def viewer(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def signed_in(request: HttpRequest) -> User:
    if user := viewer(request):
        return user
    raise NotSignedIn(_("Sign in first."))


def organised(request: HttpRequest, tournament_id: str) -> tuple[Tournament, User]:
    tournament, user = access.find(tournament_id), signed_in(request)
    if not access.may_organise(tournament, user):
        raise Forbidden(_("Only this tournament's organisers can do that."))
    return tournament, user


def own_entry(request: HttpRequest, tournament: Tournament) -> Entry | None:
    user = viewer(request)
    return tournament.entries.select_related("user").filter(user=user).first() if user else None


def number(request: HttpRequest, name: str, default: int) -> int:
    """A positive number from the query. Anything else, as in a mangled link, gives the default."""
    text = request.GET.get(name, "")
    return (int(text) or default) if text.isascii() and text.isdigit() and len(text) <= 9 else default


def link(request: HttpRequest, **changes: object) -> str:
    """This page's address with some of its query changed, or dropped by None."""
    query = {**request.GET.dict(), "part": None, **changes}
    kept = urlencode({name: value for name, value in query.items() if value is not None})
    return f"{request.path}?{kept}" if kept else request.path
