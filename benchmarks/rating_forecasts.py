"""How well the rating forecasts, beside plain Elo and OpenSkill.

    python -m benchmarks.rating_forecasts RESULTS.csv...

The score is the log-loss of every untied pair's forecast, made before its game is rated; lower is better.
"Tuned" systems get the best constants for the first half of each file. Punk's are the same for every file.
"""

import argparse
import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import NormalDist, fmean
from typing import Any, Protocol

from openskill.models import PlackettLuce
from tqdm import tqdm

from ratings.formula import pair_score
from ratings.plain import Ladder
from ratings.sheets import read_sheet

Places = Mapping[str, int]


class System(Protocol):
    def forecast(self, player: str, opponent: str) -> float: ...
    def rate(self, places: Places) -> None: ...


class Elo:
    """Each pair is a game of textbook Elo, and a player moves by the mean of their pairs."""

    def __init__(self, k: float) -> None:
        self.k = k
        self.ratings: dict[str, float] = defaultdict(lambda: 1500.0)

    def forecast(self, player: str, opponent: str) -> float:
        return 1 / (1 + 10 ** ((self.ratings[opponent] - self.ratings[player]) / 400))

    def rate(self, places: Places) -> None:
        surprises = {
            a: fmean(pair_score(places[a], places[b]) - self.forecast(a, b) for b in places if b != a)
            for a in places
        }
        for player, surprise in surprises.items():
            self.ratings[player] += self.k * surprise


class OpenSkill:
    """`caution` widens the forecast. At 1 it is the library's own, which is too sure of itself here."""

    def __init__(self, caution: float = 1, **constants: Any) -> None:
        self.caution = caution
        self.model = PlackettLuce(**constants)
        self.ratings: dict[str, Any] = defaultdict(self.model.rating)

    def forecast(self, player: str, opponent: str) -> float:
        # What `predict_win` gives for two players, without its slow argument checks.
        a, b = self.ratings[player], self.ratings[opponent]
        spread = math.sqrt(2 * self.model.beta**2 + a.sigma**2 + b.sigma**2)
        return NormalDist(sigma=self.caution * spread).cdf(a.mu - b.mu)

    def rate(self, places: Places) -> None:
        teams = self.model.rate([[self.ratings[name]] for name in places], ranks=list(places.values()))
        self.ratings.update(zip(places, (team[0] for team in teams), strict=True))


def losses(system: System, games: Iterable[Places]) -> list[list[float]]:
    """For each game, the loss of each untied pair."""
    found = []
    for places in games:
        pairs = [(a, b) for a, b in itertools.permutations(places, 2) if places[a] < places[b]]
        found.append([-math.log(system.forecast(a, b)) for a, b in pairs])
        system.rate(places)
    return found


def mean_loss(by_game: Iterable[list[float]]) -> float:
    return fmean(itertools.chain.from_iterable(by_game))


def tune(name: str, candidates: Sequence[partial[Any]], games: Sequence[Places]) -> tuple[str, partial[Any]]:
    first_half = games[: len(games) // 2]
    trials = tqdm(candidates, desc=f"Tuning {name}", leave=False, disable=None)
    best = min(trials, key=lambda make: mean_loss(losses(make(), first_half)))
    return f"{name}, tuned ({', '.join(f'{key} {value:.3g}' for key, value in best.keywords.items())})", best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    for path in parser.parse_args().files:
        games = [game.places for game in read_sheet(path.read_bytes(), needs_dates=False).games]
        grid = itertools.product((0.5, 1, 1.5, 2.2, 3.2), (0, 0.02), (1, 2, 3, 4.5))
        systems: list[tuple[str, Callable[[], System]]] = [
            ("Elo, K = 32", partial(Elo, k=32)),
            ("OpenSkill Plackett-Luce, defaults", OpenSkill),
            tune("Elo", [partial(Elo, k=k) for k in (1, 2, 3, 4, 6, 8, 12, 16)], games),
            tune("OpenSkill", [partial(OpenSkill, sigma=s, tau=t, caution=c) for s, t, c in grid], games),
            ("Punk", Ladder),
        ]
        print(f"{f'{path.name}, {len(games):,} games':<54}{'All':>9}{'2nd half':>10}")
        print(f"{'A coin':<54}{math.log(2):>9.5f}{math.log(2):>10.5f}")
        for name, make in systems:
            by_game = losses(make(), games)
            print(f"{name:<54}{mean_loss(by_game):>9.5f}{mean_loss(by_game[len(games) // 2 :]):>10.5f}")
        print()


if __name__ == "__main__":
    main()
