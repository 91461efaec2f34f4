"""Runs services for the event loop, on a few threads that each keep their connection."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from django.conf import settings
from django.db import connection
from django.utils import translation

from punkbase import locks
from punkbase.middleware import DATABASE_DOWN, Outage, database_down

T = TypeVar("T")

# With a smaller pool, threads that kept their connections would leave none for moves that come by HTTP.
_LEAST_POOL_TO_KEEP = 12


class Database:
    def __init__(self, threads: int = 3) -> None:
        self._count, self._threads = threads, ThreadPoolExecutor(threads, thread_name_prefix="live")
        self._keep = settings.PUNK_DATABASE_CONNECTIONS >= _LEAST_POOL_TO_KEEP
        self._spoken = threading.local()
        self._outage = Outage()

    async def run(self, work: Callable[[], T], language: str = "en", *, tries: int = 2) -> T:
        """`work` must be safe to repeat: a kept connection shows that it is dead only when it is used."""
        return await asyncio.get_running_loop().run_in_executor(
            self._threads, self._run, work, language, tries
        )

    def _run(self, work: Callable[[], T], language: str, tries: int) -> T:
        if getattr(self._spoken, "language", None) != language:
            translation.activate(language)
            self._spoken.language = language
        while True:
            was_connected = connection.connection is not None
            if not was_connected and self._outage.goes_on():
                raise database_down()
            try:
                return work()
            except DATABASE_DOWN as error:
                if locks.is_contention(error):
                    raise locks.busy() from None
                self._outage.note(error)
                connection.close()
                tries -= 1
                if not (tries and was_connected):
                    raise database_down() from None
            finally:
                if not self._keep:
                    connection.close()

    async def close(self) -> None:
        everyone = threading.Barrier(self._count)

        def give_back() -> None:
            connection.close()
            everyone.wait()

        given = [self._threads.submit(give_back) for _ in range(self._count)]
        await asyncio.gather(*map(asyncio.wrap_future, given))
        self._threads.shutdown()
