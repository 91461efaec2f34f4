"""The house bots' strength beside their fixed ratings: `python -m benchmarks.bot_ratings`.

Every mixed table of four is played. Each pair of seats is a result by points, a tie counting half,
and the ratings are those that make the results most likely on Elo's scale, with `normal` at 1500.
"""

import argparse
from collections import Counter
from itertools import combinations, combinations_with_replacement, permutations

from games.bots import LEVELS
from games.bots.strength import RATINGS
from games.duel.match import Duel, Seat
from games.duel.workers import cores, results
from games.engine import Rules


def expected(gap: float) -> float:
    return 1 / (1 + 10 ** (-gap / 400))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=640, help="for each of the twelve tables")
    parser.add_argument("--jobs", type=int, default=cores())
    options = parser.parse_args()
    met: Counter[tuple[str, str]] = Counter()
    halves: Counter[tuple[str, str]] = Counter()
    for table in combinations_with_replacement(LEVELS, 4):
        if len(set(table)) > 1:
            duel = Duel(Rules.standard(4), [Seat(level) for level in table], options.games, " ".join(table))
            for scores, _ in results(duel, options.jobs):
                for (one, mine), (other, theirs) in permutations(zip(table, scores, strict=True), 2):
                    met[one, other] += 1
                    halves[one, other] += (mine > theirs) + (mine >= theirs)

    fitted = dict.fromkeys(LEVELS, 0.0)
    for _ in range(1000):
        for one, other in permutations(LEVELS, 2):
            surprise = halves[one, other] / 2 - met[one, other] * expected(fitted[one] - fitted[other])
            fitted[one] += 50 * surprise / met.total()
    for other, one in combinations(LEVELS, 2):
        score, forecast = halves[one, other] / 2 / met[one, other], expected(fitted[one] - fitted[other])
        print(f"{one} against {other}: {score:.1%} of {met[one, other]:,} pairs, fitted {forecast:.1%}")
    for level in LEVELS:
        print(f"{level}: {1500 + fitted[level] - fitted['normal']:.0f} (shipped: {RATINGS[level]:.0f})")


if __name__ == "__main__":
    main()
