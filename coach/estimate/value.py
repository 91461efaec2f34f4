"""Each player's chance of winning from a position, if everyone plays like `strong` from there.

One network scores the cards in a hand, and another adds the state of the race.
training/coach_value.py fits them.
"""

from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from coach.estimate.position import Positions
from games.bots.learned.arrays import Floats, below, floats, ranks, shares, softmax
from games.bots.learned.network import Network, load_networks

WEIGHTS = Path(__file__).with_name("value.npz")
CARD_FEATURES, SEAT_FEATURES = 16, 20

_CHUNK = 8000  # Cards scored at a time; more would no longer fit in the processor's cache.


class Run(NamedTuple):
    """The networks' work on some positions, with what training needs to go back through it."""

    logits: Floats  # (player, position)
    held: Floats
    cards: list[Floats]
    seats: list[Floats]


@cache
def _shipped() -> Mapping[str, Network]:
    return load_networks(WEIGHTS)


def win_chances(
    positions: Positions, out: Collection[int] = (), networks: Mapping[str, Network] | None = None
) -> Floats:
    """Shares of first place, shaped (player, position), and exact where the game is over.

    The seats that are `out` have forfeited, and can't win.
    """
    rules = positions.rules
    playing = np.array([seat not in out for seat in range(rules.players)])[:, None]
    scores = np.where(playing, positions.scores, -1)
    chances = shares(floats((scores == scores.max(0)) & playing))
    running = np.flatnonzero(~positions.over)
    step = _CHUNK // (rules.top_rank * rules.players)
    for start in range(0, len(running), step):
        part = running[start : start + step]
        chances[:, part] = softmax(run(networks or _shipped(), positions.take(part)).logits, playing)
    return chances


def run(networks: Mapping[str, Network], positions: Positions) -> Run:
    race = _Race(positions)
    held, features = _card_features(positions, race)
    cards = networks["cards"].trace(_stack(features, held.shape))
    scored = np.maximum(cards[-1], np.zeros(held.size, np.float32)).reshape(-1, *held.shape)
    hands = np.einsum("frsp,rsp->fsp", scored, held).reshape(len(scored), -1)
    standing = _stack(_seat_features(positions, race), race.odds.shape)
    seats = networks["seats"].trace(np.concatenate([hands, standing]))
    return Run(race.odds + seats[-1].reshape(race.odds.shape), held, cards, seats)


class _Race:
    """A first guess from the scores alone, which the networks correct."""

    def __init__(self, positions: Positions) -> None:
        rules, scores = positions.rules, positions.scores
        second, self.best = np.sort(scores, 0)[-2:]
        self.lead = scores - np.where(scores == self.best, second, self.best)
        to_target = np.maximum(positions.target - self.best, 0) * (2 / rules.top_rank) + 0.3
        self.to_come = np.minimum(to_target, positions.tricks_to_end / rules.hands)
        self.point = 1 / (0.25 + 0.35 * rules.top_rank * np.sqrt(self.to_come))  # In log-odds.
        self.odds = (scores - self.best) * self.point


_Feature = np.ndarray | float


def _card_features(positions: Positions, race: _Race) -> tuple[Floats, list[_Feature]]:
    rules, hands, stock = positions.rules, positions.hands, positions.stock
    top, size, rank = rules.top_rank, positions.hand_size, ranks(rules.top_rank)
    if positions.dealing:
        hands = hands + shares(stock - hands.sum(1, keepdims=True)) * (size - hands.sum(0))
    own = hands[:, : rules.players]
    others = hands.sum(1, keepdims=True) - own
    chance = _trick_chances(others / (size * (rules.hands - 1)), rules.hands - 1)
    later = _trick_chances(shares(stock), rules.hands - 1)
    gain = np.minimum(rank * race.point, 3)
    return np.minimum(own, 1), [
        np.minimum(own, 3) - 1,
        rank / top,
        np.minimum(others / size, 2),
        others < 0.5,
        stock == positions.hands[:, : rules.players],
        3 * chance,
        3 * chance * gain,
        3 * later * gain,
        positions.scores + rank >= positions.target,
        np.tanh((race.lead + rank) * race.point),
        np.exp(below(stock) * (-0.5 / rules.hands)),
        np.minimum(below(own) / max(positions.tricks_left, 1), 2),
        positions.tricks_left / size,
        float(positions.tricks_left == 0),
        float(positions.dealing),
        1 / (0.5 + race.to_come),
    ]


def _seat_features(positions: Positions, race: _Race) -> list[_Feature]:
    rules = positions.rules
    top, size = rules.top_rank, positions.hand_size
    return [
        np.maximum(race.odds, -6) / 2,
        np.tanh(race.lead * race.point / 2),
        race.lead == 0,
        2 * shares(np.exp(np.maximum(race.odds, -25))),
        top / (np.maximum(positions.target - positions.scores, 0) + top / 2),
        top / (np.maximum(positions.target - race.best, 0) + top / 2),
        np.maximum(race.lead / (top * max(positions.tricks_to_end, 1)), -1.5),
        1 / (0.5 + race.to_come),
        np.minimum(race.point * top, 6) / 3,
        (shares(positions.stock) * ranks(top)).sum(0) * (4 / top) - 2,
        positions.hands[:, : rules.players].sum(0) / size,
        2 / (1 + positions.tricks_to_end),
        positions.tricks_left / size,
        float(positions.tricks_left == 0),
        float(positions.dealing),
        size / 6,
        4 / rules.hands - 1,
        top / 7 - 1,
        float(rules.dummy),
        0.0 if rules.max_keep is None else 1 / (1 + rules.max_keep),
    ]


def _trick_chances(odds: Floats, opponents: int) -> Floats:
    """Each rank's chance to take a trick against cards drawn by `odds`, treating the ranks as independent."""
    miss = np.maximum(1 - odds, 1e-3)
    others_miss = np.exp(np.log(miss) * (opponents - 1))
    not_unique = np.maximum(1 - opponents * odds * others_miss, 1e-4)
    chances: Floats = others_miss * miss * np.exp(below(np.log(not_unique)))
    return chances


def _stack(features: list[_Feature], shape: tuple[int, ...]) -> Floats:
    stacked = np.empty((len(features), *shape), np.float32)
    for row, feature in zip(stacked, features, strict=True):
        row[...] = feature
    return stacked.reshape(len(features), -1)
