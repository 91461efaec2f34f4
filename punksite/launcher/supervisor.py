"""Keeps the parts of a site running."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from punksite.launcher.errors import LaunchError, say
from punksite.launcher.process import Process

_STEADY_SECONDS = 10
_LONGEST_PAUSE = 5


@dataclass
class Part:
    process: Process
    start: Callable[[], None]
    early_deaths: int = 0
    _started_at: float = 0
    _restart_at: float | None = None

    def begin(self) -> None:
        self._restart_at, self._started_at = None, time.monotonic()
        self.start()

    def revive(self) -> None:
        """Start it again if it has died, after a pause that grows while it keeps dying young."""
        now = time.monotonic()
        if self._restart_at is None:
            if self.process.is_alive():
                return
            self.early_deaths = self.early_deaths + 1 if now - self._started_at < _STEADY_SECONDS else 0
            self._restart_at = now + min(_LONGEST_PAUSE, 0.5 * self.early_deaths)
            stamp = time.strftime("%F %T", time.gmtime())
            say(f"{stamp} WARNING launcher: {self._how_it_ended()}; restarting it")
        if now >= self._restart_at:
            try:
                self.begin()
            except LaunchError as error:
                say(f"punk: {error}")

    def _how_it_ended(self) -> str:
        code = self.process.exit_code
        if code is None:
            return f"{self.process.name} has stopped"
        return f"{self.process.name} " + (
            f"was killed by signal {-code}" if code < 0 else f"exited with {code}"
        )


def stop_together(processes: list[Process], seconds: float) -> None:
    for process in processes:
        process.ask_to_stop()
    deadline = time.monotonic() + seconds
    for process in processes:
        process.wait_or_kill(deadline - time.monotonic())
