"""House bots' moves. These run in workers, and a bot is given its seat's view and nothing else."""

import logging
import time

from games import bots
from games.engine import Move, secret_random, view
from games.models import LoggedMove
from games.running import Running
from games.services import store, turns

log = logging.getLogger(__name__)


def move_bots(table_id: str) -> None:
    # Think before taking the lock, so that people's moves don't wait for it.
    seen = store.read(table_id)
    if seen is None or not (moves := _choose(table_id, seen)):
        return
    with turns.locked(table_id) as running:
        if running is not None and running.game.turn == seen.game.turn:
            _lay(running, moves)


def play_out(table_id: str) -> None:
    """Plays to the end, in one transaction, a game in which only house bots are left."""
    with turns.locked(table_id) as running:
        while running is not None and running.bots_alone and not running.over:
            _lay(running, _choose(table_id, running))


def _lay(running: Running, moves: dict[int, Move]) -> None:
    for seat in running.waiting_bots:
        running.lay(seat, moves[seat], LoggedMove.By.BOT, time.time())


def _choose(table_id: str, running: Running) -> dict[int, Move]:
    game, moves = running.game, {}
    for seat in running.waiting_bots:
        try:
            move = bots.choose(
                running.bots[seat], view(game, seat), secret_random(game.seed, game.turn, seat)
            )
            game.check(seat, move)
        except Exception as error:
            # A broken bot must not hang the table. Only the error's type: its message may name a hidden card.
            log.error("The %s bot failed at table %s: %s", running.bots[seat], table_id, type(error).__name__)
            move = game.timeout_move(seat)
        moves[seat] = move
    return moves
