"""The process's Redis client. Nothing in Redis is the only copy, so callers carry on without it."""

import logging
import time
from collections.abc import Callable
from functools import cache
from typing import TypeVar

from django.conf import settings
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.exceptions import TimeoutError as RedisTimeout
from redis.retry import Retry

log = logging.getLogger(__name__)
T = TypeVar("T")

_TIMEOUT_SECONDS = 2
_silent_until = 0.0
_quiet_log_until = 0.0


@cache
def _client(url: str) -> Redis:
    return Redis.from_url(
        url,
        socket_timeout=_TIMEOUT_SECONDS,
        socket_connect_timeout=_TIMEOUT_SECONDS,
        retry=Retry(NoBackoff(), 0),
        max_connections=1000,
    )


def client() -> Redis:
    return _client(settings.REDIS_URL)


def attempt(command: Callable[[Redis], T]) -> T | None:
    """Runs `command`, or gives None if Redis is down."""
    if is_silent():
        return None
    try:
        return command(client())
    except RedisError as error:
        report_down(error)
        return None


def is_silent() -> bool:
    """A refused connection costs nothing, but waiting on a silent server would hold up every move."""
    return time.monotonic() < _silent_until


def report_down(error: Exception) -> None:
    global _quiet_log_until, _silent_until
    if isinstance(error, RedisTimeout) or isinstance(error.__cause__, RedisTimeout):
        _silent_until = time.monotonic() + _TIMEOUT_SECONDS
    if time.monotonic() >= _quiet_log_until:
        _quiet_log_until = time.monotonic() + 10
        log.warning("Redis is not answering; carrying on without it: %s", error)
