"""Django's PostgreSQL backend, made to come back at once after the server restarts."""

from typing import Any


def retry_while_wanted(pool: Any) -> None:
    """A pool that has given up connecting would leave its waiters to time out, even with the server back."""
    if pool.get_stats()["requests_waiting"]:
        pool.check()  # which also starts a new attempt
