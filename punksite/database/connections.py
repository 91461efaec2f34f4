"""Connections that another thread can cut, and questions with a time limit.

PostgreSQL's own time-outs are no use against a server that is frozen or out of reach.
"""

import os
import select
import socket
import threading
import time
import weakref
from contextlib import suppress
from typing import Any

import psycopg

ANSWER_SECONDS = 2

_lock = threading.Lock()
_open: weakref.WeakSet["Connection"] = weakref.WeakSet()


class Connection(psycopg.Connection[Any]):
    """What the pool hands out."""

    _socket: socket.socket

    @classmethod
    def connect(cls, *arguments: Any, **options: Any) -> Any:
        connection = super().connect(*arguments, **options)
        # A copy of the descriptor: libpq may close its own at any time, and the number is then reused.
        connection._socket = socket.socket(fileno=os.dup(connection.fileno()))
        weakref.finalize(connection, connection._socket.close)
        with _lock:
            _open.add(connection)
        try:
            # A pooler makes up the process id that it gives. Not every one can follow prepared statements.
            if ask(connection, "SELECT pg_backend_pid()") != b"%d" % connection.info.backend_pid:
                connection.prepare_threshold = None
        except BaseException:
            connection.close()
            raise
        return connection

    def close(self) -> None:
        super().close()
        with _lock:
            if self in _open:
                _open.remove(self)
                self._socket.close()


def cut_all() -> None:
    """Whoever waits on a pooled connection, or next uses one, gets an error at once."""
    with _lock:
        for connection in _open:
            with suppress(OSError):
                connection._socket.shutdown(socket.SHUT_RDWR)


def connect_afresh(url: str) -> psycopg.Connection[Any]:
    """Outside the pool, and with a short wait."""
    return psycopg.connect(url, autocommit=True, connect_timeout=ANSWER_SECONDS)


def is_readable(connection: psycopg.Connection[Any], seconds: float = 0) -> bool:
    poller = select.poll()
    poller.register(connection.fileno(), select.POLLIN)
    return bool(poller.poll(max(0, seconds) * 1000))


def ask(connection: psycopg.Connection[Any], query: str) -> bytes | None:
    """The first value of the answer, if any. A connection that stays silent is closed."""
    server, deadline = connection.pgconn, time.monotonic() + ANSWER_SECONDS
    server.send_query(query.encode())
    results = []
    while True:
        while server.is_busy():
            # An answer that has come always counts, however late this thread gets to look.
            if not is_readable(connection, deadline - time.monotonic()):
                connection.close()
                raise psycopg.OperationalError(f"no answer in {ANSWER_SECONDS} seconds")
            server.consume_input()
        if (result := server.get_result()) is None:
            break
        results.append(result)
    for result in results:
        if result.status == psycopg.pq.ExecStatus.FATAL_ERROR:
            error = psycopg.errors.error_from_result(result)
            raise error if error.sqlstate else psycopg.OperationalError(str(error))
    return results[0].get_value(0, 0) if results and results[0].ntuples else None
