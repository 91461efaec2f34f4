"""What the lobby lists. Every query reads a bounded stretch of an index of unfinished tables."""

from typing import Any, NamedTuple

from django.db.models import F, QuerySet

from accounts.models import User
from accounts.services.blocks import blocked_between
from games.models import Seat, Table
from games.services import visibility
from lobby.matching import open_tables

_MOST_OPEN, _MOST_TO_WATCH, _MOST_OWN = 30, 8, 40


class OwnTable(NamedTuple):
    table: Table
    to_move: bool


def _with_seats(tables: QuerySet[Table]) -> QuerySet[Table]:
    return tables.select_related("variant").prefetch_related("seats")


def own_tables(user: Any) -> list[OwnTable]:
    """The user's tables, those that wait for their move first."""
    if not isinstance(user, User):
        return []
    seats = (
        Seat.objects.filter(user=user, active=True, forfeit="")
        .annotate(to_move=F("table__live__waiting").bitrightshift(F("position")) % 2)
        .order_by(F("to_move").desc(nulls_last=True), "table__live__due_at")
        .select_related("table__variant")
        .prefetch_related("table__seats")
    )
    return [OwnTable(seat.table, bool(seat.to_move)) for seat in seats[:_MOST_OWN]]


def tables_to_join(user: Any) -> list[Table]:
    tables = list(_with_seats(open_tables().order_by("-created_at"))[:_MOST_OPEN])
    if not isinstance(user, User) or not tables:
        return tables
    seated = {table: {seat.user_id for seat in table.seats.all() if seat.user_id} for table in tables}
    avoided = {user.pk, *blocked_between(user, set().union(*seated.values()))}
    return [table for table in tables if not seated[table] & avoided]


def tables_to_watch() -> list[Table]:
    playing = Table.objects.filter(visibility.public(), status=Table.Status.PLAYING).order_by("-created_at")
    return list(_with_seats(playing)[:_MOST_TO_WATCH])
