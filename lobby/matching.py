"""Getting someone to a table in one click."""

from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import User
from games.models import Table
from games.models.invitations import no_free_seat
from games.models.tables import DEFAULT_MOVE_SECONDS, deserted
from games.services import announce, fast_games, tables, visibility
from punkbase import locks
from punkbase.errors import Conflict, Forbidden

# A table this new hasn't had time to be opened in its player's browser.
_JUST_OPENED = timedelta(seconds=15)
_DOUBLE_CLICK = timedelta(seconds=3)
_PLAY_NOW = locks.Named("lobby.play_now", place=15)
_QUICK_MATCH = locks.Named("lobby.quick_match", place=15)


def open_tables() -> QuerySet[Table]:
    """The waiting tables that strangers may see."""
    return Table.objects.filter(visibility.public(), status=Table.Status.WAITING, rematch_of=None).exclude(
        deserted() | no_free_seat()
    )


@transaction.atomic
def play_now(user: User) -> Table:
    """A standard game against three house bots: gentle for a guest, with a long clock to think by."""
    _PLAY_NOW.hold(user.pk)
    fresh = Table.objects.filter(
        seats__user=user,
        seats__active=True,
        seats__forfeit="",
        started_at__gte=timezone.now() - _DOUBLE_CLICK,
    )
    if table := fresh.first():
        return table
    bots = ["easy", "easy", "normal"] if user.is_guest else ["easy", "normal", "normal"]
    return tables.open_table(user, tables.playable_variant("standard"), 4, bots=bots, move_seconds=60)


@transaction.atomic
def quick_match(user: User, players: int) -> Table:
    """Joins the standard table of this size that has waited longest with someone at it, or opens one.

    Someone who is in a fast game that can't wait is taken back to it.
    """
    if seat := fast_games.occupied([user.pk]).first():
        return seat.table
    variant = tables.playable_variant("standard")
    # Or two who ask together would each open a table and wait for the other.
    _QUICK_MATCH.hold(players)
    suitable = open_tables().filter(variant=variant, players=players, move_seconds=DEFAULT_MOVE_SECONDS)
    suitable = suitable.filter(starts_at=None, invitations=None)
    if own := suitable.filter(seats__user=user, seats__active=True).first():
        return own
    # A guest keeps a game off the main ladder, so guests try the unrated tables first.
    candidates = list(suitable.order_by("rated" if user.is_guest else "-rated", "created_at")[:50])
    unattended = announce.unattended([table.id for table in candidates])
    for table in candidates:
        if table.id not in unattended or timezone.now() - table.created_at < _JUST_OPENED:
            # It has just filled, or there is a block.
            with suppress(Conflict, Forbidden):
                tables.join_table(table.id, user)
                return table
    return tables.open_table(user, variant, players)
