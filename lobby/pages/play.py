"""The home page, the lobby, and the one-tap ways to a table."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.models import User
from accounts.services.guests import start_guest
from games.models import Table
from lobby import lists, matching
from punkbase.errors import Invalid

QUICK_SIZES = (2, 3, 4, 5, 6)


@never_cache
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return render(request, "lobby/home.html", {"own": lists.own_tables(request.user)})


@never_cache
@require_safe
def lobby(request: HttpRequest) -> HttpResponse:
    return render(request, "lobby/lobby.html", {"sizes": QUICK_SIZES, **_lists(request)})


@never_cache
@require_safe
def lobby_lists(request: HttpRequest) -> HttpResponse:
    return render(request, "lobby/_lists.html", _lists(request))


def _lists(request: HttpRequest) -> dict[str, Any]:
    user = request.user
    return {
        "own": lists.own_tables(user),
        "open": lists.tables_to_join(user),
        "playing": lists.tables_to_watch(),
    }


@require_POST
def play_now(request: HttpRequest) -> HttpResponse:
    return _go(request, matching.play_now)


@require_POST
def quick_match(request: HttpRequest, players: int) -> HttpResponse:
    return _go(request, lambda user: matching.quick_match(user, players))


def _go(request: HttpRequest, find: Callable[[User], Table]) -> HttpResponse:
    try:
        return redirect(find(start_guest(request)))
    except Invalid as refusal:
        # An admin has taken this size out of the standard game.
        messages.error(request, refusal.detail)
        return redirect("lobby:new_table")
