"""Who takes a trick, given what the opponents are expected to play."""

from math import comb

import numpy as np

from games.bots.learned.arrays import TINY, Floats, above, below

_SUREST = 0.97  # No one copy is taken to be surer than this to be played.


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


def counted_chances(expected: Floats, unseen: Floats, opponents: int) -> tuple[Floats, Floats]:
    """Each rank's chance to take the trick for a seat, and to be the opponents' lowest unique card.

    They play `expected` copies of each rank, out of the `unseen`. A copy can be played only once, so
    the last ace never clashes among them, however likely each of them is to have it.
    """
    weight = _weights(expected, unseen)
    # copies[j]: the weight of playing j copies of a rank. The lists below go by cards played, too.
    copies = [np.ones_like(weight)]
    for j in range(opponents):
        more = copies[-1] * weight * (np.maximum(unseen - j, 0) / (j + 1))
        copies.append(more * (more > 1e-9))  # Subnormal floats are very slow.
    higher, clashing = [copies[0]], [copies[0], np.zeros_like(weight)]
    for n in range(1, opponents + 1):
        from_here = _product(copies, higher, n, 1)
        higher.append(above(from_here))
        if n > 1:
            clashing.append(below(_product(copies, clashing, n, 2)))
    total = from_here.sum(0) + 1e-20
    mine, theirs = (_product(clashing, higher, n, 0) / total for n in (opponents, opponents - 1))
    return mine, theirs * copies[1]


def _weights(expected: Floats, unseen: Floats) -> Floats:
    """A weight for each copy, such that a draw by the product of weights gives about `expected`.

    This is Bondesson, Traat and Lundqvist's approximation for conditional Poisson sampling.
    """
    played = np.minimum(expected / (unseen + TINY), _SUREST)
    spread = np.maximum((unseen * played * (1 - played)).sum(0), 0.7)
    weights: Floats = (played / (1 - played) * np.exp(-played / spread)) + 1e-3
    return weights


def _product(first: list[Floats], second: list[Floats], cards: int, least: int) -> Floats:
    """The weight of `cards` in all, with at least `least` of them from `first`."""
    total = first[least] * second[cards - least]
    for taken in range(least + 1, cards + 1):
        total += first[taken] * second[cards - taken]
    return total


def _powers(values: Floats, highest: int) -> list[Floats]:
    values = values * (values > 1e-4)  # Subnormal floats are very slow.
    powers = [np.ones_like(values), values]
    while len(powers) <= highest:
        powers.append(powers[-1] * values)
    return powers
