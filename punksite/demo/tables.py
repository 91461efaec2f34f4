"""An open table and a game in progress.

Nobody moves for a demo player once the command ends, so both are unrated.
"""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from games.models import Table, Variant
from games.models.tables import MAX_MOVE_SECONDS
from games.services import tables
from punksite.demo.cast import Cast
from punksite.demo.play import nearest_size, play

# Short, so that whoever joins soon sees the demo player forfeit, and plays on against the bots.
_OPEN_CLOCK = 10
_TURN_TO_STOP_AT = 3


@transaction.atomic
def open_table(cast: Cast, variant: Variant) -> Table:
    opener = cast.regulars[1]
    if known := Table.objects.filter(creator=opener, status=Table.Status.WAITING).first():
        return known
    size = nearest_size(variant)
    bots = ["normal"] * (size - 2)
    table = tables.open_table(opener, variant, size, bots=bots, move_seconds=_OPEN_CLOCK, rated=False)
    until = timezone.now() + timedelta(days=7)
    Table.objects.filter(pk=table.pk).update(expires_at=until)
    # Or the lobby would drop the table as deserted.
    table.seats.update(here_until=until)
    return table


@transaction.atomic
def game_in_progress(cast: Cast, variant: Variant) -> Table:
    if known := Table.objects.filter(creator=cast.host, status=Table.Status.PLAYING).first():
        return known
    size = nearest_size(variant)
    table = tables.open_table(cast.host, variant, size, move_seconds=MAX_MOVE_SECONDS, rated=False)
    for player in cast.regulars[1:size]:
        tables.join_table(table.id, player)
    play(table.id, cast, until_turn=_TURN_TO_STOP_AT)
    return table
