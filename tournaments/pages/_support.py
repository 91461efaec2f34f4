"""What the tournament pages share."""

from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from accounts.models import User
from punkbase.errors import Conflict, Forbidden, Invalid, NotFound, NotSignedIn, Refusal, TooMany
from tournaments.models import Entry, Tournament
from tournaments.services import access, editing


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


class ServiceForm(forms.Form):
    refusal: Refusal | None = None


def attempt(form: ServiceForm, action: Callable[[], object]) -> bool:
    """Runs `action` if the form is valid. A refusal goes on the form, so nothing typed is lost."""
    if not form.is_valid():
        return False
    try:
        action()
    except editing.BadSettings as refusal:
        for name, fault in refusal.faults.items():
            form.add_error(name, fault)
    except (Invalid, Conflict, Forbidden, NotFound, TooMany) as refusal:
        form.add_error(None, refusal.detail)
        form.refusal = refusal
    return not form.errors


def form_page(
    request: HttpRequest, template: str, context: dict[str, Any], shown: Iterable[ServiceForm | None]
) -> HttpResponse:
    """A page of forms. If one of them ran into a limit, the answer is a 429."""
    response = render(request, template, context)
    for form in shown:
        if form and isinstance(form.refusal, TooMany):
            response.status_code = form.refusal.status
            response["Retry-After"] = form.refusal.retry_after
    return response
