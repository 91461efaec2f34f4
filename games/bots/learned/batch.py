"""The rules over a batch of games. A test holds this to the engine, move for move."""

from typing import Self

import numpy as np

from games.bots.learned.arrays import Flags, Floats, floats, shares, zeros
from games.bots.learned.public import Public
from games.engine import Rules


class Batch:
    """Games played in step. One that has ended plays on unseen, with its result fixed."""

    def __init__(self, public: Public, hands: Floats, rng: np.random.Generator) -> None:
        self.public, self.hands, self.rng = public, hands, rng
        self.rules = public.rules
        self.running: Flags = np.ones(public.games, bool)
        self.scores = public.scores[: self.rules.players].copy()

    @classmethod
    def start(cls, rules: Rules, games: int, rng: np.random.Generator) -> Self:
        batch = cls(Public(rules, games), zeros(rules.top_rank, rules.hands, games), rng)
        batch._deal()
        return batch

    @property
    def over(self) -> bool:
        return not self.running.any()

    @property
    def keeping(self) -> bool:
        return self.public.tricks_left == 0

    def play(self, cards: Floats) -> None:
        """Resolve a trick. `cards` marks one rank for each hand, the dummy's too."""
        self.hands -= cards
        self.public.trick(cards)
        np.copyto(self.scores, self.public.scores[: self.rules.players], where=self.running)
        reached = self.scores.max(0) >= self.public.target
        self.running = self.running & ~reached & (self.public.tricks_to_end > 0)
        if self.keeping and self.rules.max_keep == 0 and not self.over:
            self.keep(np.zeros_like(self.hands))

    def keep(self, kept: Floats) -> None:
        """Resolve a keep, and deal the next round."""
        kept = kept.copy()
        kept[:, self.rules.players :] = 0
        discards = self.hands - kept
        self.public.keep(discards, discards.sum(0))
        self.hands = kept
        self._deal()

    def wins(self) -> Floats:
        """Each player's share of first place, shaped (player, game)."""
        return shares(floats(self.scores == self.scores.max(0)))

    def _deal(self) -> None:
        top, hands, games = self.hands.shape
        pot = (self.public.stock[:, 0] - self.hands.sum(1)).T
        keys = self.rng.random((games, top, hands), np.float32)
        keys += np.arange(hands) >= pot[:, :, None]  # Cards outside the pot sort last.
        order = keys.reshape(games, -1).argsort(1) // hands
        filled = (top - self.public.round - self.hands.sum(0)).cumsum(0)
        taker = (np.arange(top * hands) >= filled[:, :, None]).sum(0)
        places = (order * (hands + 1) + taker) * games + np.arange(games)[:, None]
        dealt = np.bincount(places.ravel(), minlength=top * (hands + 1) * games)
        self.hands += dealt.reshape(top, hands + 1, games)[:, :hands]
        self.public.deal(self.public.stock - self.hands.sum(1, keepdims=True))
