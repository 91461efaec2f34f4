"""A beginner: likes low cards, never counts, and hangs on to the cards worth most."""

from collections.abc import Sequence
from random import Random

from games.bots.counting import keep_within_limit
from games.engine import Move, View


def choose(view: View, rng: Random) -> Move:
    hand: Sequence[int] = view["hand"]
    if view["phase"] == "play":
        # The power leans the draw towards the low end of the sorted hand.
        return hand[int(len(hand) * rng.random() ** 1.3)]
    return keep_within_limit(view, [card for card in hand[::-1] if rng.random() < 0.4])
