"""Quick match's tables while they wait: telling of arrivals, and starting with those who have come."""

from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from games.models import Seat, Table, Variant
from games.services import invitations, tables, waiting
from games.services.locks import TABLES
from lobby.models import QuickTable
from notifications.services.sending import notify

_BEST_SIZE = 4
# How long a table of any size waits for one more player. Two make the poorer game, so they wait longer.
WAIT_AS_THREE, WAIT_AS_TWO = timedelta(seconds=20), timedelta(seconds=60)


def best_size(variant: Variant) -> int:
    """An admin may have taken four players out of the variant."""
    return min(variant.rules_by_players(), key=lambda size: abs(size - _BEST_SIZE), default=_BEST_SIZE)


def of_any_size() -> QuerySet[QuickTable]:
    """An invitation is to a table of a certain size, and so settles it."""
    invited = Exists(invitations.standing().filter(table=OuterRef("table")))
    return QuickTable.objects.filter(~invited, any_size=True, table__status=Table.Status.WAITING)


def start_time(quick: QuickTable, seats: list[Seat]) -> datetime | None:
    """When a table of any size starts if nobody else comes. None if too few are here for that."""
    here = sum(not seat.holds_up for seat in seats)
    if here < 2 or here not in quick.table.variant.rules_by_players():
        return None
    return quick.changed_at + (WAIT_AS_TWO if here == 2 else WAIT_AS_THREE)


def outlook(table_id: str) -> dict[str, Any]:
    """What the waiting room says of a table's size."""
    quick = of_any_size().filter(table=table_id).select_related("table__variant").first()
    return {"any_size": bool(quick), "start": quick and start_time(quick, list(quick.table.seats.all()))}


def resize(table: Table, players: int) -> None:
    """For a waiting table whose lock the caller holds."""
    table.players, table.rules = players, tables.rules_for(table.variant, players).to_dict()
    table.save(update_fields=["players", "rules"])
    waiting.touch(table)


def sweep() -> None:
    for table_id in list(QuickTable.objects.values_list("table", flat=True)):
        move_on(table_id)


@transaction.atomic
def move_on(table_id: str) -> None:
    """Does whatever is due. A table that is being changed is left to the next sweep."""
    table = TABLES.first(Table.objects.filter(pk=table_id), wait=False)
    quick = QuickTable.objects.filter(table=table_id).first()
    if table is None or quick is None:
        return
    if table.status != Table.Status.WAITING:
        quick.delete()
        return
    quick.table, seats = table, list(table.seats.all())
    people = [seat.user_id for seat in seats if seat.user_id]
    if len(people) != quick.people:
        _note_change(quick, people, full=len(seats) == table.players)
    elif of_any_size().filter(table=table).exists():
        due = start_time(quick, seats)
        if due and due <= timezone.now():
            _start_with_those_here(table, seats)


def _note_change(quick: QuickTable, people: list[int], *, full: bool) -> None:
    # A full table calls its players itself.
    if len(people) > quick.people and not full:
        notify(people[: quick.people], "player_came", subject=f"table:{quick.table_id}", replace=True)
    quick.people, quick.changed_at = len(people), timezone.now()
    quick.save(update_fields=["people", "changed_at"])
    waiting.touch(quick.table)


def _start_with_those_here(table: Table, seats: list[Seat]) -> None:
    here = [seat for seat in seats if not seat.holds_up]
    waiting.unseat(table, [seat for seat in seats if seat.holds_up], because="left_behind")
    resize(table, len(here))
    waiting.start_if_all_came(table, here)
    # Someone has begun another fast game meanwhile, and lost their seat.
    if table.status == Table.Status.WAITING:
        resize(table, best_size(table.variant))
