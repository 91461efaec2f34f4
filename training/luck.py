"""Taking the luck of a trick out of its result, which makes the gradient far less noisy."""

import numpy as np

from games.bots.learned.arrays import Floats, below, draw, floats
from games.bots.learned.lookahead import stakes
from games.bots.learned.public import Public

_REPLAYS = 3
_TRUST = 0.7  # Points alone overstate a trick: this is how much of it the critic comes to see.


def weigh_trick(
    public: Public, chances: Floats, cards: Floats, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """How much better than its average each of a hand's cards does, and each hand's luck with `cards`.

    The trick is drawn again a few times from everyone's true `chances`. Luck averages zero, so
    taking it out of a reward changes no expectation.
    """
    standing, gain, spoil = stakes(public)
    tricks = np.stack([cards] + [draw(chances, rng) for _ in range(_REPLAYS)], 1)
    others = tricks.sum(2, keepdims=True) - tricks
    unique = floats(others == 1)
    lower = below(unique)
    spoiled = tricks * spoil[:, None]
    harm = (spoiled.sum(2, keepdims=True) - spoiled) * unique
    clear = floats(lower == 0)
    first, second = standing * (harm * clear).sum(0), standing * (harm * (lower == 1)).sum(0)
    # A card wins, or knocks out the lowest unique card, or changes nothing.
    results = clear * ((others == 0) * (gain[:, None] + first) + unique * (first - second)) - first
    results *= _TRUST
    expected = results[:, 1:].mean(1)
    average = (chances * expected).sum(0)
    return expected - average, (cards * results[:, 0]).sum(0) - average
