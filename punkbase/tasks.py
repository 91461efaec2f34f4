"""Declaring and sending Celery tasks.

A task takes ids and may run twice or never: a sweep stands behind each.
"""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any, Literal, TypeVar

from celery import current_app, shared_task
from django.db import transaction
from kombu.exceptions import OperationalError
from redis import RedisError

from punkbase import redis

Queue = Literal["live", "default", "analysis"]
F = TypeVar("F", bound=Callable[..., Any])

# After this long, a task that was sent and has not started may have been lost.
_WAITING_SECONDS = 5

_queues: dict[str, Queue] = {}
_single: set[str] = set()


def task(
    name: str, *, queue: Queue = "default", every: float | None = None, single: bool = False
) -> Callable[[F], F]:
    """Registers the function as a task, which beat runs `every` so many seconds. It stays a plain function.

    A `single` task is not sent while one with the same ids waits in the queue.
    """

    def register(function: F) -> F:
        @wraps(function)
        def run_single(*ids: str | int) -> None:
            redis.attempt(lambda client: client.delete(_waiting_key(name, ids)))
            function(*ids)

        shared_task(name=name, ignore_result=True)(run_single if single else function)
        if single:
            _single.add(name)
        _queues[name] = queue
        if every is not None:
            # Ticks expire, so a worker that was away doesn't come back to a pile of them.
            options = {"queue": queue, "expires": max(every * 2, 10)}
            current_app.conf.beat_schedule[name] = {"task": name, "schedule": every, "options": options}
        return function

    return register


def enqueue(name: str, *ids: str | int, countdown: float | None = None) -> None:
    """Sends a task once the current transaction has committed.

    `countdown` is a hint, for a few seconds only.
    """
    transaction.on_commit(partial(_send, name, ids, _queues[name], countdown))


def _send(name: str, ids: tuple[str | int, ...], queue: Queue, countdown: float | None) -> None:
    if redis.is_silent():
        return
    try:
        checked = name in _single and countdown is None
        if checked and not redis.client().set(_waiting_key(name, ids), 1, nx=True, ex=_WAITING_SECONDS):
            return
        current_app.send_task(
            name, args=ids, queue=queue, countdown=countdown, retry=False, ignore_result=True
        )
    except (OperationalError, RedisError, OSError) as error:
        redis.report_down(error)


def _waiting_key(name: str, ids: tuple[str | int, ...]) -> str:
    return ":".join(map(str, ("waiting", name, *ids)))
