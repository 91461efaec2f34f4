"""Work that one person can order in bulk, shared fairly between those who ordered it.

A job is a row, written in its caller's transaction, so it can't be lost and needs no sweep of its own. It
runs at least once. The `analysis` worker takes the next job of whoever has had least of its time lately, and
runs one job at a time for each owner.
"""

from collections.abc import Callable
from datetime import datetime
from typing import Any, TypeVar

import orjson
from django.utils import timezone

from punkbase import sql
from punkbase.tasks import enqueue, task

F = TypeVar("F", bound=Callable[..., Any])

# A job that is running keeps its lease. One that waits to be retried is ready at once.
_ORDER = """
    INSERT INTO jobs_job AS job (name, ids, owner, ordered_at, ready_at, attempts, again)
    VALUES (%(name)s, %(ids)s, %(owner)s, %(now)s, %(now)s, 0, false)
    ON CONFLICT (name, ids) DO UPDATE SET
        again = true,
        ready_at = CASE WHEN job.taken_at IS NULL THEN LEAST(job.ready_at, %(now)s) ELSE job.ready_at END
"""
_ORDERED_AT = "SELECT ordered_at FROM jobs_job WHERE name = %s AND ids = %s"


def job(name: str) -> Callable[[F], F]:
    """Registers the function as a job. It stays a plain function.

    Long work should do about a quarter of a second's worth and order itself again, so that others get a turn.
    """
    return task(name, queue="analysis")


def order(name: str, *ids: str | int, owner: str) -> None:
    """Has the job run after this transaction commits, in `owner`'s share.

    Ordering one that is waiting adds nothing. Ordering one that is running makes it run once more.
    """
    sql.run(_ORDER, {"name": name, "ids": _key(ids), "owner": owner, "now": timezone.now()})
    enqueue("jobs.run_next")


def ordered_at(name: str, *ids: str | int) -> datetime | None:
    """Since when the job has been waiting or running, if it is."""
    rows = sql.run(_ORDERED_AT, [name, _key(ids)])
    return rows[0][0] if rows else None


def user_share(user_id: int) -> str:
    return f"user:{user_id}"


def prompt(owner: str) -> str:
    """The owner's second share, for short jobs that people wait for: they pass the owner's own backlog."""
    return f"{owner}:prompt"


def _key(ids: tuple[str | int, ...]) -> str:
    return orjson.dumps(ids).decode()
