"""Every legal move of a position, tried in whole playouts."""

from itertools import combinations
from math import sqrt
from typing import NamedTuple

import numpy as np

from games.bots.playouts import guess_hands, play_out
from games.engine import Move, View

# The answer must lead every other move by this much chance of winning, and by the sampling's error on top.
MARGIN, STANDARD_ERRORS = 0.03, 3


class Tried(NamedTuple):
    move: Move
    value: float  # The share of first places after it.
    error: float  # The standard error of its gap to the move on trial.


def legal_moves(view: View) -> list[Move]:
    """Two cards of one rank are one move."""
    hand, most = sorted(view["hand"]), view["rules"]["max_keep"]
    if view["phase"] == "play":
        return list(dict.fromkeys(hand))
    sizes = range(len(hand) + 1)[: None if most is None else most + 1]
    return list(dict.fromkeys(kept for size in sizes for kept in combinations(hand, size)))


def try_moves(view: View, answer: Move, playouts: int, rng: np.random.Generator) -> list[Tried]:
    """`answer` first, then the others from best to worst. Each meets the same guesses at the hidden hands.

    The answer is named beforehand, since the best of several samples is the best partly by a fluke.
    """
    seat, hands = view["seat"], guess_hands(view, playouts, rng)
    wins = {
        move: play_out(view, hands, rng, {seat: [move] * playouts})[:, seat] for move in legal_moves(view)
    }
    tried = [
        Tried(move, float(won.mean()), float((wins[answer] - won).std(ddof=1)) / sqrt(playouts))
        for move, won in wins.items()
    ]
    return sorted(tried, key=lambda each: (each.move != answer, -each.value))


def lead(tried: list[Tried], standard_errors: float = 0) -> float:
    """How far the first move is ahead of all others, once so many standard errors are taken off."""
    answer, *others = tried
    return min(answer.value - other.value - standard_errors * other.error for other in others)


def is_clear(tried: list[Tried]) -> bool:
    return lead(tried, STANDARD_ERRORS) >= MARGIN
