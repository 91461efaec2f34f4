"""The lesson's round.

The engine works out what every choice leads to, so the page holds no rules of its own.
"""

from itertools import combinations
from typing import Any

from games.engine import Game, Move, Rules, view

_HANDS = ((1, 2, 4, 4, 6, 7, 7), (1, 2, 3, 4, 5, 6, 7), (1, 2, 3, 3, 4, 5, 6), (1, 2, 3, 5, 5, 6, 7))
# The cards that win the first trick. The learner plays the other one in the third, and loses it.
WINNING_CARDS = (2, 4)


def steps(won_with: int = 4) -> dict[str, Any]:
    """By step: the learner's view, and for each move that they could make the view after it."""
    (other,) = set(WINNING_CARDS) - {won_with}
    trick = Game.start(Rules.standard(4), "0" * 64)._replace(hands=_HANDS)
    neutral = trick.resolve([won_with, 1, 1, 5]).resolve([1, 2, 3, 1]).resolve([other, 5, 2, 3])
    keep = neutral.resolve([6, 4, 4, 6])
    return {
        "trick": _step(trick, [1, 1, 5]),
        "neutral": _step(neutral, [4, 4, 6]),
        "keep": _step(keep, [(3,), (3, 5), (2,)]),
    }


def _step(game: Game, others: list[Move]) -> dict[str, Any]:
    hand = game.hands[0]
    choices: dict[str, Move] = {str(card): card for card in hand}
    if game.phase == "keep":
        keeps = (kept for size in range(len(hand) + 1) for kept in combinations(hand, size))
        choices = {",".join(map(str, kept)): kept for kept in keeps}
    return {
        "view": view(game, 0, dict(enumerate(others, 1))),
        "after": {name: view(game.resolve([move, *others]), 0) for name, move in choices.items()},
    }
