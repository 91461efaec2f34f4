"""The networks' inputs. Changing one means training new weights."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from games.bots.learned.arrays import TINY, Flags, Floats, Ints, below, floats, shares
from games.bots.learned.lookahead import Lookahead, leads, look_ahead, stakes
from games.bots.learned.public import Public, rough_chances

Feature = NDArray[np.floating | np.bool_] | float
_NAMED_RANKS = 5  # The low ranks decide most tricks, so every row is told about each of them.


class Features(NamedTuple):
    by_rank: list[Feature]  # Each broadcasts to (rank, seat, game).
    by_seat: list[Feature]  # Each broadcasts to (seat, game).

    def rows(self, wanted: Flags) -> tuple[Ints, Floats]:
        """The flat index of each wanted (rank, seat, game), and its column of inputs."""
        index = np.flatnonzero(wanted)
        split = len(self.by_rank)
        inputs = np.empty((split + len(self.by_seat), len(index)), np.float32)
        stack(self.by_rank, wanted.shape).take(index, 1, inputs[:split], "clip")
        stack(self.by_seat, wanted.shape[1:]).take(index % wanted[0].size, 1, inputs[split:], "clip")
        return index, inputs


def stack(features: Sequence[Feature], shape: tuple[int, ...]) -> Floats:
    stacked = np.empty((len(features), *shape), np.float32)
    for row, feature in enumerate(features):
        stacked[row] = feature
    return stacked.reshape(len(features), -1)


@cache
def opponents_of(hands: int) -> Ints:
    return (np.arange(hands)[:, None] + np.arange(1, hands)) % hands


def setting(public: Public) -> list[Feature]:
    """The rules and the stage of the game."""
    rules = public.rules
    return [
        4 / rules.hands - 1,
        rules.top_rank / 7 - 1,
        float(rules.open_discards),
        float(rules.max_keep == 0),
        3 / public.size - 1,
        public.tricks_left / rules.hands - 0.5,
        float(public.tricks_left == 1),
        3 / (public.tricks_to_end + 1),
    ]


def race(public: Public) -> list[Floats]:
    """Where each hand stands on points."""
    odds, _ = leads(public, public.tricks_to_end)
    top = public.rules.top_rank
    to_go = public.target - public.scores
    return [2 * shares(np.exp(np.maximum(odds, -25))), top / np.maximum(to_go + top / 2, top / 2)]


def habits(public: Public) -> list[Floats]:
    """Each hand's way of playing so far, shrunk towards nothing while there is little to go on."""
    seen = public.tricks + 3
    return [
        5 * public.lowness / seen,
        5 * public.greed / seen,
        3 * public.descents / seen,
        floats(public.descents == 0) * (1 - 3 / seen),
        8 * public.regrets / seen,
        3 * public.repeats / seen,
    ]


def reading(public: Public) -> Features:
    """For guessing the card that each hand plays next, from what everyone can see."""
    rank, top, held = public.rank, public.rules.top_rank, public.held
    fresh = floats(public.passed_over == 0) * held
    onward = floats(rank >= public.last_card) * held
    standing, gain, spoil = stakes(public)
    by_rank: list[Feature] = [
        *_rank(public),
        2 * public.hidden / public.rules.hands - 1,
        2 * public.worth - 1,
        below(held),
        below(onward),
        np.log(held / (public.hidden + 0.01) * public.rules.hands + 0.05),
        public.kept,
        public.discarded,
        public.played,
        rank == public.last_card,
        rank < public.last_card,
        3 * public.passed_over,
        (fresh * np.maximum(public.worth - public.worth[:, None], 0)).sum(1) * 3,
        _fondness(public),
        public.leads * (2 / (public.round + 1)),
        public.discards * (3 / (public.round + 1)),
        public.scores + rank >= public.target,
        np.tanh((public.scores + rank - public.scores.max(0)) * (2 / top)),
        public.hidden == 1,
        public.hidden == 2,
        below(public.hidden) * (2 / public.rules.hands) / rank - 1,
        np.tanh(below(floats(public.hidden == 1))),
        2 * gain / (gain.max(0) + TINY) - 1,
        np.tanh(((held * spoil).sum(1, keepdims=True) - held * spoil) * 3),
        np.log(standing + 0.01) / 2 + 1,
    ]
    by_seat: list[Feature] = [
        *setting(public),
        *race(public),
        *habits(public),
        float(public.trick_in_round == 0),
        3 / (public.tricks + 3),
        public.kept_count / 2,
        2 * (public.all_kept + 1) / (public.keepable + 2) - 1,
        (np.arange(public.rules.hands) >= public.rules.players)[:, None],
    ]
    return Features(by_rank, by_seat)


