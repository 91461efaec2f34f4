from datetime import UTC, datetime
from random import Random

import orjson
import pytest

from coach.puzzles.trial import legal_moves
from games.engine import Game, Rules, move_to_dict, view
from tests import factories as make


def position(number, phase="play", players=4):
    """A puzzle whose answer is simply its first legal move, so that no test leans on the bot's weights."""
    game, rng = Game.start(Rules.standard(players), f"{number:064x}"), Random(number)
    while game.phase != phase or game.turn == 1:
        game = game.resolve([make.random_move(game, seat, rng) for seat in range(players)])
    seen = view(game, 1)
    choices = [
        {"move": move_to_dict(move), "value": 0.9 - 0.1 * at} for at, move in enumerate(legal_moves(seen))
    ]
    return orjson.loads(orjson.dumps({"view": seen, "choices": choices, "playouts": 4000}))


@pytest.fixture
def starters(db, monkeypatch, time_machine):
    time_machine.move_to(datetime(2027, 3, 1, 12, tzinfo=UTC))
    shipped = [position(1), position(2, "keep"), position(3, players=2)]
    monkeypatch.setattr("coach.services.puzzles.stock.starter_puzzles", lambda: shipped)
    return shipped
