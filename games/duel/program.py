"""An `exec:` bot: another program, which reads a view a line and answers with a move a line."""

import os
import select
import shlex
import signal
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from random import Random
from typing import IO

import orjson

from games.engine import MalformedMove, Move, View, parse_move

_LONGEST_LINE = 65_536
_START_SECONDS = 5  # On top of its first move's time.
_EXIT_SECONDS = 2


class BotFault(Exception):
    """What a program did wrong, worded to follow its name."""


def split_command(command: str) -> list[str]:
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise BotFault(f"can't be split into words: {str(error).lower()}") from None
    if not words:
        raise BotFault("names no command")
    return words


class Program:
    def __init__(self, process: subprocess.Popen[bytes], move_seconds: float) -> None:
        assert process.stdin and process.stdout
        self._process, self._input, self._output = process, process.stdin, process.stdout
        self._move_seconds, self._grace = move_seconds, _START_SECONDS
        self._unread = b""
        os.set_blocking(self._input.fileno(), False)

    def __call__(self, views: Sequence[View], rngs: Sequence[Random]) -> list[Move]:
        return [self._ask(view) for view in views]

    def _ask(self, view: View) -> Move:
        deadline = time.monotonic() + self._move_seconds + self._grace
        self._grace = 0
        self._send(orjson.dumps(view) + b"\n", deadline)
        line = self._receive(deadline)
        try:
            move = parse_move(orjson.loads(line))
        except orjson.JSONDecodeError:
            raise BotFault(f"answered {_quote(line)}, which is not JSON; log to standard error") from None
        except MalformedMove as error:
            raise BotFault(f"answered {_quote(line)}, but {error}") from None
        if self._unread.strip():
            raise BotFault(
                f"answered one view with more than one line: {_quote(self._unread)} followed its move"
            )
        return move

    def _send(self, data: bytes, deadline: float) -> None:
        while data:
            if not _ready(self._input, select.POLLOUT, deadline):
                raise BotFault(f"stalled: it has not read its input for {self._move_seconds:g} s")
            try:
                data = data[os.write(self._input.fileno(), data) :]
            except BrokenPipeError:
                # What it wrote before it went says more than the broken pipe does.
                if _ready(self._output, select.POLLIN, time.monotonic()):
                    return
                raise self._ended("input") from None

    def _receive(self, deadline: float) -> bytes:
        while b"\n" not in (unread := self._unread.removeprefix(b"\xef\xbb\xbf").lstrip()):
            if len(self._unread) > _LONGEST_LINE:
                raise BotFault(f"wrote over {_LONGEST_LINE:,} bytes without ending a move's line")
            if not _ready(self._output, select.POLLIN, deadline):
                said = f"wrote {_quote(unread)} but no line end" if unread else "gave no answer"
                raise BotFault(f"stalled: it {said} in {self._move_seconds:g} s; does it flush its output?")
            if not (more := os.read(self._output.fileno(), _LONGEST_LINE)):
                raise self._ended("output")
            self._unread += more
        line, _, self._unread = unread.partition(b"\n")
        return line

    def _ended(self, pipe: str) -> BotFault:
        try:
            status = self._process.wait(_EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            return BotFault(f"closed its standard {pipe} without answering")
        if status < 0:
            return BotFault(f"crashed: it was killed by signal {-status} ({signal.strsignal(-status)})")
        if status > 0:
            return BotFault(f"crashed: it exited with status {status}")
        return BotFault("exited without answering; it has to keep reading views until its input ends")


@contextmanager
def running(command: str, move_seconds: float) -> Iterator[Program]:
    """The program, started. It and its children are gone when the block ends."""
    words, pipe = split_command(command), subprocess.PIPE
    try:
        process = subprocess.Popen(words, bufsize=0, stdin=pipe, stdout=pipe, start_new_session=True)
    except OSError as error:
        raise BotFault(f"could not be started: {words[0]}: {error.strerror}") from None
    with process:
        try:
            yield Program(process, move_seconds)
            assert process.stdin
            process.stdin.close()
            with suppress(subprocess.TimeoutExpired):
                process.wait(_EXIT_SECONDS)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)


def _ready(pipe: IO[bytes], event: int, deadline: float) -> bool:
    poll = select.poll()
    poll.register(pipe, event)
    return bool(poll.poll(max(deadline - time.monotonic(), 0) * 1000))


def _quote(line: bytes) -> str:
    text = line.decode(errors="replace").strip()
    return repr(text if len(text) <= 80 else text[:80] + "…")
