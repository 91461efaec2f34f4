"""Counts the unseen cards, prefers the cards likely to score, and varies its play."""

from collections.abc import Sequence
from math import exp
from random import Random

from games.bots.counting import hands_at, keep_within_limit, trick_chances, unseen_cards
from games.engine import Move, View

_SHARPNESS = 3
_LARGE_TABLE = 7
# Mild on purpose: a bolder bot wins more alone, but its copies clash and lose to one `easy`.
_HIGH_FIRST = 1.5
_CLASH_FEAR = 2


def choose(view: View, rng: Random) -> Move:
    hand: Sequence[int] = view["hand"]
    if view["phase"] == "keep":
        low = min((view["rules"]["top_rank"] + 1) // 2, 4)
        return keep_within_limit(view, [card for card in hand if card <= low])
    ranks = sorted(set(hand))
    weigh = _by_timing if view["rules"]["players"] >= _LARGE_TABLE else _by_points
    return rng.choices(ranks, weigh(view, ranks))[0]


def _by_points(view: View, ranks: Sequence[int]) -> list[float]:
    chances = trick_chances(unseen_cards(view), hands_at(view) - 1)
    # A rank held twice is spent sooner, which leaves more choice for later tricks.
    return [(rank * chances[rank - 1] * view["hand"].count(rank)) ** _SHARPNESS + 1e-9 for rank in ranks]


def _by_timing(view: View, ranks: Sequence[int]) -> list[float]:
    """A large table plays out nearly the whole hand, so what matters is when each card goes.

    High cards seldom win and go early. The others wait until few of their rank are left to match them.
    """
    hand, unseen = view["hand"], unseen_cards(view)
    return [
        exp(_HIGH_FIRST * rank / len(unseen) - _CLASH_FEAR * unseen[rank - 1] / len(hand))
        * hand.count(rank) ** _SHARPNESS
        for rank in ranks
    ]
