"""Playing the demo players' games, with the house bots' strategies."""

import random
import time

from games import bots
from games.engine import view
from games.models import LoggedMove, Seat, Variant
from games.services import turns
from punksite.demo.cast import Cast


def nearest_size(variant: Variant, wanted: int = 4) -> int:
    """An admin may have taken table sizes away."""
    return min(variant.rules_by_players(), key=lambda size: abs(size - wanted))


def play(table_id: str, cast: Cast, *, until_turn: int | None = None) -> None:
    """Moves for every seat, to the end of the game unless `until_turn` comes first."""
    seats = list(Seat.objects.filter(table_id=table_id))
    levels = [cast.levels[seat.user_id] if seat.user_id else seat.bot for seat in seats]
    makers = [LoggedMove.By.PLAYER if seat.kind == Seat.Kind.PERSON else LoggedMove.By.BOT for seat in seats]
    rng = random.Random()
    with turns.locked(table_id) as running:
        while running is not None and not running.over and running.game.turn != until_turn:
            for seat in running.waiting:
                move = bots.choose(levels[seat], view(running.game, seat), rng)
                running.lay(seat, move, makers[seat], time.time())
