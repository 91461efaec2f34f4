"""Works through the pushes that are owed.

One thread of a worker does the database's part. Requests run in threads of their own, a few for each service,
so a slow service holds up neither another service nor another task.
"""

import logging
import threading
import time
from collections import Counter
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from notifications.kinds import KINDS
from notifications.models import Notification, Push, Subscription
from notifications.services.push import messages, protocol, subscriptions
from notifications.services.push.protocol import Answer

log = logging.getLogger(__name__)

# The pause after each failed attempt, unless the service names one.
RETRY_SECONDS = (15, 60, 300, 1800, 7200)
RUN_SECONDS = 5.0
_LONGEST_PAUSE = 86400
# Longer than any attempt. If the worker dies in one, the push is tried again after this.
_CLAIM = timedelta(minutes=1)
# When this many players' browsers are told to wait, it is the site that the service means.
_SLOWED_PLAYERS = 3


class _Attempt(NamedTuple):
    to: Subscription
    pushes: list[int]
    number: int


_threads = ThreadPoolExecutor(8 * protocol.AT_ONCE, thread_name_prefix="push")
# A request may outlast the run that began it, and a later run takes its answer.
_under_way: dict[Future[Answer], _Attempt] = {}
_running = threading.Lock()


def send_due() -> None:
    if not _running.acquire(blocking=False):
        return
    try:
        stop_at = time.monotonic() + RUN_SECONDS
        while time.monotonic() < stop_at:
            for future in [each for each in _under_way if each.done()]:
                _settle(_under_way.pop(future), future.result())
            if push := _next_due():
                _begin(push)
            elif _under_way:
                wait(_under_way, timeout=0.5, return_when=FIRST_COMPLETED)
            else:
                return
    finally:
        _running.release()


def _next_due() -> Push | None:
    now, load = timezone.now(), Counter(attempt.to.service for attempt in _under_way.values())
    return (
        Push.objects.filter(due_at__lte=now)
        .exclude(subscription__paused_until__gt=now)
        .exclude(subscription__service__in=[name for name in load if load[name] >= protocol.AT_ONCE])
        .exclude(subscription__in=[attempt.to.pk for attempt in _under_way.values()])
        .select_related("subscription__user")
        .order_by("due_at", "id")
        .first()
    )


def _begin(push: Push) -> None:
    # Of two workers that read the same row, only one can move its time.
    claim = {"due_at": timezone.now() + _CLAIM, "attempts": F("attempts") + 1}
    if not Push.objects.filter(pk=push.pk, due_at=push.due_at).update(**claim):
        return
    to, sender = push.subscription, protocol.subject()
    row = Notification.objects.filter(pk=push.notification_id, user=to.user).first()
    # Read before the message is written, so that it speaks for all of them.
    others = list(_said_with(push, row).values_list("pk", flat=True)) if row else []
    if row and sender and subscriptions.is_signed_in(to) and (message := messages.write(to.user, row)):
        Push.objects.filter(pk__in=others).update(**claim)
        future = _threads.submit(protocol.send, to, message, protocol.signer(), sender)
        _under_way[future] = _Attempt(to, [push.pk, *others], push.attempts + 1)
    else:
        Push.objects.filter(pk=push.pk).delete()


def _said_with(push: Push, row: Notification) -> QuerySet[Push]:
    """The other pushes to this browser that one notice covers."""
    if row.kind not in KINDS or not KINDS[row.kind].several:
        return Push.objects.none()
    alike = Notification.objects.filter(pk=OuterRef("notification"), kind=row.kind)
    return Push.objects.filter(Exists(alike), subscription=push.subscription_id).exclude(pk=push.pk)


def _settle(attempt: _Attempt, answer: Answer) -> None:
    now, pushes = timezone.now(), Push.objects.filter(pk__in=attempt.pushes)
    subscription = Subscription.objects.filter(pk=attempt.to.pk)
    if answer.status in (404, 410):
        subscription.delete()
        Push.objects.filter(subscription=attempt.to.pk).delete()
    elif 200 <= answer.status < 300:
        subscription.update(last_sent_at=now, error="")
        pushes.delete()
    elif answer.status in (0, 408, 429) or answer.status >= 500:
        pause = RETRY_SECONDS[min(attempt.number, len(RETRY_SECONDS)) - 1]
        until = now + timedelta(seconds=min(answer.retry_after or pause, _LONGEST_PAUSE))
        subscription.update(paused_until=until, error=answer.text)
        if attempt.number > len(RETRY_SECONDS):
            pushes.delete()
        else:
            pushes.update(due_at=until)
        service = Subscription.objects.filter(service=attempt.to.service)
        slowed = service.filter(paused_until__gt=now, error__startswith="429").values("user").distinct()
        if answer.status == 429 and slowed.count() >= _SLOWED_PLAYERS:
            log.warning("%s asks for fewer pushes, and gets none until %s.", attempt.to.service, until)
            service.exclude(paused_until__gt=until).update(paused_until=until)
    else:
        log.warning("%s refused a push with %d. The admin site has more.", attempt.to.service, answer.status)
        subscription.update(error=answer.text)
        pushes.delete()
