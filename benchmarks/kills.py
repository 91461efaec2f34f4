"""Kills parts of a real site with SIGKILL while games and tournaments run, then checks that nothing was lost.

    .venv/bin/python -m benchmarks.kills [--kills 100] [--seed 1]

The checks are tests/faults/audit.py's. A third of the outages last longer than the 5 s clock.
"""

import argparse
import random
import statistics
import sys
import tempfile
import time
from collections import defaultdict

from tqdm import tqdm

from tests.faults.storm import MOVE_SECONDS, VICTIMS, Storm, outage
from tests.sites import Site


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    victims = [VICTIMS[index % len(VICTIMS)] for index in range(arguments.kills)]
    plan = [(victim, MOVE_SECONDS + 2 if rng.random() < 1 / 3 else 0) for victim in victims]
    rng.shuffle(plan)
    healing = defaultdict(list)
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as folder, Site(folder) as site, Storm(site) as storm:
        try:
            for victim, seconds in tqdm(plan, unit="kill", disable=None):
                storm.keep_playing()
                time.sleep(rng.uniform(0.5, 2.5))
                healing[victim].append(outage(site, victim, seconds))
            games, moves, tournaments = storm.finish()
        except BaseException:
            print(site.log, file=sys.stderr)
            raise
    long = sum(1 for _, seconds in plan if seconds)
    print(f"{len(plan)} kills ({long} held down past the clock) in {time.monotonic() - started:.0f} s")
    print(f"{games} games and {tournaments} tournaments finished, and every record verifies")
    print(f"{moves} acknowledged moves, none lost; no time-out or forfeit; the ratings equal a rebuild")
    print(f"{'killed':<10}{'times':>6}  seconds to heal: median, worst")
    for victim in filter(healing.__contains__, VICTIMS):
        times = healing[victim]
        print(f"{victim:<10}{len(times):>6}{statistics.median(times):>25.1f}{max(times):>7.1f}")


if __name__ == "__main__":
    main()
