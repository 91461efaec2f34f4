"""Serves Django in a child process, which has an interpreter lock and a connection pool of its own.

The web process sends the child one end of a socket pair for each call that it wants to run at once. A thread
there answers the calls on that pair, one after another.
"""

import asyncio
import logging
import os
import pickle
import signal
import socket
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NoReturn

from punkbase.errors import Unavailable
from punkbase.handler import Handler, Reply, Views

log = logging.getLogger(__name__)

_LENGTH_BYTES = 4


class ChildHandler(Handler):
    def __init__(self, name: str, *, niceness: int, without: Iterable[socket.socket] = ()) -> None:
        """Forks, so make it before any thread or connection. The child closes the sockets in `without`."""
        super().__init__()
        self._idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = []
        self._control, theirs = socket.socketpair()
        if os.fork() == 0:
            try:
                for each in (self._control, *without):
                    each.close()
                os.nice(niceness)
                _keep_serving(name, theirs, self._views)
            finally:
                os._exit(0)
        theirs.close()

    async def _call(self, method: str, *arguments: Any) -> Reply:
        reader, writer = await self._channel()
        try:
            writer.write(_frame((method, *arguments)))
            length = int.from_bytes(await reader.readexactly(_LENGTH_BYTES))
            reply: Reply = pickle.loads(await reader.readexactly(length))
        except BaseException as error:
            writer.close()
            if isinstance(error, EOFError | OSError):
                raise Unavailable("The site failed while answering. Try again.", retry_after=1) from None
            raise
        self._idle.append((reader, writer))
        return reply

    async def _channel(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        while self._idle:
            reader, writer = self._idle.pop()
            if not reader.at_eof():
                return reader, writer
            writer.close()
        ours, theirs = socket.socketpair()
        try:
            socket.send_fds(self._control, [b"+"], [theirs.fileno()])
        except ConnectionError:
            # Whatever supervises this process will start it again, with new children.
            log.error("The processes that serve pages have all ended; stopping")
            signal.raise_signal(signal.SIGTERM)
        finally:
            theirs.close()
        return await asyncio.open_unix_connection(sock=ours)


def _frame(value: object) -> bytes:
    data = pickle.dumps(value)
    return len(data).to_bytes(_LENGTH_BYTES) + data


def _keep_serving(name: str, control: socket.socket, views: Views) -> None:
    """Forks the process that does the work, and another if that dies.

    The web process can't do so itself: by then it has threads, and sockets that a fork would keep open.
    """
    # Both end when the web process does, which first finishes the requests that it has begun.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    while True:
        if (pid := os.fork()) == 0:
            _serve(control, views)
        if not (code := os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])):
            return
        log.warning("The %s process ended with code %d; starting another", name, code)
        time.sleep(0.2)


def _serve(control: socket.socket, views: Views) -> NoReturn:
    try:
        while descriptors := socket.recv_fds(control, 1, 1)[1]:
            channel = socket.socket(fileno=descriptors[0])
            threading.Thread(target=_answer, args=(channel, views), daemon=True).start()
    except Exception:
        log.exception("A process that serves pages failed")
        os._exit(1)
    os._exit(0)


def _answer(channel: socket.socket, views: Views) -> None:
    with channel, channel.makefile("rb") as calls, suppress(ConnectionError):
        while length := int.from_bytes(calls.read(_LENGTH_BYTES)):
            if len(call := calls.read(length)) < length:
                return
            channel.sendall(_frame(views.call(*pickle.loads(call))))
