"""A beginner: likes low cards, never counts, and hangs on to the cards worth most."""

from random import Random

from games.bots.counting import View, keep_within_limit


def choose(view: View, rng: Random) -> int | tuple[int, ...]:
    hand: list[int] = view["hand"]
    if view["phase"] == "play":
        # The power leans the draw towards the low end of the sorted hand.
        return hand[int(len(hand) * rng.random() ** 1.3)]
    return keep_within_limit(view, [card for card in hand[::-1] if rng.random() < 0.4])