def counting(public: Public, seats: Ints, hands: Floats) -> Features:
    """For any choice by `seats`, which hold `hands`."""
    rules, rank = public.rules, public.rank
    others = opponents_of(rules.hands)[seats]
    opponents = rules.hands - 1
    unseen = public.hidden - hands
    odds = shares(unseen)
    points = rank * rough_chances(odds, opponents)
    fondness = _fondness(public)
    mine = np.minimum(hands, 1)
    by_rank: list[Feature] = [
        *_rank(public),
        hands - 1,
        below(hands) * (2 / public.size) - 1,
        2 * unseen / opponents - 1,
        unseen == 0,
        3 * odds,
        2 * below(odds) - 1,
        2 * points - 1,
        (public.stock - hands) * (3 / opponents) - 2,
        public.stock == hands,
        below(public.stock) * (2 / rules.hands) / rank - 1,
        (fondness.sum(1, keepdims=True) - fondness[:, seats]) / opponents,
        public.scores[seats] + rank >= public.target,
    ]
    standing, closeness = race(public)
    low = np.minimum(np.arange(_NAMED_RANKS), rules.top_rank - 1)
    by_seat: list[Feature] = [
        *setting(public),
        float(rules.dummy),
        standing[seats],
        standing[others].max(1),
        closeness[seats],
        closeness[others].max(1),
        mine.sum(0) * (2 / public.size) - 1,
        *((habit.sum(0) - habit[seats]) / opponents for habit in habits(public)[:5]),
        *(hands[low] - 0.5),
        *(unseen[low] * (2 / opponents) - 1),
    ]
    return Features(by_rank, by_seat)


def playing(public: Public, seats: Ints, hands: Floats, reads: Floats) -> Features:
    """For choosing a card. `reads` is what the reader network made of each hand."""
    by_rank, by_seat = counting(public, seats, hands)
    others = opponents_of(public.rules.hands)[seats]
    guesses = guess_plays(public, hands, others, reads)
    unseen = public.hidden - hands
    ahead = look_ahead(public, seats, others, guesses, unseen)
    scale = _scale(public, ahead)
    absent = floats(hands == 0) * 100
    points = ahead.chance * public.rank
    expected = guesses.sum(2)
    by_rank += [
        3 * ahead.chance - 1,
        2 * points - 1,
        np.tanh(points - (points - absent).max(0)) * 2 + 1,
        np.tanh(2 * scale * (ahead.value - (ahead.value - absent).max(0))) * 3 + 1,
        np.tanh(scale * ahead.value) * 3,
        np.tanh(scale * ahead.gain / 3) * 2 - 1,
        np.tanh(scale * ahead.harm) * 2 - 1,
        np.tanh(3 * scale * ahead.block) * 2,
        2 * expected - 1,
        2 * (1 - guesses).prod(2) - 1,
        below(expected) * (2 / others.shape[1]) - 1,
        4 * shares(reads[0] * public.hidden)[:, seats] - 1,
        public.held[:, seats] - 0.5,
        3 * ahead.undercut - 1,
        unseen == 1,
        2 * np.minimum(expected / (unseen + TINY), 1) - 1,
        np.maximum(ahead.value - (ahead.value - absent).max(0), -0.5) * 10,
        _lead_after(public, seats, others),
    ]
    by_seat += [
        (guesses * guesses).sum((0, 2)) * (4 / others.shape[1]) - 1,
        np.tanh((points - absent).max(0)) * 2 - 1,
    ]
    return Features(by_rank, by_seat)


def keeping(public: Public, seats: Ints, hands: Floats) -> Features:
    """For choosing what to keep: each card's worth in the next trick, against cards that nobody chose."""
    by_rank, by_seat = counting(public, seats, hands)
    others = opponents_of(public.rules.hands)[seats]
    unseen = np.maximum(public.stock - np.maximum(hands, 1), 0)
    dealt = shares(public.stock - hands)
    guesses = np.repeat(dealt[:, :, None], others.shape[1], 2)
    ahead = look_ahead(public, seats, others, guesses, unseen)
    scale = _scale(public, ahead)
    by_rank += [
        3 * ahead.chance - 1,
        np.tanh(scale * (ahead.value - (dealt * ahead.value).sum(0))) * 3,
        np.tanh(scale * ahead.gain / 3) * 2 - 1,
        np.tanh(scale * ahead.harm) * 2 - 1,
        np.tanh(3 * scale * ahead.block) * 2,
        _lead_after(public, seats, others),
    ]
    return Features(by_rank, by_seat)


def guess_plays(public: Public, hands: Floats, others: Ints, reads: Floats) -> Floats:
    """Each seat's odds on each opponent's card, shaped (rank, seat, opponent, game).

    The reader gives three weights a rank: for an onlooker who holds none, one or more of it.
    """
    unseen = public.hidden - hands
    cases = (hands == 0, hands == 1, hands > 1)
    weights = sum(
        read[:, others] * (unseen * case)[:, :, None] for read, case in zip(reads, cases, strict=True)
    )
    return shares(np.asarray(weights))


def _scale(public: Public, ahead: Lookahead) -> Floats:
    """What makes a change in winning chances about as large, early or late and ahead or behind."""
    spread = np.sqrt(np.maximum(ahead.standing * (1 - ahead.standing), 0)) + 0.05
    scale: Floats = np.float32(np.sqrt(public.tricks_to_end)) / spread
    return scale


def _lead_after(public: Public, seats: Ints, others: Ints) -> Floats:
    lead = public.scores[seats] + public.rank - public.scores[others].max(1)
    return np.tanh(lead * (2 / public.rules.top_rank))


def _rank(public: Public) -> list[Feature]:
    rank = public.rank
    return [3 * rank / public.rules.top_rank - 1.5, rank == 1, rank == 2, rank == 3]


def _fondness(public: Public) -> Floats:
    """How much more than uniform play each hand has played each rank."""
    fondness: Floats = 2 * np.log((public.plays + 1.5) / (public.likely_plays + 1.5 + TINY))
    return fondness
