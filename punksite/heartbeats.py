"""Workers and beat say that they are alive by renewing keys in Redis, which expire when they stop.

A worker renews a second key while its queue moves. One whose threads are all caught is alive, but stuck.
"""

import socket
import time
from typing import Any

from celery.worker import state as tasks
from redis import Redis

from punkbase import redis
from punksite.roles import BACKGROUND, QUEUES

EVERY_SECONDS = 1
_DEAD_AFTER_SECONDS = 5
# How long tasks may wait without any being started. The other queues' tasks can take minutes.
_STUCK_AFTER_SECONDS = {"live": 10, "default": 60}
_OTHERS_STUCK_AFTER_SECONDS = 600

# For each queue: how many tasks this process had started when the queue last moved, and when that was.
_last_moved: dict[str, tuple[int, float]] = {}


def _is_moving(queue: str, client: Redis) -> bool:
    started, now = tasks.all_total_count[0], time.monotonic()
    waiting = len(tasks.reserved_requests) > len(tasks.active_requests) or client.llen(queue)
    if not waiting or queue not in _last_moved or _last_moved[queue][0] != started:
        _last_moved[queue] = started, now
    return now - _last_moved[queue][1] < _STUCK_AFTER_SECONDS.get(queue, _OTHERS_STUCK_AFTER_SECONDS)


def beat(part: str) -> None:
    def renew(client: Redis) -> None:
        if part not in QUEUES or _is_moving(part, client):
            # It outlasts the other keys, so that a dead worker is never taken for a stuck one.
            client.set(f"moving:{part}", 1, ex=_DEAD_AFTER_SECONDS + 1)
        for key in (f"alive:{part}", f"alive:{part}:{socket.gethostname()}"):
            client.set(key, 1, ex=_DEAD_AFTER_SECONDS)

    redis.attempt(renew)


def states() -> dict[str, str] | None:
    """`ok`, `stuck` or `down` for each part, on whichever machine does best. None if Redis is down."""
    keys = [f"{sign}:{part}" for part in BACKGROUND for sign in ("alive", "moving")]
    found: Any = redis.attempt(lambda client: client.mget(keys))
    if found is None:
        return None
    return {
        part: "down" if not alive else "ok" if moving else "stuck"
        for part, alive, moving in zip(BACKGROUND, found[::2], found[1::2], strict=True)
    }


def is_alive_on(part: str, host: str) -> bool:
    return bool(redis.attempt(lambda client: client.exists(f"alive:{part}:{host}")))
