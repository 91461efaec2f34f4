"""The lock on a table. A running game has one of its own, which comes first: see `store.read`."""

from games.models import Table
from games.services.state import no_such_table
from punkbase import locks
from punkbase.ids import is_short_id

TABLES = locks.Rows(Table, place=60)


def lock_table(table_id: str) -> Table:
    if not is_short_id(table_id) or (table := TABLES.get(table_id)) is None:
        raise no_such_table()
    return table
