"""Workers and beat say that they are alive by renewing keys in Redis, which expire when they stop."""

import socket
from typing import Any

from redis import Redis

from punkbase import redis
from punksite.roles import BACKGROUND

EVERY_SECONDS = 1
_DEAD_AFTER_SECONDS = 5


def beat(part: str) -> None:
    def renew(client: Redis) -> None:
        for key in (f"alive:{part}", f"alive:{part}:{socket.gethostname()}"):
            client.set(key, 1, ex=_DEAD_AFTER_SECONDS)

    redis.attempt(renew)


def alive() -> dict[str, bool] | None:
    """Whether each part is running on any machine, or None if Redis does not answer."""
    found: Any = redis.attempt(lambda client: client.mget([f"alive:{part}" for part in BACKGROUND]))
    return None if found is None else dict(zip(BACKGROUND, map(bool, found), strict=True))


def is_alive_on(part: str, host: str) -> bool:
    return bool(redis.attempt(lambda client: client.exists(f"alive:{part}:{host}")))
