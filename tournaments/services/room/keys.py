"""An event's key shows it to anyone in the room. A slip's key can report one table's result."""

from django.utils.translation import gettext as _

from accounts.models import User
from punkbase.errors import Conflict, NotFound
from punkbase.ids import is_short_id
from tournaments.models import Game, LogLine, Tournament
from tournaments.models.tournaments import new_key
from tournaments.services import _acts, _rows
from tournaments.services.room import _desk, seating


def event_of(key: str) -> Tournament:
    found = Tournament.objects.select_related("variant", "club").filter(room_key=key)
    if not is_short_id(key) or (tournament := found.first()) is None or tournament.over:
        raise NotFound(_("This link has been replaced, or its tournament is over. Ask an organiser."))
    return tournament


def game_of(slip_key: str) -> Game:
    waiting = Game.objects.select_related("tournament").filter(
        slip_key=slip_key, finished_at=None, tournament__status=Tournament.Status.RUNNING
    )
    if not is_short_id(slip_key) or (game := waiting.first()) is None:
        raise NotFound(_("This slip no longer works: its result is in, or its table has changed."))
    return game


def replace(tournament_id: str, user: User) -> None:
    with _desk.managed(tournament_id, user) as tournament:
        _rows.require_not_over(tournament)
        tournament.room_key = new_key()
        _acts.log(tournament, LogLine.Action.KEY, user)


def replace_slip(tournament_id: str, user: User, room_id: str) -> None:
    """What was reported with the old key goes with it."""
    with _desk.managed(tournament_id, user) as tournament:
        game = seating.find(tournament, room_id).game
        if game.finished_at:
            raise Conflict(_("This table's result is already in."), code="has_result")
        game.slip_key = new_key()
        game.save(update_fields=["slip_key"])
        game.reports.filter(by=None).delete()
        _acts.log(tournament, LogLine.Action.KEY, user, table=game.match)
