"""A duel spread over processes, with its results in game order."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Generator
from contextlib import closing, suppress
from multiprocessing.connection import Connection

from games.duel.match import Duel, DuelError, Result


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def results(duel: Duel, jobs: int) -> Generator[Result, None, None]:
    """Each worker takes every `jobs`-th batch and keeps its own copy of each program throughout."""
    batches = duel.batches
    jobs = len(batches[:jobs])
    if jobs == 1:
        with closing(duel.play(batches)) as played:
            for batch in played:
                yield from batch
        return

    context = multiprocessing.get_context("fork")
    pipes: list[Connection] = []
    workers = []
    try:
        for job in range(jobs):
            ours, theirs = context.Pipe(duplex=False)
            pipes.append(ours)
            worker = context.Process(target=_work, args=(duel, batches[job::jobs], theirs, pipes))
            worker.start()
            workers.append(worker)
            theirs.close()
        for number in range(len(batches)):
            try:
                answer = pipes[number % jobs].recv()
            except EOFError:
                raise DuelError("a worker process died") from None
            if isinstance(answer, DuelError):
                raise answer
            yield from answer
    except BaseException:
        for worker in workers:
            worker.terminate()
        raise
    finally:
        for pipe in pipes:
            pipe.close()
        for worker in workers:
            worker.join()


def _work(duel: Duel, batches: range, pipe: Connection, inherited: list[Connection]) -> None:
    # The parent handles Ctrl-C. Leaving by an exception is what stops this worker's programs.
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    for other in inherited:
        other.close()  # Or a parent that was killed would leave this pipe open for ever.
    with suppress(BrokenPipeError), closing(duel.play(batches)) as played:
        try:
            for batch in played:
                pipe.send(batch)
        except DuelError as error:
            pipe.send(error)
