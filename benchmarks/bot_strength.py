"""The house bots' win shares on the real engine: `python -m benchmarks.bot_strength [PART…]`.

Each row is one seat against copies of another. It exits with 1 if a row misses its aim.
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from games.duel.match import Seat
from games.duel.workers import cores
from games.engine import Rules
from training import yardsticks
from training.yardsticks import WEIGHTS, against, scripted, trained

EASY, NORMAL, STRONG = Seat("easy"), Seat("normal"), Seat("strong")
SCRIPTED = [scripted(choose) for choose in (yardsticks.random, yardsticks.lowest, yardsticks.greedy)]
FOUR = Rules.standard(4)
VARIANTS = {
    "short": replace(FOUR, top_rank=5, target=12),
    "no target": replace(FOUR, target=None),
    "no keeping": replace(FOUR, max_keep=0),
    "face down": replace(FOUR, open_discards=False),
}


class Row(NamedTuple):
    seat: Seat
    field: Seat
    games: int
    rules: Rules = FOUR
    variant: str = "standard"
    least: float = 0
    most: float = 1
    above_fair: bool = False  # The whole interval has to be.


def aims() -> Iterator[Row]:
    for field, least in zip(SCRIPTED, (0.42, 0.45, 0.45), strict=True):
        yield Row(STRONG, field, 10_000, least=least)
    yield Row(STRONG, trained(WEIGHTS / "reference.npz"), 10_000, least=0.28)


def young() -> Iterator[Row]:
    yield Row(STRONG, trained(WEIGHTS / "young.npz"), 10_000, least=0.28)
    for field in SCRIPTED:
        yield Row(trained(WEIGHTS / "young.npz"), field, 2000)


def exploiter() -> Iterator[Row]:
    yield Row(trained(WEIGHTS / "exploiter.npz"), STRONG, 20_000, most=0.27)


def reference() -> Iterator[Row]:
    for field in SCRIPTED:
        yield Row(trained(WEIGHTS / "reference.npz"), field, 2000)


def ladder(seat: Seat, field: Seat) -> Iterator[Row]:
    for players in range(2, 11):
        yield Row(seat, field, 1000 if players <= 6 else 500, Rules.standard(players), above_fair=True)
    for name, rules in VARIANTS.items():
        yield Row(seat, field, 1000, rules, name, above_fair=True)


PARTS: dict[str, Callable[[], Iterator[Row]]] = {
    "aims": aims,
    "exploiter": exploiter,
    "reference": reference,
    "young": young,
    "strong": partial(ladder, STRONG, NORMAL),
    "normal": partial(ladder, NORMAL, EASY),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=[*PARTS, "all"], default="all")
    parser.add_argument("--seed", default="benchmark")
    parser.add_argument("--jobs", type=int, default=cores())
    options = parser.parse_args()
    all_met = True
    for part in PARTS if "all" in options.parts else options.parts:
        for row in PARTS[part]():
            tally = against(row.seat, row.field, row.rules, row.games, options.seed, options.jobs)
            share, (low, high), players = tally.share(0), tally.interval(0), row.rules.players
            met = row.least <= share <= row.most and (low > 1 / players or not row.above_fair)
            all_met &= met
            who = f"{row.seat.name:>9} against {players - 1} {row.field.name:9} {row.variant:10}"
            wins = f"{share:5.1%} ({low:.1%} to {high:.1%}), fair {1 / players:.1%}"
            print(f"{who} {row.games:6,} games  {wins}{'' if met else '  MISSED'}", flush=True)
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
