"""How well and how quickly the tournament formats seat a field: python -m benchmarks.seating [--seeds N]

Swiss events are played out with random results. Times are CPU time.
It exits with 1 if a promised figure is missed.
"""

import argparse
import random
import time
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from statistics import mean

from tournaments.formats import Entrant, Seating, Sizes, draw_league, seat_swiss
from tournaments.scoring import GameResult, SeatResult, standings

ANY_SIZE = frozenset(range(2, 11))

# Players, rounds and table size.
SWISS_WITHOUT_REPEATS = [(64, 7, 4), (61, 6, 4), (32, 4, 4)]
LEAGUE_WITHOUT_REPEATS = [(16, 5, 4), (32, 7, 4), (25, 6, 5)]
OTHER_LEAGUES = [
    (15, 7, 3),
    (24, 7, 4),
    (30, 7, 4),
    (32, 9, 4),
    (12, 4, 4),
    (14, 5, 4),
    (36, 4, 6),
    (1000, 10, 4),
]
LARGE_SWISS = (2000, 9, 4)
LARGE_SWISS_SECONDS = 2


def repeats(seatings: Sequence[Seating]) -> int:
    met = Counter(pair for seating in seatings for pair in combinations(sorted(seating.entries), 2))
    return met.total() - len(met)


def small_table_gap(seatings: Sequence[Seating], size: int) -> int:
    """The most sittings at tables of another size, less the fewest."""
    sittings: Counter[int] = Counter()
    for seating in seatings:
        sittings.update(dict.fromkeys(seating.entries, int(seating.size != size)))
    return max(sittings.values()) - min(sittings.values())


def random_game(seating: Seating, round_: int, rng: random.Random) -> GameResult:
    scores = {entry: rng.randrange(25) for entry in seating.entries}
    seats = (
        SeatResult(entry, 1 + sum(s > own for s in scores.values()), own) for entry, own in scores.items()
    )
    return GameResult(round_, tuple(seats))


def swiss(players: int, rounds: int, size: int, seeds: int) -> tuple[int, float]:
    """Prints a line, and gives the repeats in all and the slowest round's seconds."""
    repeated = gap = 0
    seconds, spans = [], []
    for seed in range(seeds):
        rng = random.Random(seed)
        history: list[Seating] = []
        games: list[GameResult] = []
        for round_ in range(1, rounds + 1):
            position = {line.entry: index for index, line in enumerate(standings(range(players), games))}
            started = time.process_time()
            seatings = seat_swiss([Entrant(entry) for entry in position], history, Sizes(size, ANY_SIZE), rng)
            seconds.append(time.process_time() - started)
            if history:
                tables = ([position[entry] for entry in seating.entries] for seating in seatings)
                spans += [max(table) - min(table) for table in tables]
            history += seatings
            games += [random_game(seating, round_, rng) for seating in seatings]
        repeated, gap = repeated + repeats(history), max(gap, small_table_gap(history, size))
    print(
        f"swiss  {players:4} x {rounds:2} at {size}, {seeds} events: {repeated} repeats, "
        f"small-table gap {gap}, a table spans {mean(spans):.1f} places, slowest round {max(seconds):.2f} s"
    )
    return repeated, max(seconds)


def league(players: int, rounds: int, size: int, seeds: int) -> int:
    """Prints a line, and gives the most repeats in one draw."""
    field = [Entrant(entry) for entry in range(players)]
    repeated, gaps, seconds = [], [], []
    for seed in range(seeds):
        started = time.process_time()
        schedule = draw_league(field, rounds, [], Sizes(size, ANY_SIZE), random.Random(seed))
        seconds.append(time.process_time() - started)
        seatings = [seating for tables in schedule for seating in tables]
        repeated.append(repeats(seatings))
        gaps.append(small_table_gap(seatings, size))
    print(
        f"league {players:4} x {rounds:2} at {size}, {seeds} draws: "
        f"{min(repeated)} to {max(repeated)} repeats, small-table gap {max(gaps)}, "
        f"slowest draw {max(seconds):.2f} s"
    )
    return max(repeated)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--seeds", type=int, default=300, help="events for each case that must have no repeats"
    )
    seeds = parser.parse_args().seeds
    missed = sum(swiss(*case, seeds)[0] for case in SWISS_WITHOUT_REPEATS)
    missed += swiss(*LARGE_SWISS, 1)[1] >= LARGE_SWISS_SECONDS
    missed += sum(league(*case, seeds) for case in LEAGUE_WITHOUT_REPEATS)
    for case in OTHER_LEAGUES:
        league(*case, 3)
    return int(missed > 0)


if __name__ == "__main__":
    raise SystemExit(main())
