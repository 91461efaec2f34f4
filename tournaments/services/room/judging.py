"""An organiser confirms, corrects and annuls a room's results. The club's ladder follows each."""

from collections.abc import Mapping

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from clubs.models import Result as ClubResult
from clubs.services import access as club_access
from clubs.services import store
from games.results import Outcome
from punkbase.errors import Conflict, Invalid, Refusal
from tournaments.models import Entry, LogLine, TableReport, Tournament
from tournaments.services import _acts, _standings, _telling, results
from tournaments.services.room import _cuts, _desk, _seats, reports, rounds, seating
from tournaments.services.room.seating import RoomTable


def enter(
    tournament_id: str,
    user: User,
    room_id: str,
    outcome: Outcome[int],
    reason: str = "",
    *,
    accept_cut: bool | None = None,
) -> None:
    """`outcome` is by entries' ids. It takes a reason to replace a result, and a repeat changes nothing.

    For `accept_cut`, see `_cuts.watched`.
    """
    with _desk.managed(tournament_id, user) as tournament:
        table = _table_for(tournament, room_id, outcome)
        _settle(tournament, user, table, outcome, reason, accept_cut=accept_cut)
        _follow_results(tournament)


def enter_all(tournament_id: str, user: User, outcomes: Mapping[str, Outcome[int]]) -> dict[str, Refusal]:
    """First results by tables' ids, with the standings worked out once. Gives why any was not saved."""
    refused = {}
    with _desk.managed(tournament_id, user) as tournament:
        for room_id, outcome in outcomes.items():
            try:
                with transaction.atomic():
                    _settle(tournament, user, _table_for(tournament, room_id, outcome), outcome)
            except Refusal as refusal:
                refused[room_id] = refusal
        _follow_results(tournament)
    return refused


def confirm(tournament_id: str, user: User, report_id: int) -> None:
    """The table's other reports are dropped."""
    with _desk.managed(tournament_id, user) as tournament:
        report = TableReport.objects.filter(pk=report_id, game__tournament=tournament).first()
        if report is None:
            raise Conflict(_("That report has been settled or changed meanwhile."), code="stale_report")
        _settle(tournament, user, seating.table(report.game), report.outcome)
        _follow_results(tournament)


def annul(
    tournament_id: str, user: User, room_id: str, reason: str, *, accept_cut: bool | None = None
) -> None:
    """For a game that could not be played out. It scores as a cancelled table does online."""
    with _desk.managed(tournament_id, user) as tournament:
        table = seating.find(tournament, room_id)
        _settle(tournament, user, table, None, _acts.reason(reason), accept_cut=accept_cut)
        _follow_results(tournament)


def _settle(
    tournament: Tournament,
    user: User,
    table: RoomTable,
    outcome: Outcome[int] | None,
    reason: str = "",
    *,
    accept_cut: bool | None = None,
) -> None:
    game, replaces = table.game, table.done
    details = {"before": reports.as_json(table.outcome), "after": reports.as_json(outcome)}
    if replaces and details["before"] == details["after"]:
        return
    if replaces and not reason.strip():
        detail = _("Table %(table)d already has another result. Give a reason to replace it.")
        raise Invalid(detail % {"table": table.number}, code="reason_needed")
    action = LogLine.Action.CORRECT if replaces else LogLine.Action.RESULT
    about = {"round": game.round, "table": table.number, "details": details}
    _acts.log(tournament, action if outcome else LogLine.Action.ANNUL, user, reason, **about)

    seat_ids = {seat.entry_id: seat.pk for seat in table.seats}
    placings = [each._replace(who=seat_ids[each.who]) for each in outcome.placings] if outcome else []
    with _cuts.watched(tournament, game.round, accepted=accept_cut):
        results.record(game, Outcome(tuple(placings)), annulled=outcome is None)
    game.reports.all().delete()
    _tell_club(tournament, user, table, outcome, reason)
    if replaces or outcome is None:
        players = tournament.entries.filter(pk__in=table.players)
        _telling.tell(tournament, "corrected", players, but=user.pk, round=game.round, table=table.number)


def _follow_results(tournament: Tournament) -> None:
    _standings.recompute(tournament)
    rounds.close_if_played(tournament)


def _tell_club(
    tournament: Tournament, user: User, table: RoomTable, outcome: Outcome[int] | None, reason: str
) -> None:
    """The club refuses to change an event's result itself, so the two can't come to differ."""
    club, key = tournament.club, table.game.room_id
    assert club is not None
    assert key is not None
    author = club_access.member_of(club, user)
    if outcome is None:
        store.void(club, ClubResult.Source.EVENT, key, author=author, reason=reason)
        return
    members = {seat.entry.pk: seat.entry.member_id or 0 for seat in table.seats if seat.entry}
    placings = tuple(placing._replace(who=members[placing.who]) for placing in outcome.placings)
    played = Outcome(placings, table.game.finished_at)
    store.record(club, ClubResult.Source.EVENT, key, played, author=author, reason=reason)


def _table_for(tournament: Tournament, room_id: str, outcome: Outcome[int]) -> RoomTable:
    table = _without_those_gone(tournament, seating.find(tournament, room_id), outcome)
    reports.check(outcome, table.players)
    return table


def _without_those_gone(tournament: Tournament, table: RoomTable, outcome: Outcome[int]) -> RoomTable:
    """A first result may leave out someone who has withdrawn or been removed since the draw."""
    entries = [seat.entry for seat in table.seats if seat.entry and seat.entry_id not in outcome.places]
    gone = [entry for entry in entries if entry.status != Entry.Status.ACTIVE]
    if table.done or not gone:
        return table
    for entry in gone:
        _seats.put(tournament, entry, None)
    _seats.changed(tournament, [table.number])
    return seating.find(tournament, table.game.room_id or "")
