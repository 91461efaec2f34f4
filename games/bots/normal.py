"""Counts the unseen cards, prefers the cards likely to score, and varies its play."""

from collections.abc import Sequence
from random import Random

from games.bots.counting import hands_at, keep_within_limit, trick_chances, unseen_cards
from games.engine import Move, View

_SHARPNESS = 3


def choose(view: View, rng: Random) -> Move:
    hand: Sequence[int] = view["hand"]
    if view["phase"] == "keep":
        low = min((view["rules"]["top_rank"] + 1) // 2, 4)
        return keep_within_limit(view, [card for card in hand if card <= low])
    chances = trick_chances(unseen_cards(view), hands_at(view) - 1)
    ranks = sorted(set(hand))
    # A rank held twice is spent sooner, which leaves more choice for later tricks.
    weights = [(rank * chances[rank - 1] * hand.count(rank)) ** _SHARPNESS + 1e-9 for rank in ranks]
    return rng.choices(ranks, weights)[0]
