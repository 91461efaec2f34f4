"""What happens to someone's tournaments when their account changes. These run inside that transaction."""

import re
from typing import Any

from django.db.models import Q, QuerySet

from accounts.models import User
from games.models import Table
from punkbase import broadcast
from tournaments import limits
from tournaments.models import Announcement, Entry, LogLine, Tournament
from tournaments.services import _field, _lifecycle, _rows, entries

_OPEN = (Tournament.Status.SCHEDULED, Tournament.Status.RUNNING)


def quit_everything(user: User, **_signal: Any) -> None:
    """Withdraws them, and sees that no event is left waiting for them as its organiser."""
    for tournament in _rows.TOURNAMENTS.all(_connected(user).filter(status__in=_OPEN)):
        if entry := _field.still_in(tournament).filter(user=user).first():
            entries.take_out(tournament, entry)
        others = tournament.co_organisers.filter(is_active=True).exclude(pk=user.pk)
        if tournament.organiser_id == user.pk:
            if heir := others.order_by("id").first():
                tournament.organiser = heir
                tournament.co_organisers.remove(heir)
            elif tournament.status == Tournament.Status.SCHEDULED:
                _lifecycle.cancel(tournament, Tournament.Ended.NO_ORGANISER)
            elif tournament.paused_at:
                _lifecycle.resume(tournament)
        _rows.store(tournament)


def erase(user: User, **_signal: Any) -> None:
    """Removes what a closing account wrote, and what organisers wrote about it. Results and points stay."""
    written = Tournament.objects.filter(organiser=user)
    # All the locks first, in one order.
    _rows.TOURNAMENTS.all(_connected(user).filter(Q(status__in=_OPEN) | Q(organiser=user)))
    written.update(description="")
    quit_everything(user)
    Announcement.objects.filter(by=user).delete()
    cancelled = LogLine.objects.filter(by=user, action=LogLine.Action.CANCEL).values("tournament_id")
    Table.objects.filter(event__in=cancelled, status=Table.Status.CANCELLED).exclude(event="").update(
        reason=""
    )
    LogLine.objects.filter(Q(by=user) | Q(entry__in=list(user.entries.all()))).update(reason="")


def rename(user: User, old_name: str, **_signal: Any) -> None:
    """Entries take their names from accounts. Only free text can still hold a closed account's name."""
    connected = _connected(user)
    for tournament in connected.filter(status__in=_OPEN):
        broadcast.nudge(tournament.topic)
    if user.closed_at is None:
        return
    user.co_organised.clear()
    pattern = re.compile(rf"(?<!\w){re.escape(old_name)}(?!\w)", re.IGNORECASE)

    def scrub(rows: QuerySet[Any], field: str, most: int) -> list[tuple[Any, str]]:
        changed = []
        for pk, text in rows.values_list("pk", field):
            if pattern.search(text):
                changed.append((pk, pattern.sub(user.username, text)[:most]))
                rows.model.objects.filter(pk=pk).update(**{field: changed[-1][1]})
        return changed

    # The site's own titles are left alone, even for a player called "Daily".
    theirs = connected.filter(official=False)
    for tournament_id, name in scrub(theirs, "name", limits.MOST_NAME_LETTERS):
        Table.objects.filter(event=tournament_id).update(event_name=name)
    for tournament_id, name in scrub(theirs, "name_sr", limits.MOST_NAME_LETTERS):
        Table.objects.filter(event=tournament_id).update(event_name_sr=name)
    scrub(theirs, "description", limits.MOST_DESCRIPTION_LETTERS)
    scrub(Announcement.objects.filter(tournament__in=connected), "text", limits.MOST_ANNOUNCEMENT_LETTERS)
    scrub(LogLine.objects.filter(tournament__in=connected), "reason", limits.MOST_REASON_LETTERS)


def _connected(user: User) -> QuerySet[Tournament]:
    """The tournaments that they entered, organise or have acted in."""
    ids = {
        *Entry.objects.filter(user=user).values_list("tournament_id", flat=True),
        *LogLine.objects.filter(Q(by=user) | Q(user=user)).values_list("tournament_id", flat=True),
        *user.organised.values_list("id", flat=True),
    }
    return Tournament.objects.filter(pk__in=ids)
