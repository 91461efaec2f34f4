"""What happens to someone's seats when their account changes."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django.db.models import F, Q, QuerySet

from accounts.models import User
from accounts.services.blocks import blocked_between
from games.models import Invitation, LiveGame, Seat, Table
from games.services import announce, hosting, invitations, play, records, tables, turns, waiting
from games.services.locks import TABLES, lock_table
from punkbase.errors import Conflict


def quit_everything(user: User, **_signal: Any) -> None:
    hand_over_seats(user, None)


def hand_over_seats(user: User, successor: User | None, **_signal: Any) -> None:
    """Moves a guest's seats to the account that they signed in to, and gives up those that can't move."""
    # Seats that are only kept go in the same pass, since tables are locked in order.
    kept = sorted(invitations.unanswered().filter(user=user).values_list("table", flat=True))
    for seat in _active_seats(user):
        while kept and seat.position is None and kept[0] < seat.table_id:
            hosting.drop(lock_table(kept.pop(0)), user.pk)
        if successor and _may_take_over(seat, successor):
            _hand_over(seat, successor)
        else:
            _quit(seat.table_id, user)
    for table_id in kept:
        hosting.drop(lock_table(table_id), user.pk)


def _active_seats(user: User) -> QuerySet[Seat]:
    # "playing" sorts before "waiting", as running games' locks come before tables'.
    seats = Seat.objects.filter(user=user, active=True, forfeit="").select_related("table")
    return seats.order_by("table__status", "table_id")


def _quit(table_id: str, user: User) -> None:
    try:
        tables.leave_table(table_id, user) if _is_waiting(table_id) else play.resign(table_id, user)
    except Conflict:
        # It started, or ended, this instant.
        with suppress(Conflict):
            play.resign(table_id, user)


def _may_take_over(seat: Seat, successor: User) -> bool:
    others = list(seat.table.seats.filter(user__isnull=False).values_list("user", flat=True))
    # A tournament's seat belongs to the guest's entry.
    if seat.table.event or successor.pk in others:
        return False
    if seat.position is None and blocked_between(successor, others):
        return False
    # The successor would come back after being removed, or hold two seats.
    if seat.table.invitations.filter(user=successor).exclude(status=Invitation.Status.DECLINED).exists():
        return False
    return _active_seats(successor).count() < tables.MOST_OPEN_TABLES


def _hand_over(seat: Seat, successor: User) -> None:
    own = Seat.objects.filter(pk=seat.pk, active=True)
    if seat.position is None and (table := lock_table(seat.table_id)).status == Table.Status.WAITING:
        own.update(user=successor, name=successor.username, kind=successor.kind)
        waiting.touch(table)
    else:
        # The seat stays a guest's kind: nobody can make a game count for a rating once it is going well.
        with turns.locked(seat.table_id) as running:
            if running:
                own.update(user=successor, name=successor.username, reminded_turn=0)
                # By two: a room that hears of a version which it has skipped reads the seats again.
                running.version += 2
        announce.changed(seat.table_id)
    announce.seated(seat.table_id, [successor.pk])


def part_blocked_players(user: User, **_signal: Any) -> None:
    """At a waiting table the later to come loses the seat, so a block can't take over someone's table."""
    accounts = [user, *user.bots.all()]
    own = Seat.objects.filter(user__in=accounts, active=True)
    seated_at = Table.objects.filter(pk__in=own.values("table"), status=Table.Status.WAITING)
    invited_to = invitations.unanswered().filter(user__in=accounts).values("table")
    for table in TABLES.all(seated_at | Table.objects.filter(pk__in=invited_to)):
        staying: list[int] = []
        for seat in table.seats.select_related("user"):
            if seat.user and blocked_between(seat.user, staying):
                waiting.unseat(table, [seat], because="blocked")
            elif seat.user:
                staying.append(seat.user.pk)
        hosting.drop_blocked(table)


def _is_waiting(table_id: str) -> bool:
    return Table.objects.filter(pk=table_id, status=Table.Status.WAITING).exists()


def rename(user: User, **_signal: Any) -> None:
    seats = Seat.objects.filter(user=user)
    active = list(seats.filter(active=True).values_list("table_id", flat=True))
    LiveGame.objects.filter(pk__in=active).update(version=F("version") + 1)
    Table.objects.filter(pk__in=active, status=Table.Status.WAITING).update(version=F("version") + 1)
    seats.update(name=user.username)
    seats.filter(Q(active=True, position=None)).update(kind=user.kind)
    for table_id in active:
        announce.changed(table_id)


def check_sockets(user: User, **_signal: Any) -> None:
    announce.access_changed(user.pk)


def exported_games(user: User) -> Iterator[dict[str, Any]]:
    return records.records_of(Table.objects.filter(seats__user=user))
