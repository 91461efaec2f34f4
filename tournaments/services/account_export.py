"""A player's part in tournaments, for their data export."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Case, F, Q, QuerySet, When

from accounts.models import User
from punkbase import batches
from tournaments.models import Announcement, LogLine, TableReport
from tournaments.services.access import entries_of, visible
from tournaments.services.editing import EDITABLE


def entries(user: User) -> Iterator[dict[str, Any]]:
    fields = ("tournament", "status", "joined_at", "rating", "rank", "points", "games", "podium")
    return _rows(entries_of(user), *fields, name=_name(user))


def organised(user: User) -> Iterator[dict[str, Any]]:
    settings = [name for name in EDITABLE if name != "variant"]
    events = visible(user).filter(organiser=user)
    return _rows(
        events,
        *settings,
        "club",
        "venue",
        "write_up",
        "status",
        "created_at",
        variant_slug=F("variant__slug"),
    )


def announcements(user: User) -> Iterator[dict[str, Any]]:
    return _rows(Announcement.objects.filter(by=user), "tournament", "text", "created_at")


def reports(user: User) -> Iterator[dict[str, Any]]:
    """The results that they sent in a room, and that no organiser has settled yet."""
    return _rows(TableReport.objects.filter(by=user), "seats", "created_at", tournament=F("game__tournament"))


def log(user: User) -> Iterator[dict[str, Any]]:
    """What they did as an organiser, and what organisers did to them."""
    lines = LogLine.objects.filter(Q(by=user) | Q(user=user) | Q(entry__in=entries_of(user)))
    fields = ("tournament", "action", "reason", "entry", "points", "created_at")
    return _rows(lines, *fields, organiser=F("by__username"))


def _name(user: User) -> Case:
    """They keep their own results in a tournament that they can no longer see, but not its name."""
    return Case(When(tournament__in=visible(user), then="tournament__name"))


def _rows(rows: QuerySet[Any], *fields: str, **expressions: F | Case) -> Iterator[dict[str, Any]]:
    return batches.each(rows.order_by("id").values("id", *fields, **expressions))
