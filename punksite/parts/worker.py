import gc
import os
import socket
import sys
import warnings
from typing import Any

from celery import bootsteps, signals
from celery.exceptions import SecurityWarning

from punksite import heartbeats
from punksite.celery import app
from punksite.roles import QUEUES

_NICENESS = {"live": 0, "default": 5, "analysis": 10}


class _Heartbeat(bootsteps.StartStopStep):
    """Beats from the consumer's own loop, so that it stops when the worker stops taking tasks."""

    requires = ("celery.worker.consumer.tasks:Tasks",)
    _timer: Any = None

    def start(self, parent: Any) -> None:
        (queue,) = app.amqp.queues.consume_from
        heartbeats.beat(queue)
        self._timer = parent.timer.call_repeatedly(heartbeats.EVERY_SECONDS, heartbeats.beat, (queue,))

    def stop(self, parent: Any) -> None:
        if self._timer:
            self._timer.cancel()

    shutdown = stop


def run(queue: str) -> None:
    app.steps["consumer"].add(_Heartbeat)
    # Only once it is up, so that a busy machine doesn't hold back the start. Task threads inherit it.
    signals.worker_ready.connect(lambda **_: os.nice(_NICENESS[queue]), weak=False)
    # Seven lines against root and sudo's group, for the sake of pickled messages, which we refuse.
    warnings.simplefilter("ignore", SecurityWarning)
    worker = app.Worker(
        hostname=f"{queue}-{os.getpid()}@{socket.gethostname()}",
        queues=[queue],
        pool_cls="threads",
        concurrency=QUEUES[queue],
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
        quiet=True,
    )
    # Beside a thread that computes, another waits this long after each query. Python's default is 5 ms.
    sys.setswitchinterval(0.001)
    gc.freeze()
    worker.start()
    sys.exit(worker.exitcode)
