"""Runs services for the event loop, on a few threads that each keep their connection."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from django.db import connection
from django.utils import translation

from punkbase import locks
from punkbase.middleware import DATABASE_DOWN, Outage, database_down

T = TypeVar("T")

# Enough for commits to share a flush to disk. More only queue for the interpreter.
_THREADS = 4


class Database:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(_THREADS, thread_name_prefix="live")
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

    async def close(self) -> None:
        everyone = threading.Barrier(_THREADS)

        def give_back() -> None:
            connection.close()
            everyone.wait()

        await asyncio.gather(*(asyncio.wrap_future(self._threads.submit(give_back)) for _ in range(_THREADS)))
        self._threads.shutdown()
