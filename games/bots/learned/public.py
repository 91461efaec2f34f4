"""What everyone at the table knows: the cards, a guess at each hand, and each player's habits."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from games.bots.learned.arrays import TINY, Floats, below, count, floats, ranks, shares, zeros
from games.engine import Rules, View

_NEVER = 1000  # More points than any deck holds.


class Public:
    """The face-up side of a batch of games that are all at the same turn."""

    def __init__(self, rules: Rules, games: int) -> None:
        self.rules, self.games = rules, games
        top, hands = rules.top_rank, rules.hands
        self.rank = ranks(top)
        self.target = min(rules.target or _NEVER, _NEVER)
        self.round = self.size = self.tricks_left = self.trick_in_round = 0
        self.tricks_to_end = sum(min(hands, size - 1) for size in range(2, top + 1))
        self.scores = zeros(hands, games)
        self.stock = zeros(top, 1, games) + hands  # Cards still in the game.
        self.hidden = self.stock.copy()  # Those of them that are not face up.
        self.worth = zeros(top, 1, games)  # Expected points against uniform play; the best is 1.
        self.held = zeros(top, hands, games)  # Expected copies in each hand.
        # This round.
        self.kept = zeros(top, hands, games)  # Expected copies carried into it.
        self.kept_count = zeros(hands, games)
        self.discarded = zeros(top, hands, games)  # Just before it.
        self.played = zeros(top, hands, games)
        self.last_card = zeros(hands, games)
        self.passed_over = zeros(top, hands, games)  # How much better it looked than what was played.
        # The whole game.
        self.tricks = 0
        self.plays = zeros(top, hands, games)
        self.likely_plays = zeros(top, hands, games)  # What uniform play would have given.
        self.leads = zeros(top, hands, games)  # Cards that opened a round.
        self.discards = zeros(top, hands, games)
        self.lowness = zeros(hands, games)
        self.greed = zeros(hands, games)
        self.descents = zeros(hands, games)  # Proofs that a card played was not the lowest held.
        self.regrets = zeros(hands, games)  # The same for the card worth most.
        self.repeats = zeros(hands, games)
        self.all_kept = zeros(hands, games)
        self.keepable = 0

    @classmethod
    def from_views(cls, views: Sequence[View]) -> Self:
        """Games under the same rules and at the same turn, rebuilt from their histories."""
        public = cls(Rules.from_dict(views[0]["rules"]), len(views))
        top, hands = public.rules.top_rank, public.rules.hands
        for rounds in zip(*(view["history"] for view in views), strict=True):
            public.deal(count([[past["surplus"] or ()] for past in rounds], top))
            for tricks in zip(*(past["tricks"] for past in rounds), strict=True):
                public.trick(floats(public.rank == _by_hand([trick["cards"] for trick in tricks])))
            if rounds[0]["discard_counts"] is not None:
                discards = count([past["discards"] or [()] * hands for past in rounds], top)
                public.keep(discards, _by_hand([past["discard_counts"] for past in rounds]))
        return public

    def repeated(self, games: int) -> Self:
        """A batch in which every game is this one."""
        batch = type(self)(self.rules, games)
        for name, value in vars(self).items():
            if name not in ("games", "rank"):
                copy = np.repeat(value, games, -1) if isinstance(value, np.ndarray) else value
                setattr(batch, name, copy)
        return batch

    def deal(self, surplus: Floats) -> None:
        self.size = self.rules.top_rank - self.round
        self.round += 1
        self.tricks_left, self.trick_in_round = min(self.rules.hands, self.size - 1), 0
        self.hidden = self.stock - surplus if self.rules.open_discards else self.stock.copy()
        dealt = np.maximum(self.hidden - self.kept.sum(1, keepdims=True), 0) + TINY
        self.held = self.kept + shares(dealt) * (self.size - self.kept_count)
        for this_round in (self.played, self.last_card, self.passed_over):
            this_round.fill(0)
        self._recount()

    def trick(self, cards: Floats) -> None:
        """Turn over `cards`, which marks one rank for each hand."""
        copies = cards.sum(1, keepdims=True)
        winning = _lowest(floats(copies == 1))
        points = (cards * (winning * self.rank)).sum(0)
        self.scores[: self.rules.players] += points[: self.rules.players]
        self.stock -= winning + (1 - winning.sum(0)) * _lowest(floats(copies > 0))
        self._note_habits(cards)
        self.hidden -= copies
        self.size -= 1
        self.tricks_left -= 1
        self.tricks_to_end -= 1
        self.trick_in_round += 1
        self.held = _balance(self.held * (1 - 0.4 * cards), self.hidden, self.size)
        self._recount()

    def keep(self, discards: Floats, counts: Floats) -> None:
        """End the round. `counts` is how many cards each hand gave up, face up or not."""
        if self.rules.open_discards:
            self.discarded = discards
            self.discards += discards
            self.hidden -= discards.sum(1, keepdims=True)
            self.descents += (discards * (self.rank < self.last_card)).sum(0)
            self.regrets += (discards * self.passed_over).sum(0)
        self.kept_count = self.size - counts
        self.all_kept += self.kept_count
        self.keepable += self.size
        likely = (self.held + 0.01) / (1 + 2 * self.discarded)
        self.kept = _balance(likely, self.hidden, self.kept_count, passes=3)

    def _note_habits(self, cards: Floats) -> None:
        card = (cards * self.rank).sum(0)
        worth = (cards * self.worth).sum(0)
        uniform = shares(self.held)
        self.lowness += 0.5 - (cards * (below(uniform) + uniform / 2)).sum(0)
        self.greed += worth - (uniform * self.worth).sum(0)
        self.descents += card < self.last_card
        self.repeats += card == self.last_card
        self.regrets += (cards * self.passed_over).sum(0)
        np.maximum(self.passed_over, self.worth - worth, out=self.passed_over)
        self.last_card = card
        self.played += cards
        self.plays += cards
        self.likely_plays += uniform
        if self.trick_in_round == 0:
            self.leads += cards
        self.tricks += 1

    def _recount(self) -> None:
        points = self.rank * rough_chances(shares(self.hidden), self.rules.hands - 1)
        points *= self.hidden > 0
        self.worth = points / (points.max(0) + 1e-30)


def rough_chances(odds: Floats, opponents: int) -> Floats:
    """Each rank's chance to take a trick, treating the ranks as independent."""
    others_miss = np.maximum(1 - odds, 1e-3) ** (opponents - 1)
    not_unique = np.maximum(1 - opponents * odds * others_miss, TINY)
    chances: Floats = others_miss * (1 - odds) * np.exp(below(np.log(not_unique)))
    return chances


def _by_hand(games: list[Sequence[int]]) -> Floats:
    return np.array(games, np.float32).T.copy()


def _lowest(marked: Floats) -> Floats:
    return marked * (below(marked) == 0)


def _balance(held: Floats, cards: Floats, sizes: Floats | int, passes: int = 1) -> Floats:
    """Scale a guess until each rank adds up to `cards` and each hand to its size."""
    for _ in range(passes):
        held = held + TINY
        held *= cards / held.sum(1, keepdims=True)
        held *= sizes / (held.sum(0) + TINY)
    return held
