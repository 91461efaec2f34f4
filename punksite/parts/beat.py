from datetime import timedelta
from typing import Any

from celery.beat import Scheduler, SchedulingError

from punkbase import redis
from punksite import heartbeats
from punksite.celery import app


class _Scheduler(Scheduler):
    """Keeps no file. Every periodic task is a sweep over rows, so each simply runs at the start too."""

    def setup_schedule(self) -> None:
        self.merge_inplace(self.app.conf.beat_schedule)
        for entry in self.schedule.values():
            entry.last_run_at = self.app.now() - timedelta(days=365)

    def apply_entry(self, entry: Any, producer: Any = None) -> None:
        try:
            self.apply_async(entry, producer=producer, advance=False)
        except SchedulingError as error:
            redis.report_down(error)  # Celery's own report is two stack traces for every task

    def tick(self, *args: Any, **kwargs: Any) -> Any:
        heartbeats.beat("beat")
        return super().tick(*args, **kwargs)


def run() -> None:
    app.Beat(scheduler=f"{__name__}:_Scheduler", max_interval=heartbeats.EVERY_SECONDS, quiet=True).run()
