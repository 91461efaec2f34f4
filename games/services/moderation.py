"""Ending or striking out a game from above. Callers log who asked."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from games.models import LiveGame, Table
from games.services import endings, store
from games.services.locks import lock_table
from games.services.tables import cancel, touch
from punkbase.errors import Conflict


@transaction.atomic
def cancel_table(table_id: str, reason: str) -> None:
    """Stops a waiting or running table, with no result. Its seed and hands stay secret."""
    running = store.read(table_id, lock=True)
    table = lock_table(table_id)
    if table.status == Table.Status.CANCELLED:
        return
    if table.status == Table.Status.FINISHED:
        raise Conflict(_("This game is already over. It can be voided instead."), code="game_over")
    # It may have started while we waited for the table.
    if running := running or store.read(table_id, lock=True):
        table.version = running.version
        LiveGame.objects.filter(pk=table_id).delete()
        endings.announce(table_id)
    cancel(table, Table.Cancelled.STOPPED, reason[:500])


@transaction.atomic
def void_game(table_id: str, reason: str) -> None:
    """Takes a finished game's result out of ratings and standings. Its replay stays."""
    table = lock_table(table_id)
    if table.status != Table.Status.FINISHED:
        raise Conflict(_("Only a finished game can be voided."), code="not_over")
    if table.voided_at is None:
        table.voided_at, table.reason = timezone.now(), reason[:500]
        table.save(update_fields=["voided_at", "reason"])
        touch(table)
        endings.announce(table_id)
