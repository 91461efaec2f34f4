"""Django's PostgreSQL backend, made to come back at once after the server restarts."""

from contextlib import suppress
from typing import Any

from psycopg_pool import PoolClosed, PoolTimeout


def retry_while_wanted(pool: Any) -> None:
    """A pool that has given up connecting would leave its waiters to time out, even with the server back."""
    if pool.get_stats()["requests_waiting"]:
        with suppress(PoolTimeout, PoolClosed):
            pool.putconn(pool.getconn(timeout=0.01))  # asking is what starts a new attempt
