"""Row locks for seating. They are taken in the order: user, running game (see `store.read`), table."""

from django.utils.translation import gettext as _

from accounts.models import User
from games.models import Table
from games.services.state import no_such_table
from punkbase import sql
from punkbase.errors import Forbidden
from punkbase.ids import is_short_id

_USER, _TABLE = sql.Columns(User, "u"), sql.Columns(Table, "t")
# NO KEY lets other transactions go on adding rows that refer to these.
_LOCK_USER = f"SELECT {_USER} FROM accounts_user u WHERE id = %s AND is_active FOR NO KEY UPDATE"
_LOCK_TABLE = f"SELECT {_TABLE} FROM games_table t WHERE id = %s FOR NO KEY UPDATE"


def lock_user(user: User) -> User:
    """Makes the quota exact, and keeps an account that is being closed from sitting down."""
    if not (rows := sql.run(_LOCK_USER, [user.pk])):
        raise Forbidden(_("This account is suspended or closed."))
    return _USER.read(rows[0])


def lock_table(table_id: str) -> Table:
    if not is_short_id(table_id) or not (rows := sql.run(_LOCK_TABLE, [table_id])):
        raise no_such_table()
    return _TABLE.read(rows[0])
