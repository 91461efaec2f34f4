"""A long-running process, known by a locked pid file.

The process inherits the lock, so "locked" means "it or one of its children is alive". That stays true across
`kill -9` of whoever started it, reused pids and zombies, and any later command can see and stop it.
"""

import ctypes
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from punksite.launcher.errors import LaunchError
from punksite.launcher.locks import is_locked, open_lock, try_lock

PUNK = (sys.executable, "-P", str(Path(__file__).resolve().parent.parent / "__main__.py"))

_PR_SET_PDEATHSIG = 1
_prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None


def wait_until(condition: Callable[[], object], seconds: float, step: float = 0.02) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(step)
    return True


def end_with_parent(number: int) -> None:
    """Have Linux send this process a signal when its parent dies."""
    if _prctl:
        _prctl(_PR_SET_PDEATHSIG, int(number))


def exit_on_signals() -> None:
    """Make SIGTERM and a closed terminal unwind as Ctrl-C does, so that children and servers are stopped."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # nohup
            signal.signal(number, lambda received, _: sys.exit(128 + received))


def run_punk(*arguments: str) -> None:
    done = subprocess.run(
        [*PUNK, *arguments],
        stdin=subprocess.DEVNULL,
        stdout=2,
        preexec_fn=lambda: end_with_parent(signal.SIGKILL),
    )
    if done.returncode:
        raise LaunchError(f"`punk {' '.join(arguments)}` failed; the reason is above.")


class Process:
    def __init__(self, name: str, run_folder: Path, stop_signal: int = signal.SIGTERM) -> None:
        self.name = name
        self._pid_file = run_folder / f"{name}.pid"
        self._stop_signal = stop_signal
        self._child: subprocess.Popen[bytes] | None = None

    def is_alive(self) -> bool:
        if self._child:
            self._child.poll()  # reap it
        return is_locked(self._pid_file)

    @property
    def pid(self) -> int | None:
        text = self._pid_file.read_text().strip() if self.is_alive() else ""
        return int(text) if text.isdigit() else None

    @property
    def exit_code(self) -> int | None:
        return self._child.poll() if self._child else None

    def start(
        self, command: Sequence[str], *, tied: bool, pass_fds: Sequence[int] = (), **options: Any
    ) -> None:
        """Start it in a process group of its own, out of reach of the terminal's Ctrl-C.

        A `tied` process is told to stop when this one dies.
        """
        lock = open_lock(self._pid_file)

        def in_child() -> None:
            os.write(lock, b"%d\n" % os.getpid())
            if tied:
                end_with_parent(self._stop_signal)

        try:
            if not wait_until(lambda: try_lock(lock), 5):
                raise LaunchError(f"{self.name} is already running.")
            os.ftruncate(lock, 0)
            self._child = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                pass_fds=(lock, *pass_fds),
                process_group=0,
                preexec_fn=in_child,
                **options,
            )
        except (OSError, subprocess.SubprocessError) as error:
            raise LaunchError(f"can't start {self.name}: {error}.") from error
        finally:
            os.close(lock)

    def ask_to_stop(self) -> None:
        if pid := self.pid:
            with suppress(ProcessLookupError):
                os.kill(pid, self._stop_signal)

    def wait_or_kill(self, seconds: float) -> None:
        if not wait_until(lambda: not self.is_alive(), seconds) and (pid := self.pid):
            with suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)
            wait_until(lambda: not self.is_alive(), 5)
        if self._child:
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(1)

    def stop(self, seconds: float = 10) -> None:
        self.ask_to_stop()
        self.wait_or_kill(seconds)


def last_lines(log: Path, count: int = 12) -> str:
    return "\n".join(log.read_text(errors="replace").splitlines()[-count:])
