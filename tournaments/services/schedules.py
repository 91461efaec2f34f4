"""Makes each schedule's occurrences, once each and some way ahead."""

import logging
from copy import copy
from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from punkbase import broadcast, locks
from punkbase.tasks import enqueue
from tournaments.models import Schedule, Tournament
from tournaments.models.settings import SETTING_NAMES
from tournaments.services import editing
from tournaments.services._rows import TOURNAMENTS

log = logging.getLogger(__name__)

AHEAD = {
    "hourly": timedelta(hours=2),
    "daily": timedelta(days=3),
    "weekly": timedelta(weeks=3),
    "monthly": timedelta(days=63),
}
_RETRY_AFTER = timedelta(hours=1)
_SCHEDULES = locks.Rows(Schedule, place=40)


def sweep() -> None:
    due = Schedule.objects.filter(active=True, due_at__lte=timezone.now())
    for schedule_id in due.values_list("id", flat=True):
        with transaction.atomic():
            if schedule := _SCHEDULES.first(due.filter(pk=schedule_id)):
                _make_occurrences(schedule, timezone.now())


@transaction.atomic
def redo(schedule: Schedule) -> None:
    """After an edit: the occurrences to come are made again, except those that someone has joined."""
    _clear_unjoined(schedule)
    Schedule.objects.filter(pk=schedule.pk).update(made_until=None, due_at=timezone.now())
    enqueue("tournaments.sweep_schedules")


@transaction.atomic
def switch(schedule: Schedule, *, on: bool) -> None:
    Schedule.objects.filter(pk=schedule.pk).update(active=on)
    redo(schedule)


@transaction.atomic
def delete(schedule: Schedule) -> None:
    """Its past occurrences stay, and so do those to come that someone has joined."""
    _clear_unjoined(schedule)
    schedule.delete()


def fault_of(schedule: Schedule) -> str | None:
    checked = copy(schedule)
    checked.rated = _is_rated(schedule)
    try:
        checked.full_clean()
    except ValidationError as error:
        return " ".join(error.messages)
    return None


def _is_rated(schedule: Schedule) -> bool:
    """Marking a variant unrated must not stop its schedules."""
    return schedule.rated and schedule.variant.rated


def _clear_unjoined(schedule: Schedule) -> None:
    _SCHEDULES.get(schedule.pk)
    to_come = schedule.occurrences.filter(status=Tournament.Status.SCHEDULED)
    for tournament in TOURNAMENTS.all(to_come):
        if not tournament.entries.filter(user__isnull=False).exists():
            tournament.delete()
    broadcast.nudge("lobby")


def _make_occurrences(schedule: Schedule, now: datetime) -> None:
    """Those that fell wholly within an outage are passed over: nobody could have joined them."""
    if fault := fault_of(schedule):
        log.warning("Schedule %d makes no tournaments: %s", schedule.pk, fault)
        Schedule.objects.filter(pk=schedule.pk).update(due_at=now + _RETRY_AFTER)
        return
    recurrence, ahead = schedule.to_recurrence(), AHEAD[schedule.every]
    settings = {name: getattr(schedule, name) for name in SETTING_NAMES} | {"rated": _is_rated(schedule)}
    for instant in recurrence.between(max(now, schedule.made_until or now), now + ahead):
        if not schedule.occurrences.filter(occurrence=instant).exists():
            editing.publish(
                Tournament(
                    **settings, official=True, schedule=schedule, occurrence=instant, starts_at=instant
                )
            )
        schedule.made_until = instant
    schedule.due_at = recurrence.after(now + ahead) - ahead
    schedule.save(update_fields=["made_until", "due_at"])
