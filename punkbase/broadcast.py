"""Tells every web process that something happened.

A message can be lost, so listeners also check the database.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial
from typing import Any

import orjson
from django.conf import settings
from django.db import transaction
from redis.connection import parse_url

from punkbase import publisher, redis

TOPIC = "topic:"  # what a topic's channel starts with
_gathered: ContextVar[list[bytes] | None] = ContextVar("gathered", default=None)


@cache
def _prefix(url: str) -> str:
    # Pub/sub ignores the database number, so two sites on one Redis would hear each other.
    return f"punk{parse_url(url).get('db', 0)}:"


def channel(name: str) -> str:
    return _prefix(settings.REDIS_URL) + name


def publish(name: str, message: dict[str, Any]) -> None:
    """Sends `message` once the current transaction, if any, has committed."""
    transaction.on_commit(partial(publish_now, name, message))


def publish_now(name: str, message: dict[str, Any]) -> None:
    command = publisher.command(channel(name), orjson.dumps(message))
    if (gathered := _gathered.get()) is None:
        _send([command])
    else:
        gathered.append(command)


@contextmanager
def together() -> Iterator[None]:
    """Sends all that is published meanwhile in one write, at the end."""
    commands: list[bytes] = []
    before = _gathered.set(commands)
    try:
        yield
    finally:
        _gathered.reset(before)
        if commands:
            _send(commands)


def _send(commands: list[bytes]) -> None:
    redis.attempt(lambda client: publisher.publish_all(client, commands))


def nudge(topic: str) -> None:
    """Tells open pages that `topic` (one that is registered in `punkbase.topics`) has changed."""
    publish(TOPIC + topic, {"type": "changed", "topic": topic})
