from functools import cached_property
from typing import Any

import psycopg
from django.db.backends.postgresql import base
from django.db.utils import DatabaseErrorWrapper
from psycopg_pool import PoolTimeout

from punkbase import outages
from punksite.database import connections, watch


class _TellingTheWatch(DatabaseErrorWrapper):
    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        if kind is None:
            return
        if isinstance(error, psycopg.errors.DiskFull) and (running := watch.running()):
            running.found_disk_full(error)
        elif isinstance(error, PoolTimeout) and (running := watch.running()):
            running.doubt_new_connections()
        super().__exit__(kind, error, traceback)


class DatabaseWrapper(base.DatabaseWrapper):
    @cached_property
    def wrap_database_errors(self) -> DatabaseErrorWrapper:
        return _TellingTheWatch(self)

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        watch.running()
        while not outages.cause():
            connection = super().get_new_connection(conn_params)
            # An idle connection has nothing to read, unless it is the server's goodbye. Each would otherwise
            # fail one request after a restart. CONN_HEALTH_CHECKS costs every move a round trip.
            if not self.pool or not (outages.cause() or connections.is_readable(connection)):
                return connection
            connection.close()
            self.pool.putconn(connection)
        raise psycopg.OperationalError("the database is out of use until it works again")
