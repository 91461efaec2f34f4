"""Tells when a user has had so much of a quick worker that their work should wait its turn as a job."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

_MOST_KEPT = 10_000


class Allowance:
    """Processor seconds in this process for each user: `burst` at once, then `per_second`."""

    def __init__(self, *, burst: float, per_second: float) -> None:
        self._per_second, self._credit = per_second, burst / per_second
        # When each user's time will have been earned back.
        self._even_at: dict[int, float] = {}
        self._lock = threading.Lock()

    def is_spent(self, user_id: int) -> bool:
        return self._even_at.get(user_id, 0) > time.monotonic() + self._credit

    @contextmanager
    def charged_to(self, user_ids: Sequence[int]) -> Iterator[None]:
        """Splits the time that this thread spends in the block between the users."""
        started = time.thread_time()
        yield
        seconds, now = time.thread_time() - started, time.monotonic()
        with self._lock:
            if len(self._even_at) > _MOST_KEPT:
                self._even_at = {user: at for user, at in self._even_at.items() if at > now}
            for user in user_ids:
                owed = seconds / len(user_ids) / self._per_second
                self._even_at[user] = max(now, self._even_at.get(user, 0)) + owed
