import select
from typing import Any

from django.db.backends.postgresql import base


def _was_closed_by_server(connection: Any) -> bool:
    """An idle connection has nothing to read, unless it is the server's goodbye."""
    poller = select.poll()
    poller.register(connection.fileno(), select.POLLIN)
    return bool(poller.poll(0))


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        # Otherwise each pooled connection would fail one request after a restart. CONN_HEALTH_CHECKS costs
        # every move a round trip, and sleeps longer and longer between one dead connection and the next.
        while True:
            connection = super().get_new_connection(conn_params)
            if not self.pool or not _was_closed_by_server(connection):
                return connection
            connection.close()
            self.pool.putconn(connection)
