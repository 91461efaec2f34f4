from dataclasses import replace
from random import Random

from games.bots import choose
from games.engine import Game, Rules, views

FOUR = Rules.standard(4)
RULES = [
    *map(Rules.standard, (2, 3, 4, 6)),
    replace(FOUR, top_rank=5, target=12),
    replace(FOUR, target=None, open_discards=False),
    replace(FOUR, max_keep=0),
    replace(FOUR, top_rank=3, target=1),
    Rules(2, dummy=False, top_rank=13, target=10**30, max_keep=2),
    Rules(3, dummy=True, top_rank=6, target=None, max_keep=10**30, open_discards=False),
    Rules(9, dummy=True, top_rank=4, target=5, max_keep=0, open_discards=False),
]


def label(rules):
    return "-".join(str(value)[:5] for value in rules.to_dict().values())


def turns(rules, seed=1, level="easy"):
    """Each position of a game between house bots, with the moves made from it."""
    rng = Random(seed)
    game = Game.start(rules, rng.randbytes(32).hex())
    while game.phase != "over":
        moves = [choose(level, view, rng) for view in views(game)]
        yield game, moves
        game = game.resolve(moves)
