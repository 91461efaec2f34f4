"""How surely the games show something.

Evidence here is an e-value: the fortune of a gambler who starts with 1 and bets, turn by turn, that the
player is not `strong`. If the player is, the bets are fair, and the chance that the fortune *ever* reaches
`n` is at most 1 / `n` (Ville's inequality). So one may look after every game. Looking for `k` things at once
takes `k` times the evidence.
"""

from collections.abc import Iterable, Sequence
from math import exp, expm1, hypot, sqrt
from typing import NamedTuple

# The size of a habit isn't known beforehand, so the fortune is split over bets of several sizes.
_BETS_ON_COUNTS = (0.125, 0.25, 0.5, 1.0, 2.0)
_BETS_ON_COSTS = (2.5, 5.0, 10.0, 20.0, 40.0)
_NORMAL_95 = 1.96


class Tally(NamedTuple):
    """Something that a player could do or not, added up over the turns in which both were possible."""

    turns: int = 0
    did: int = 0
    strong: float = 0  # How often `strong` would have, on average.
    variance: float = 0  # Of `strong`'s count.
    cost: float = 0  # The chance of winning lost by doing it, less what `strong` loses that way.
    squares: float = 0  # Of each turn's cost.

    @classmethod
    def total(cls, tallies: Iterable[Sequence[float]]) -> "Tally":
        return cls(*map(sum, zip(*tallies, strict=True)))

    def more_often(self) -> float:
        return _count_evidence(self.did - self.strong, self.variance)

    def less_often(self) -> float:
        return _count_evidence(self.strong - self.did, self.variance)

    def costly(self) -> float:
        """Evidence that the cost is above 0. It is exact for symmetric costs, and these are not quite."""
        return _fortune([bet * self.cost - bet**2 * self.squares / 2 for bet in _BETS_ON_COSTS])


class Figure(NamedTuple):
    value: float
    margin: float  # The truth lies within it 19 times in 20.


def rate(amounts: Sequence[float], sizes: Sequence[float]) -> Figure:
    """The amount for each unit of size, over three or more games.

    The margin comes from how the games differ, so it covers the sampling and turns that depend on each other.
    """
    games, value = len(amounts), sum(amounts) / sum(sizes)
    spread = hypot(*(amount - value * size for amount, size in zip(amounts, sizes, strict=True)))
    return Figure(value, _student_95(games - 1) * spread * sqrt(games / (games - 1)) / sum(sizes))


def _count_evidence(excess: float, variance: float) -> float:
    """Freedman's bound, for steps of at most 1."""
    return _fortune([bet * excess - (expm1(bet) - bet) * variance for bet in _BETS_ON_COUNTS])


def _fortune(logs: list[float]) -> float:
    return sum(exp(min(log, 100)) for log in logs) / len(logs)


def _student_95(freedom: int) -> float:
    """Student's t by its Cornish-Fisher series: within 0.3% from four degrees of freedom on."""
    return _NORMAL_95 + 2.3723 / freedom + 2.8225 / freedom**2 + 2.5558 / freedom**3
