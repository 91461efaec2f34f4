"""One entrant's games in a tournament, and what an organiser can do about them."""

from collections.abc import Iterator
from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts.models import User
from punkbase import paging
from punkbase.errors import Forbidden, NotFound
from punkbase.forms import form_page
from tournaments.models import Entry, Game, Tournament
from tournaments.pages import tables
from tournaments.pages._support import viewer
from tournaments.pages.controls import AdjustmentForm, Control, operate
from tournaments.services import access, organising

_PAGE = 12


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def page(request: HttpRequest, tournament_id: str, entry_id: int) -> HttpResponse:
    tournament, user = access.find(tournament_id, request.user), viewer(request)
    entry = tournament.entries.select_related("user", "member").filter(id=entry_id).first()
    if entry is None:
        raise NotFound(_("There is no such player in this tournament."))
    controls = []
    if user and access.may_judge(tournament, user):
        controls = list(_controls(tournament, user, entry))
    elif request.method == "POST":
        raise Forbidden(_("Only an organiser who isn't playing can do that."))
    if operate(request, controls):
        return redirect(request.path)
    games = paging.page(request, Game.objects.filter(results__entry=entry).order_by("id"), _PAGE)
    context = {
        "event": tournament,
        "entry": entry,
        "sees_accounts": access.sees_accounts(tournament, user),
        "controls": controls,
        "cards": tables.cards(games.rows),
        **games.links,
    }
    return form_page(request, "tournaments/entrant.html", context, (control.form for control in controls))


def _controls(tournament: Tournament, user: User, entry: Entry) -> Iterator[Control]:
    if entry.status == Entry.Status.REMOVED:
        return
    if tournament.status in (Tournament.Status.RUNNING, Tournament.Status.FINISHED):
        adjust = partial(organising.adjust, tournament.id, user, entry.id)
        yield Control(
            "adjust", _("Adjust points"), _("The standings show the change."), adjust, AdjustmentForm
        )
    # Before the start, house bots are a setting.
    if not tournament.over and (not entry.bot or tournament.status == Tournament.Status.RUNNING):
        remove = partial(organising.remove, tournament.id, user, entry.id)
        yield Control("remove", _("Remove this player"), _("They can't join again."), remove, danger=True)
