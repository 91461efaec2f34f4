"""A table with everything about it loaded, hidden cards included."""

from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext as _

from games.engine import Game
from games.models import Seat, Table, Variant
from games.models.tables import deserted
from games.running import Running
from games.services import records, store, visibility
from punkbase import sql
from punkbase.errors import NotFound
from punkbase.ids import is_short_id

_TABLE = sql.Columns(Table, "t")
_VARIANT = sql.Columns(Variant, "variant", at=_TABLE.end)
_SEAT = sql.Columns(Seat, "seat", at=_VARIANT.end)
# One statement, so that the table, its seats and its game are all from the same instant.
_LOAD = f"""
    SELECT {_TABLE}, {_VARIANT}, {_SEAT}, rematch.id, {store.COLUMNS}
    FROM games_table t
    JOIN games_variant variant ON variant.id = t.variant_id
    LEFT JOIN games_seat seat ON seat.table_id = t.id
    LEFT JOIN games_table rematch ON rematch.rematch_of_id = t.id AND rematch.status <> 'cancelled'
    LEFT JOIN games_livegame live ON live.table_id = t.id
    WHERE t.id = %s ORDER BY seat.position, seat.id
"""


class Rematch(NamedTuple):
    id: str
    status: str  # the table's, or "deserted"
    user_ids: frozenset[int]


@dataclass(frozen=True, slots=True, repr=False)
class TableState:
    """For the server only. `games.services.payload` makes what a client gets."""

    table: Table
    seats: list[Seat]
    running: Running | None
    ended: Game | None  # None for a finished table too, if its moves were not kept
    rematch: Rematch | None

    @property
    def id(self) -> str:
        return self.table.id

    @property
    def version(self) -> int:
        return self.running.version if self.running else self.table.version

    @property
    def game(self) -> Game | None:
        return self.running.game if self.running else self.ended

    @property
    def offers_hints(self) -> bool:
        """Only an unrated game of one player against house bots does."""
        alone = sum(seat.user_id is not None for seat in self.seats) == 1
        return self.running is not None and alone and not self.table.rated and not self.table.event

    def seat_of(self, user_id: int | None) -> Seat | None:
        return next((seat for seat in self.seats if seat.user_id == user_id), None) if user_id else None

    def may_fill(self, user_id: int | None) -> bool:
        """Of those who are here, whoever has waited longest may give the empty seats to bots."""
        if self.table.status != Table.Status.WAITING or (own := self.seat_of(user_id)) is None:
            return False
        return all(seat.bot or seat.away for seat in self.seats[: self.seats.index(own)])


def load_table(table_id: str) -> TableState:
    rows = sql.run(_LOAD, [table_id]) if is_short_id(table_id) else []
    if not rows:
        raise no_such_table()
    table = _TABLE.read(rows[0])
    table.variant = _VARIANT.read(rows[0])
    seats = [_SEAT.read(row) for row in rows if row[_VARIANT.end] is not None]
    rematch, *live = rows[0][_SEAT.end :]
    ended = records.game_of(table, seats) if table.status == Table.Status.FINISHED else None
    running = store.from_row(*live) if live[0] else None
    return TableState(table, seats, running, ended, _rematch(rematch) if rematch else None)


def _rematch(table_id: str) -> Rematch | None:
    table = Table.objects.filter(pk=table_id).annotate(deserted=deserted())
    rows = list(table.values_list("status", "deserted", "seats__user"))
    if not rows:
        return None
    status = "deserted" if rows[0][1] else rows[0][0]
    return Rematch(table_id, status, frozenset(user_id for *_table, user_id in rows if user_id))


def visible_table(table_id: str, user_id: int | None, key: str | None = None) -> TableState:
    """To someone who may not see it, a table is the same as none."""
    state = load_table(table_id)
    if not visibility.may_see(state.table, state.seats, user_id, key):
        raise no_such_table()
    return state


def no_such_table() -> NotFound:
    return NotFound(_("There is no such table. A private one needs its whole link."))
