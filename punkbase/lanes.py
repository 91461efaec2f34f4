"""A queue of requests in which callers take turns."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager


class Lane:
    """Runs `places` requests at once, and a third of that for any one caller.

    A caller's other requests wait outside the queue, so a thousand of them delay a stranger no more than two.
    """

    def __init__(self, places: int) -> None:
        self._places, self._for_each = asyncio.Semaphore(places), max(1, places // 3)
        self._turns: dict[Hashable, asyncio.Semaphore] = {}
        self.wanted: Counter[Hashable] = Counter()  # each caller's requests, waiting or running
        self._queued_at: dict[object, float] = {}  # oldest first

    @asynccontextmanager
    async def turn(self, caller: Hashable) -> AsyncIterator[None]:
        if not self.wanted[caller]:
            self._turns[caller] = asyncio.Semaphore(self._for_each)
        self.wanted[caller] += 1
        try:
            async with self._turns[caller]:
                yield
        finally:
            self.wanted[caller] -= 1
            if not self.wanted[caller]:
                del self.wanted[caller], self._turns[caller]

    @asynccontextmanager
    async def place(self) -> AsyncIterator[None]:
        ticket = object()
        self._queued_at[ticket] = time.monotonic()
        try:
            async with self._places:
                yield
        finally:
            del self._queued_at[ticket]

    def longest_wait(self) -> float:
        """Of the requests not yet answered. Time spent behind the caller's own requests doesn't count."""
        now = time.monotonic()
        return now - next(iter(self._queued_at.values()), now)
