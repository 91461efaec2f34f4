"""Opponents with fixed habits, as one family whose members differ by a few numbers."""

import numpy as np

from games.bots.learned.arrays import Floats, Ints, floats, shares, softmax
from games.bots.learned.public import Public
from games.bots.learned.trick import exact_chances

# Liking for low ranks, for expected points and for ranks held twice; then the chance of keeping
# a low card and a high one, and the highest rank that counts as low (0 for the lower half).
HABITS = {
    "random": (0, 0, 1, 0.5, 0.5, 3),
    "hasty": (0, 0, 1, 0, 0, 3),  # What a time-out plays.
    "lowest": (30, 0, 0, 1, 0, 3),
    "greedy": (0, 500, 0, 1, 0, 3),
    "easy": (0.15, 0, 1, 0.4, 0.4, 3),
    "normal": (0, 3, 3, 1, 0, 0),
    "quirky": (0, 0, 0, 0, 0, 0),  # Drawn afresh for each game.
}
KINDS = list(HABITS)


class Scripted:
    def __init__(self, kinds: Ints, top_rank: int, rng: np.random.Generator) -> None:
        """`kinds` is shaped (hand, game) and indexes KINDS."""
        shape = kinds.shape
        quirks = [
            rng.normal(0.2, 0.5, shape) * rng.choice([0, 1, 1, 5], shape),
            rng.exponential(2, shape) * rng.choice([0, 1, 1, 5], shape),
            rng.uniform(-0.5, 1.5, shape),
            rng.beta(0.6, 0.3, shape),
            rng.beta(0.3, 0.6, shape),
            rng.integers(1, 6, shape),
        ]
        quirky = kinds == KINDS.index("quirky")
        fixed = np.array(list(HABITS.values())).T[:, kinds]
        self.habits = np.where(quirky, quirks, fixed).astype(np.float32)
        self.habits[5][self.habits[5] == 0] = min((top_rank + 1) // 2, 4)
        favourites = rng.normal(0, 1, (top_rank, *shape)) * rng.choice([0, 0.5, 1.5], shape)
        self.favourites = (favourites * quirky).astype(np.float32)

    def card_chances(self, public: Public, hands: Floats) -> Floats:
        low, greed, copies = self.habits[:3]
        chance = exact_chances(shares(public.hidden - hands), public.rules.hands - 1)
        logits = self.favourites - low * public.rank + copies * np.log(np.maximum(hands, 1))
        logits += greed * np.log(chance * public.rank + 1e-6)
        return softmax(logits, hands > 0)

    def keep_chances(self, public: Public, hands: Floats, copies: int) -> Floats:
        low, high, limit = self.habits[3:]
        held = floats(np.arange(copies)[:, None, None, None] < hands)
        return np.where(public.rank <= limit, low, high) * held
