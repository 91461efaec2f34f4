"""What happens to someone's seats when their account changes."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django.db.models import F, Q

from accounts.models import User
from games.models import LiveGame, Seat, Table
from games.services import announce, play, records, tables
from punkbase.errors import Conflict


def quit_everything(user: User, **_signal: Any) -> None:
    for table_id in (
        Seat.objects.filter(user=user, active=True).order_by("table_id").values_list("table_id", flat=True)
    ):
        try:
            tables.leave_table(table_id, user) if _is_waiting(table_id) else play.resign(table_id, user)
        except Conflict:
            # It started, or ended, this instant.
            with suppress(Conflict):
                play.resign(table_id, user)


def _is_waiting(table_id: str) -> bool:
    return Table.objects.filter(pk=table_id, status=Table.Status.WAITING).exists()


def rename(user: User, **_signal: Any) -> None:
    seats = Seat.objects.filter(user=user)
    active = list(seats.filter(active=True).values_list("table_id", flat=True))
    LiveGame.objects.filter(pk__in=active).update(version=F("version") + 1)
    Table.objects.filter(pk__in=active, status=Table.Status.WAITING).update(version=F("version") + 1)
    seats.update(name=user.username)
    seats.filter(Q(active=True, position=None)).update(kind=user.kind)
    for table_id in active:
        announce.changed(table_id)


def check_sockets(user: User, **_signal: Any) -> None:
    announce.access_changed(user.pk)


def exported_games(user: User) -> Iterator[dict[str, Any]]:
    return records.records_of(Table.objects.filter(seats__user=user))
