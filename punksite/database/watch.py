"""A thread in each process of the site, which finds out when the database is frozen, stuck, gone or full.

It then cuts the process's connections, and no new one is given out until the trouble is over. So requests
get their 503 at once, and the pulses that clocks run by stop, as in any other outage.
"""

import logging
import os
import threading
import time
from contextlib import suppress
from typing import Any

import psycopg
from django.conf import settings

from punkbase import outages, redis
from punkbase.outages import Cause
from punksite.database import connections
from punksite.launcher.folder import is_full

log = logging.getLogger(__name__)

EVERY_SECONDS = 0.25
# A shorter gap, such as a quick restart, is bridged by requests waiting for a connection.
_DOWN_AFTER_SECONDS = 3
# Set by a process that finds the disk full, since the others may have had nothing to write yet.
_DISK_FULL_KEY = "outage:disk_full"
# A hung disk, or a lost synchronous standby, stops commits while reads go on. The pulse is always committing.
_STUCK_COMMIT = f"""
    SELECT 1 FROM pg_stat_activity
    WHERE datname = current_database() AND state = 'active' AND query = 'COMMIT'
        AND lower(wait_event) IN ('walwrite', 'walsync', 'syncrep')
        AND query_start < now() - interval '{connections.ANSWER_SECONDS} seconds'
"""
_WRITE_A_MEGABYTE = (
    "CREATE TEMPORARY TABLE room ON COMMIT DROP AS SELECT repeat('x', 1000) FROM generate_series(1, 1000)"
)


class Watch:
    def __init__(self) -> None:
        self._connection: psycopg.Connection[Any] | None = None
        self._failures, self._failing_since = 0, 0.0
        self._began_at = 0.0
        self._doubts_new_connections = False
        self._lock = threading.Lock()

    def run(self) -> None:
        while True:
            try:
                self.look()
            except Exception:
                log.exception("The database could not be checked")
                time.sleep(10)
            time.sleep(EVERY_SECONDS if outages.cause() or self._failures else 2 * EVERY_SECONDS)

    def look(self) -> None:
        began = time.monotonic()
        if settings.PUNK_DATABASE_FOLDER and is_full(settings.PUNK_DATABASE_FOLDER):
            self.declare(Cause.DISK_FULL, settings.PUNK_DATABASE_FOLDER)
            return
        try:
            self._try_database()
        except psycopg.errors.DiskFull as error:
            self.found_disk_full(error)
        except psycopg.Error as error:
            self._disconnect()
            self._failing_since = self._failing_since if self._failures else began
            self._failures += 1
            # One failure may be that connection's alone, or come from this process having been held up.
            if self._failures > 1 and time.monotonic() - self._failing_since >= _DOWN_AFTER_SECONDS:
                # PostgreSQL stops when its log has no room, and the cause is then still the disk.
                self.declare(outages.cause() or Cause.DATABASE_DOWN, error)
        else:
            self._failures = 0
            self.declare(None)

    def _try_database(self) -> None:
        if self._doubts_new_connections:
            self._doubts_new_connections = False
            self._disconnect()
        self._connection = self._connection or connections.connect_afresh(settings.DATABASE_URL)
        with suppress(psycopg.errors.InsufficientPrivilege):  # That is an answer too.
            if connections.ask(self._connection, _STUCK_COMMIT):
                raise psycopg.OperationalError("commits are stuck, waiting for the disk or a standby")
        full_elsewhere = redis.attempt(lambda client: client.exists(_DISK_FULL_KEY))
        if full_elsewhere or outages.cause() is Cause.DISK_FULL:
            # Without the right to try, the site's own next write will tell.
            with suppress(psycopg.errors.InsufficientPrivilege):
                connections.ask(self._connection, _WRITE_A_MEGABYTE)

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def doubt_new_connections(self) -> None:
        """The watch's own connection is an old one, and may work while no new one does."""
        self._doubts_new_connections = True

    def found_disk_full(self, error: BaseException) -> None:
        self.declare(Cause.DISK_FULL, error)
        redis.attempt(lambda client: client.set(_DISK_FULL_KEY, 1, ex=2))

    def declare(self, cause: Cause | None, reason: object = "") -> None:
        with self._lock:
            if cause is (before := outages.cause()):
                return
            outages.declare(cause)
            if cause is None:
                log.warning("The database is back after %.0f s", time.monotonic() - self._began_at)
                return
            if not before:
                self._began_at = self._failing_since if self._failures else time.monotonic()
            connections.cut_all()
            what = "'s disk is full" if cause is Cause.DISK_FULL else " is not answering"
            log.error("The database%s: %s", what, str(reason).partition("\n")[0])


_watches: dict[int, Watch] = {}


def running() -> Watch | None:
    """This process's watch, started at the first call. Commands and tests have none."""
    if not settings.PUNK_WATCH_DATABASE:
        return None
    if (process := os.getpid()) not in _watches and _watches.setdefault(process, new := Watch()) is new:
        threading.Thread(target=new.run, name="database watch", daemon=True).start()
    return _watches[process]
