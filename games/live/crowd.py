"""Writing to a table's spectators without slowing its players."""

import asyncio
from collections import deque
from collections.abc import Callable, Coroutine
from typing import Any, Literal

from games.live.client import Client

Spawn = Callable[[Coroutine[Any, Any, Any]], None]
Kind = Literal["table", "moved", "social"]

_STEP = 12
# A real pause, not just a yield: the threads that store moves need the interpreter.
_PAUSE_SECONDS = 0.001
_BACKLOG = 40


class Crowd:
    def __init__(self, spawn: Spawn) -> None:
        self._spawn = spawn
        self._unsent: deque[tuple[Kind, deque[tuple[Client, str]]]] = deque()
        self._writing = False

    def tell(self, kind: Kind, letters: list[tuple[Client, str]]) -> None:
        if not letters:
            return
        if kind == "table":
            # It says who has moved, and everything else that a long backlog would have.
            behind = len(self._unsent) > _BACKLOG
            self._unsent = deque(each for each in self._unsent if each[0] != "moved" and not behind)
        self._unsent.append((kind, deque(letters)))
        if not self._writing and self._write_some():
            self._writing = True
            self._spawn(self._write_rest())

    def _write_some(self) -> bool:
        """True if more is left."""
        letters = self._unsent[0][1]
        for _ in range(min(_STEP, len(letters))):
            client, text = letters.popleft()
            client.send(text)
        if not letters:
            self._unsent.popleft()
        return bool(self._unsent)

    async def _write_rest(self) -> None:
        try:
            while True:
                await asyncio.sleep(_PAUSE_SECONDS)
                if not self._write_some():
                    return
        finally:
            self._writing = False
