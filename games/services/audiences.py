"""What becomes of an audience's tables when it loses someone, or ends. Call these in that transaction."""

from django.db.models import QuerySet

from games.models import Table
from games.services import announce, hosting, tables, visibility, waiting
from games.services.locks import TABLES


def narrowed(audience: str) -> None:
    """Takes waiting seats and open sockets from those whom it no longer admits."""
    # All of them are locked, so that whoever is joining one is either seen here or refused.
    for table in TABLES.all(_waiting(audience)):
        for seat in table.seats.exclude(user=None).select_related("user"):
            if seat.user and not visibility.admits(audience, seat.user_id):
                tables.leave_table(table.id, seat.user)
        hosting.drop_outsiders(table)
    announce.audience_narrowed()


def ended(audience: str) -> None:
    """Its waiting tables are cancelled. Its games become ordinary private ones, which their players keep."""
    for table in TABLES.all(_waiting(audience)):
        waiting.cancel(table, Table.Cancelled.STOPPED)
    Table.objects.filter(audience=audience).exclude(audience="").update(audience="")
    announce.audience_narrowed()


def _waiting(audience: str) -> QuerySet[Table]:
    return Table.objects.filter(audience=audience, status=Table.Status.WAITING)
