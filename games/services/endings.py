"""Tells the apps above that a table has ended: an outbox, written with the ending and emptied by a task."""

import logging
from collections.abc import Callable
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from games.models import Ending
from punkbase.tasks import enqueue

log = logging.getLogger(__name__)

_SWEEP_AFTER = timedelta(seconds=5)
_RETRY_AFTER = timedelta(seconds=15)
_BATCH = 200

_listeners: dict[str, Callable[[str], object]] = {}


def listen(name: str, listener: Callable[[str], object]) -> None:
    """`listener(table_id)` runs in a worker, at least once, after a game finishes, is stopped or is voided.

    Call this from `AppConfig.ready`. The listener opens its own transaction, and is tried again if it raises.
    """
    _listeners[name] = listener


def announce(table_id: str, *, send: bool = True) -> None:
    """Without `send`, the caller calls `deliver` after its commit."""
    due_at = timezone.now() + _SWEEP_AFTER
    Ending.objects.bulk_create(Ending(table_id=table_id, listener=name, due_at=due_at) for name in _listeners)
    if send:
        enqueue("games.deliver_ending", table_id)


def deliver(table_id: str) -> None:
    _deliver(Q(table_id=table_id))


def deliver_missed() -> None:
    _deliver(Q(due_at__lte=timezone.now()))


def _deliver(which: Q) -> None:
    # By name within a table, so that a tournament's next round sees the game's new ratings.
    endings = Ending.objects.filter(which, listener__in=_listeners).order_by("due_at", "listener")
    for ending in endings[:_BATCH]:
        try:
            _listeners[ending.listener](ending.table_id)
        except Exception:
            log.exception("The end of table %s could not be given to %s", ending.table_id, ending.listener)
            Ending.objects.filter(pk=ending.pk).update(due_at=timezone.now() + _RETRY_AFTER)
        else:
            ending.delete()
