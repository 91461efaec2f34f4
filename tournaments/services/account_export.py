"""A player's part in tournaments, for their data export."""

from collections.abc import Iterator
from typing import Any

from django.db.models import F, Q, QuerySet

from accounts.models import User
from punkbase import batches
from tournaments.models import Announcement, LogLine
from tournaments.services.editing import EDITABLE


def entries(user: User) -> Iterator[dict[str, Any]]:
    fields = ("tournament", "status", "joined_at", "rating", "rank", "points", "games", "podium")
    return _rows(user.entries.all(), *fields, name=F("tournament__name"))


def organised(user: User) -> Iterator[dict[str, Any]]:
    settings = [name for name in EDITABLE if name != "variant"]
    return _rows(user.organised.all(), *settings, "status", "created_at", variant_slug=F("variant__slug"))


def announcements(user: User) -> Iterator[dict[str, Any]]:
    return _rows(Announcement.objects.filter(by=user), "tournament", "text", "created_at")


def log(user: User) -> Iterator[dict[str, Any]]:
    """What they did as an organiser, and what organisers did to them."""
    lines = LogLine.objects.filter(Q(by=user) | Q(user=user) | Q(entry__in=user.entries.all()))
    fields = ("tournament", "action", "reason", "entry", "points", "created_at")
    return _rows(lines, *fields, organiser=F("by__username"))


def _rows(rows: QuerySet[Any], *fields: str, **expressions: F) -> Iterator[dict[str, Any]]:
    return batches.each(rows.order_by("id").values("id", *fields, **expressions))
