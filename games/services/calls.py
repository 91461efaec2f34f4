"""Tables that wait for players who are already on their list: a full one, and one whose time has come."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Count, F, Q
from django.utils import timezone

from games.models import Table
from games.services import waiting
from games.services.locks import TABLES
from games.services.state import load_table

# How long those who are called have before their seats are no longer safe.
TIME_TO_COME = timedelta(minutes=3)


def sweep() -> None:
    now = timezone.now()
    full = Q(starts_at=None, taken=F("players"))
    unstarted = Table.objects.filter(status=Table.Status.WAITING).annotate(taken=Count("seats"))
    due = unstarted.filter(full | Q(starts_at__lte=now) | Q(called_at__lte=now - TIME_TO_COME))
    for table_id in due.values_list("pk", flat=True):
        move_on(table_id)


@transaction.atomic
def move_on(table_id: str) -> None:
    """Does whatever is due. A table that is being changed is left to the next sweep."""
    table = TABLES.first(Table.objects.filter(pk=table_id, status=Table.Status.WAITING), wait=False)
    if table is None:
        return
    now, seats = timezone.now(), load_table(table_id).seats
    if table.starts_at:
        if table.starts_at > now:
            return
        table.starts_at = None
        table.save(update_fields=["starts_at"])
        if not waiting.start_if_all_came(table, seats):
            waiting.call(table, [seat for seat in seats if seat.user_id])
    elif waiting.start_if_all_came(table, seats):
        return
    elif table.called_at and table.called_at <= now - TIME_TO_COME:
        table.called_at = None
        table.save(update_fields=["called_at"])
        waiting.touch(table)
        # Friends at a private table decide for themselves. A public one goes back to the lobby.
        absent = [seat for seat in seats if seat.holds_up]
        if not table.private and any(seat.user_id and seat not in absent for seat in seats):
            waiting.unseat(table, absent, because="late")
