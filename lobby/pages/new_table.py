"""The form that opens a table."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods

from accounts.models import User
from accounts.services.guests import start_guest
from games.models import Seat
from games.services import invitations
from lobby.forms import NewTableForm, presets
from punkbase.forms import form_page, posted

_RECENT_GAMES, _MOST_SUGGESTED = 20, 8


@require_http_methods(["GET", "HEAD", "POST"])
def new_table(request: HttpRequest) -> HttpResponse:
    user = request.user if isinstance(request.user, User) else None
    form = NewTableForm(
        posted(request), can_be_rated=bool(user and not user.is_guest), initial=presets(request.GET)
    )
    if user is None and not form["invite"].value():
        del form.fields["invite"]
    if form.is_valid() and (table := form.open(start_guest(request))):
        return redirect(table)
    suggested = invitations.suggest(user, _recent_opponents(user), _MOST_SUGGESTED) if user else []
    return form_page(request, "lobby/new_table.html", {"form": form, "suggested": suggested})


def _recent_opponents(user: User) -> list[User]:
    games = Seat.objects.filter(user=user, finished_at__isnull=False).order_by("-finished_at")[:_RECENT_GAMES]
    seats = (
        Seat.objects.filter(table__in=games.values("table")).select_related("user").order_by("-finished_at")
    )
    return [seat.user for seat in seats if seat.user]
