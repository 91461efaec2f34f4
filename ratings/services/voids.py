"""Voiding games. Each void reaches `tasks.table_ended`, which asks for the rebuild."""

from django.db import transaction

from accounts.models import User
from games.models import Table
from games.services.moderation import void_game


@transaction.atomic
def void_games_of(user: User, reason: str) -> list[Table]:
    """Void every finished game of this account, and give the tables that were not void already."""
    # In id order, so that two admins voiding two accomplices lock their shared tables in one order.
    finished = Table.objects.filter(seats__user=user, status=Table.Status.FINISHED, voided_at=None)
    tables = list(finished.order_by("pk").only("pk"))
    for table in tables:
        void_game(table.pk, reason)
    return tables
