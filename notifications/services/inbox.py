"""A player's own notifications: listing, marking, exporting and clearing them."""

from collections.abc import Collection, Iterator
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import User
from notifications.models import Notification
from notifications.services.sending import inboxes_changed
from notifications.services.wording import Notice, word
from punkbase import batches

KEPT_FOR = timedelta(days=90)
MOST_COUNTED = 100


def rows(user: User) -> QuerySet[Notification]:
    """Newest first. Only `word` knows which of them the user may see."""
    return Notification.objects.filter(user=user, withdrawn=False).order_by("-id")


def unread(user: User) -> list[Notice]:
    """The newest `MOST_COUNTED`."""
    return word(user, rows(user).filter(read_at=None)[:MOST_COUNTED])


def mark_read(user: User, ids: Collection[int] | None = None) -> None:
    """Those of `ids` that are the user's, or all."""
    chosen = rows(user).filter(read_at=None)
    if ids is not None:
        chosen = chosen.filter(pk__in=ids)
    if chosen.update(read_at=timezone.now(), deliver_at=None):
        inboxes_changed(user)


def exported(user: User) -> Iterator[dict[str, Any]]:
    for batch in batches.of(rows(user)):
        for notice in word(user, batch):
            yield {
                "kind": notice.kind.name,
                "text": notice.text,
                "url": notice.url,
                "created_at": notice.created_at,
                "read": notice.read,
            }


def forget(user: User, **_signal: Any) -> None:
    Notification.objects.filter(user=user).delete()


def clear_old() -> None:
    batches.delete(Notification.objects.filter(created_at__lt=timezone.now() - KEPT_FOR))
