"""Turns stored notifications into what their reader sees, and leaves out what they may not see."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.utils import timezone, translation
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.names import shown_name
from accounts.zones import zone_names
from notifications.kinds import KINDS, LOADERS, WHOLES, Facts, Kind
from notifications.models import Notification
from notifications.services.sending import inboxes_changed, withdraw_rows

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Notice:
    id: int
    kind: Kind
    text: str
    url: str
    created_at: datetime
    read: bool
    urgent: bool
    subject: str
    facts: Facts
    accept: str | None = None
    decline: str | None = None

    @property
    def changes_with(self) -> str:
        """The subject whose `recheck` may mean that this has gone stale."""
        whole = WHOLES.get(self.subject.partition(":")[0])
        return whole(self.facts.subject) if whole else self.subject

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "kind": self.kind.name,
            "text": self.text,
            "url": self.url,
            "created_at": self.created_at,
            "read": self.read,
        }


@contextmanager
def speaking_to(reader: User | None, language: str, browser_zone: str = "") -> Iterator[None]:
    """Outside a request, sets the language and the time zone in which `word` writes."""
    zone = (reader and reader.time_zone) or browser_zone
    with translation.override(language), timezone.override(zone if zone in zone_names() else None):
        yield


def word(reader: User, notifications: Iterable[Notification]) -> list[Notice]:
    """In the active language, with a query for the names and one for each type of subject."""
    rows = [row for row in notifications if row.kind in KINDS and not row.withdrawn]
    subjects = _load_subjects(reader, rows)
    rows = [row for row in rows if row.subject in subjects]
    user_ids = {user_id for row in rows for user_id in row.people.values()}
    names = dict(User.objects.filter(pk__in=user_ids).values_list("pk", "username")) if user_ids else {}

    notices, stale = [], []
    for row in rows:
        kind = KINDS[row.kind]
        # A guest who never played is deleted in the end.
        people = {
            role: shown_name(names.get(user_id, "")) or _("Someone") for role, user_id in row.people.items()
        }
        facts = Facts(reader, subjects[row.subject], row.data, people)
        try:
            if kind.still_true and not kind.still_true(facts):
                stale.append(row.pk)
                continue
            text, url = str(kind.text(facts)), kind.url(facts)
            urgent = kind.urgent(facts) if callable(kind.urgent) else kind.urgent
            answers = [answer(facts) if answer else None for answer in (kind.accept, kind.decline)]
        except Exception:
            # Every page counts the unread, so one bad row must not take them all down.
            log.exception("Notification %s could not be worded", row.pk)
            continue
        notices.append(
            Notice(
                row.pk,
                kind,
                text,
                url,
                row.created_at,
                row.read_at is not None,
                urgent,
                row.subject,
                facts,
                *answers,
            )
        )
    if stale:
        withdraw_rows(Notification.objects.filter(pk__in=stale))
        inboxes_changed(reader)
    return notices


def _load_subjects(reader: User, rows: list[Notification]) -> dict[str, Any]:
    subjects: dict[str, Any] = {}
    wanted: defaultdict[str, set[str]] = defaultdict(set)
    for row in rows:
        type_name, _colon, subject_id = row.subject.partition(":")
        if type_name in LOADERS:
            wanted[type_name].add(subject_id)
        else:
            subjects[row.subject] = subject_id
    for type_name, ids in wanted.items():
        subjects |= {f"{type_name}:{key}": found for key, found in LOADERS[type_name](reader, ids).items()}
    return subjects
