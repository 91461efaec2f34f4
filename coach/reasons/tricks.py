"""What the other hands may put on the table, and how each card fares against that.

As in the coach's verdicts, the other hands are guessed from the view, and move as `strong` would.
"""

from typing import NamedTuple

import numpy as np

from coach.estimate.opponents import draw_moves, guess_deals, move_odds
from coach.reasons.counting import Count
from games.bots.learned.arrays import Flags, Floats, below, count, draw, floats, ranks
from games.bots.learned.batch import Batch
from games.bots.learned.public import Public
from games.engine import Cards

_HANDS = 640  # Guessed for one reason, so that its cost is much the same at any table size.
_DRAWS = 12  # Tricks from each guessed deal.


class Outlook(NamedTuple):
    """A card's chances in one trick."""

    card: int | None  # None is whatever a new deal brings.
    takes: float
    clashes: float
    undercut: float  # A lower card is unique.
    points: float
    wins: float  # The share of first place that it settles by taking the trick.
    rival_wins: float
    leader_takes: float


class Tricks:
    """Many guesses at one trick. `cards` is shaped (rank, hand, guess), with none for the seat itself."""

    def __init__(self, seen: Count, cards: Floats) -> None:
        self.seen, self.cards = seen, cards
        self._copies = cards.sum(1)

    def outlook(self, card: int) -> Outlook:
        return Outlook(card, *self._outcomes(card).mean(1).tolist())

    def outlook_of_any(self, held: Floats) -> Outlook:
        """The average over the cards that each guess's column of `held` counts."""
        sums = sum(self._outcomes(rank) @ copies for rank, copies in enumerate(held, 1))
        return Outlook(None, *(sums / held.sum()).tolist())

    def blocks(self, card: int, other: int) -> tuple[float, float]:
        """Where `card` stops a win that `other` allows: the shares in which it clashes with it, and takes."""
        stopped = self._rival_wins(other) & ~self._rival_wins(card)
        clashes, takes = (self._winning(each)[card - 1, stopped].sum() for each in (other, card))
        return float(clashes / max(stopped.sum(), 1)), float(takes / max(stopped.sum(), 1))

    def _outcomes(self, card: int) -> Floats:
        takes, leader = self._winning(card)[card - 1], self.seen.leader
        outcomes = [
            takes,
            self._copies[card - 1] > 0,
            (self._copies[: card - 1] == 1).any(0),
            takes * card,
            takes * self.seen.prize(card),
            self._rival_wins(card),
            np.zeros_like(takes) if leader is None else self._points(card)[leader] > 0,
        ]
        return np.array(outcomes, np.float32)

    def _winning(self, card: int) -> Floats:
        copies = self._copies.copy()
        copies[card - 1] += 1
        unique = floats(copies == 1)
        winning: Floats = unique * (below(unique) == 0)
        return winning

    def _points(self, card: int) -> Floats:
        points: Floats = (self.cards * self._winning(card)[:, None] * ranks(len(self.cards))).sum(0)
        return points

    def _rival_wins(self, card: int) -> Flags:
        seen = self.seen
        if seen.rival_needs is None:
            return np.zeros(self.cards.shape[2], bool)
        points = self._points(card)[seen.rivals]
        scores = points + np.array(seen.view["scores"])[seen.rivals, None]
        wins: Flags = np.any(scores >= seen.best_rival + seen.rival_needs, 0)
        return wins


class Guesses:
    """The other hands, dealt many times over. The same view always gets the same guesses."""

    def __init__(self, seen: Count) -> None:
        self._seen = seen
        self._rng = np.random.default_rng(seen.view["turn"])
        self._public = Public.from_views([seen.view])
        self._deals = _HANDS // seen.rules.hands
        own = np.repeat(self._counted(seen.hand), self._deals, 1)
        self._hands = guess_deals(self._public, np.full(self._deals, seen.seat), own, self._rng)
        self._odds = self._odds_in(self._batch())

    def this_trick(self) -> Tricks:
        return self._tricks(self._odds)

    def after_playing(self, card: int, saved: int) -> Tricks | None:
        """The next trick, with `saved` still in hand. None if there is none, or it seldom comes to one."""
        seen = self._seen
        if seen.last_trick or (seen.view["tricks_left"] == 1 and seen.rules.max_keep == 0):
            return None
        batch = self._batch()
        batch.play(self._moves(batch, self._odds, (card,)))
        if batch.running.mean() < 0.5:
            return None
        if batch.keeping:
            batch.keep(self._moves(batch, self._odds_in(batch), (saved,)))
        return self._tricks(self._odds_in(batch)[:, :, batch.running])

    def after_keeping(self, kept: Cards) -> tuple[Tricks, Outlook]:
        """The next round's first trick, and how a newly dealt card fares in it."""
        batch = self._batch()
        batch.keep(self._moves(batch, self._odds, kept))
        tricks = self._tricks(self._odds_in(batch))
        dealt = batch.hands[:, self._seen.seat] - self._counted(kept)
        return tricks, tricks.outlook_of_any(np.repeat(dealt, _DRAWS, 1))

    def _batch(self) -> Batch:
        return Batch(self._public.repeated(self._deals), self._hands.copy(), self._rng)

    def _counted(self, cards: Cards) -> Floats:
        return count([[cards]], self._seen.rules.top_rank)[:, 0]

    def _odds_in(self, batch: Batch) -> Floats:
        odds = move_odds(batch.public, batch.hands)
        for seat in self._seen.out:
            odds[..., seat, :] = 0 if batch.keeping else batch.hands[:, seat]
        return odds

    def _moves(self, batch: Batch, odds: Floats, own: Cards) -> Floats:
        moves = draw_moves(batch.public, odds, self._rng)
        moves[:, self._seen.seat] = self._counted(own)
        return moves

    def _tricks(self, odds: Floats) -> Tricks:
        cards = draw(np.repeat(odds, _DRAWS, 2), self._rng)
        cards[:, self._seen.seat] = 0
        return Tricks(self._seen, cards)
