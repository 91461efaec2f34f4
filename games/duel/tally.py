"""What a duel's games add up to."""

from collections.abc import Sequence
from math import sqrt

_Z = 1.959964


class Tally:
    def __init__(self, seats: int) -> None:
        self.games = 0
        self.wins = [0.0] * seats
        self.points = [0] * seats

    def add(self, scores: Sequence[int]) -> None:
        self.games += 1
        best = max(scores)
        for seat, score in enumerate(scores):
            self.points[seat] += score
            if score == best:
                self.wins[seat] += 1 / scores.count(best)

    def share(self, seat: int) -> float:
        return self.wins[seat] / self.games

    def interval(self, seat: int) -> tuple[float, float]:
        """Wilson's 95% interval. Split wins vary less than whole ones, so it errs on the wide side."""
        share, pull = self.share(seat), _Z**2 / self.games
        middle = (share + pull / 2) / (1 + pull)
        half = sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
        return max(middle - half, 0), min(middle + half, 1)
