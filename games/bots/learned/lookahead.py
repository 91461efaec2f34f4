"""A search one trick deep: what each card does to a seat's chance of winning the game."""

from math import comb
from typing import NamedTuple

import numpy as np

from games.bots.learned.arrays import TINY, Floats, Ints, above, below, shares
from games.bots.learned.public import Public

_DUMMY = -1e4  # Its log-odds: it never wins.


class Lookahead(NamedTuple):
    """Each is shaped (rank, seat, game), but for `standing`, which has no rank."""

    chance: Floats  # That the card takes the trick.
    gain: Floats  # In winning chances, if it does.
    harm: Floats  # In winning chances, if an opponent takes the trick with this rank.
    block: Floats  # The harm that the card prevents by matching an opponent's.
    value: Floats  # The expected change in winning chances from playing the card.
    standing: Floats  # Winning chances if nobody scores.


def leads(public: Public, tricks: int) -> tuple[Floats, Floats]:
    """Scores as log-odds of winning with `tricks` to come, and the log-odds of one point."""
    rules = public.rules
    best = public.scores.max(0)
    to_target = np.maximum(public.target - best, 0) * 2 / rules.top_rank + 0.3
    to_come = np.minimum(to_target, tricks / rules.hands)
    point = 1 / (0.25 + 0.35 * rules.top_rank * np.sqrt(to_come))
    odds = (public.scores - best) * point
    odds[rules.players :] = _DUMMY
    return odds, point


def stakes(public: Public) -> tuple[Floats, Floats, Floats]:
    """By points alone: each hand's winning chances if nobody takes this trick, what it gains by
    taking it with each rank, and the fraction of their chances that the others then lose."""
    odds, point = leads(public, public.tricks_to_end - 1)
    now = np.exp(np.maximum(odds, -25))
    won = np.exp(np.clip(odds + public.rank * point, -25, 25))
    won += (public.scores + public.rank >= public.target) * (odds > _DUMMY) * np.float32(1e12)
    total = now.sum(0)
    total_after = total - now + won
    return now / total, won / total_after - now / total, 1 - total / total_after


def exact_chances(odds: Floats, opponents: int) -> Floats:
    """Each rank's chance to take a trick when all opponents draw from `odds`."""
    higher, lower = _powers(above(odds), opponents), _powers(odds, opponents)
    chances = higher[opponents]
    # ways[n]: the chance that n given opponents play lower, with no unique card among them.
    ways: dict[int, Floats] = {}
    for n in range(2, opponents + 1):
        here = lower[n]
        for k in range(2, n - 1):
            here = here + comb(n, k) * ways[n - k] * lower[k]
        ways[n] = below(here)
        chances = chances + comb(opponents, n) * ways[n] * higher[opponents - n]
    return chances


def look_ahead(public: Public, seats: Ints, others: Ints, guesses: Floats) -> Lookahead:
    """`guesses` is shaped (rank, seat, opponent, game): how each seat expects the others to play."""
    opponents = others.shape[1]
    standing, gain, spoil = stakes(public)
    standing, gain = standing[seats], gain[:, seats]
    expected = guesses.sum(2)
    spoiled = (guesses * spoil[:, others]).sum(2)
    harm = standing * spoiled / (expected + TINY)

    mean = shares(expected)
    chance = exact_chances(mean, opponents)
    theirs = expected * exact_chances(mean, opponents - 1)
    block = theirs * harm
    # What is left is a card that is matched: a higher one wins, or the trick is neutral.
    matched = np.maximum(1 - chance - below(theirs), 0)
    later = above(block) / (above(theirs) + 0.25 * (1 - theirs.sum(0)) + 1e-3)
    value = chance * gain - below(block) - matched * later
    return Lookahead(chance, gain, harm, block, value, standing)


def _powers(values: Floats, highest: int) -> list[Floats]:
    values = values * (values > 1e-4)  # Subnormal floats are very slow.
    powers = [np.ones_like(values), values]
    while len(powers) <= highest:
        powers.append(powers[-1] * values)
    return powers
