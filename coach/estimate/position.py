"""Many positions at one moment of a game, with every hand known or guessed."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from games.bots.learned.arrays import Flags, Floats, Ints, below, count, floats, ranks
from games.engine import Game, Rules

_NEVER = 1000  # More points than any deck holds.


@dataclass(frozen=True, slots=True)
class Positions:
    """Cards are counted by rank, and the last axis is the position. The dummy is the last hand."""

    rules: Rules
    round: int
    tricks_left: int
    hands: Floats  # (rank, hand, position)
    scores: Floats  # (player, position)
    stock: Floats  # (rank, 1, position): the cards still in the game
    dealing: bool = False  # The hands hold only what was kept for this round.

    @classmethod
    def of(cls, game: Game) -> Self:
        top = game.rules.top_rank
        hands = count([game.hands], top)
        stock = hands.sum(1, keepdims=True) + count([[game.pot]], top)
        scores = np.array(game.scores, np.float32)[:, None]
        return cls(game.rules, game.round, game.tricks_left, hands, scores, stock)

    def __len__(self) -> int:
        return self.scores.shape[1]

    @property
    def target(self) -> int:
        return min(self.rules.target or _NEVER, _NEVER)

    @property
    def hand_size(self) -> int:
        return self.rules.hand_size(self.round) - self.rules.tricks(self.round) + self.tricks_left

    @property
    def tricks_to_end(self) -> int:
        later = range(self.round + 1, self.rules.top_rank)
        return self.tricks_left + sum(map(self.rules.tricks, later))

    @property
    def over(self) -> Flags:
        over: Flags = (self.scores.max(0) >= self.target) | (self.tricks_to_end == 0)
        return over

    def take(self, which: Ints) -> Self:
        hands, scores, stock = (values.take(which, -1) for values in (self.hands, self.scores, self.stock))
        return replace(self, hands=hands, scores=scores, stock=stock)

    def after(self, moves: Floats) -> Self:
        """Where a turn leads, short of the next deal. `moves` counts the cards played or kept."""
        return self._after_trick(moves) if self.tricks_left else self._after_keep(moves)

    def _after_trick(self, cards: Floats) -> Self:
        copies = cards.sum(1, keepdims=True)
        winning = _lowest(copies == 1)
        removed = winning + (1 - winning.sum(0)) * _lowest(copies > 0)
        points = (cards[:, : self.rules.players] * (winning * ranks(self.rules.top_rank))).sum(0)
        after = replace(
            self,
            tricks_left=self.tricks_left - 1,
            hands=self.hands - cards,
            scores=self.scores + points,
            stock=self.stock - removed,
        )
        skips_keep = self.rules.max_keep == 0 and after.tricks_left == 0 and after.tricks_to_end > 0
        return after._after_keep(np.zeros_like(cards)) if skips_keep else after

    def _after_keep(self, kept: Floats) -> Self:
        round = self.round + 1
        return replace(self, round=round, tricks_left=self.rules.tricks(round), hands=kept, dealing=True)


def _lowest(marked: Flags) -> Floats:
    return floats(marked & (below(floats(marked)) == 0))
