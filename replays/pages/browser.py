from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.names import name_key
from games.services.start import HOUSE_BOT_NAMES
from replays.filters import PageFilterForm
from replays.services import card_sheet, search
from replays.services.download import download

_PAGE_SIZE = 20


@require_safe
def browse(request: HttpRequest) -> HttpResponse:
    form = PageFilterForm(_wanted(request))
    context: dict[str, object] = {
        "form": form,
        "query": form.query(),
        "active": len(form.changed_data),
        "house_bots": HOUSE_BOT_NAMES.values(),
    }
    if not form.is_valid():
        return render(request, "replays/list.html", context)
    filters = form.filters()
    before, after = (search.Cursor.parse(request.GET.get(name)) for name in ("before", "after"))
    page = search.page(filters, request.user.pk, _PAGE_SIZE, before, after)
    context |= {
        "games": [
            (table, sorted(table.seats.all(), key=lambda seat: seat.place or 0)) for table in page.tables
        ],
        "player": form.cleaned_data["player"],
        "marked": filters.player or request.user.pk,
        "without_bots": filters.bots_only is False,
        "paged": before or after,
        "previous_url": page.newer and f"?{form.query(after=page.newer)}",
        "next_url": page.older and f"?{form.query(before=page.older)}",
    }
    return render(request, "replays/list.html", context)


def _wanted(request: HttpRequest) -> dict[str, Any]:
    """An opponent or a result, with no player named, is the visitor's own."""
    wanted = request.GET.dict()
    player, opponent, result = (
        request.GET.get(name, "").strip() for name in ("player", "opponent", "result")
    )
    own = request.user.get_username()
    if own and not player and (opponent or result) and name_key(opponent) != name_key(own):
        wanted["player"] = own
    return wanted


@require_safe
def download_games(request: HttpRequest) -> HttpResponseBase:
    """The games of `?player=`, or else the visitor's own, under the browser's filters."""
    wanted = request.GET.dict()
    wanted["player"] = wanted.get("player", "").strip() or request.user.get_username()
    if not wanted["player"]:
        return redirect_to_login(request.get_full_path())
    form = PageFilterForm(wanted)
    filters = form.filters()
    return download(request, form.cleaned_data["player"].username, filters)


@require_safe
def download_cards(request: HttpRequest) -> HttpResponseBase:
    """The cards of the games that `browse` lists."""
    form = PageFilterForm(_wanted(request))
    return card_sheet.of_replays(request, form.filters(), form.cleaned_data["player"])
