"""Move latency, added up in Redis so that one scrape covers every process."""

import threading
from bisect import bisect_left
from collections import Counter
from itertools import accumulate
from typing import Any

from redis import Redis

from punkbase import redis

MOVE_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5)
_KEY = "metrics:move_seconds"

_lock = threading.Lock()
_unsent: Counter[str] = Counter()


def observe_move(seconds: float) -> None:
    with _lock:
        _unsent[str(bisect_left(MOVE_BUCKETS, seconds))] += 1
        _unsent["microseconds"] += round(seconds * 1e6)


def flush() -> None:
    """Each process that stores moves calls this about once a second."""
    with _lock:
        counts = dict(_unsent)
        _unsent.clear()

    def send(client: Redis) -> None:
        pipeline = client.pipeline(transaction=False)
        for field, count in counts.items():
            pipeline.hincrby(_KEY, field, count)
        pipeline.execute()

    if counts:
        redis.attempt(send)


def move_histogram() -> tuple[list[tuple[str, int]], float]:
    """Cumulative (upper bound, count) buckets and the sum in seconds, as Prometheus wants them."""
    stored: Any = redis.attempt(lambda client: client.hgetall(_KEY)) or {}
    bounds = [*map(str, MOVE_BUCKETS), "+Inf"]
    counts = accumulate(int(stored.get(b"%d" % index, 0)) for index in range(len(bounds)))
    return list(zip(bounds, counts, strict=True)), int(stored.get(b"microseconds", 0)) / 1e6
