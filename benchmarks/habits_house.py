"""Measures the house bots' quality of play for the page of habits, and writes coach/habits/house.json.

python -m benchmarks.habits_house [--scale X]

Run it after any change to a house bot or to the coach's judge. Sites then study their players' games again.
"""

import argparse
import json
import os
import time
from random import Random
from statistics import fmean

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from benchmarks.habits_players import records
from coach.habits.decisions import Played, played_by
from coach.habits.evidence import rate
from coach.habits.house import FIGURES
from games.bots import LEVELS, choose
from games.engine import Rules

# Games at each table size, for each of three seatings. A missing size takes the nearest one's figures.
GAMES = {2: 24, 3: 18, 4: 26, 5: 7, 6: 4, 8: 2, 10: 1}
# Fewer than for a player: the mean is the same, and more games buy more than more deals.
DEALS, DRAWS = 8, 20


def play_in(played: Played, level: str, rng: Random) -> float:
    """A simple bot can be asked again, and the mean over its cards is far steadier than the one it played."""
    total = 0.0
    for each in played.decisions:
        again = level != "strong" and each.view["phase"] == "play"
        moves = [choose(level, each.view, rng) for _ in range(DRAWS)] if again else [each.move]
        total += fmean(each.play[move] for move in moves)
    return total


def measure(players: int, count: int) -> dict[str, list[float]]:
    """The three bots sit in turn around the table, and every seat is studied."""
    rng = Random(players)
    plays: dict[str, list[float]] = {level: [] for level in LEVELS}
    for first in range(len(LEVELS)):
        levels = [LEVELS[(first + seat) % len(LEVELS)] for seat in range(players)]
        for record in records(Rules.standard(players), levels, count, rng):
            for level, played in zip(levels, played_by(record, range(players), DEALS), strict=True):
                plays[level].append(play_in(played, level, rng))
    return plays


def main(scale: float) -> None:
    figures: dict[str, dict[int, dict[str, float]]] = {level: {} for level in LEVELS}
    for players, count in GAMES.items():
        for level, plays in measure(players, max(round(count * scale), 2 if players < 5 else 1)).items():
            play, margin = rate(plays, [1] * len(plays))
            figures[level][players] = {
                "play": round(play, 4),
                "margin": round(margin, 4),
                "seats": len(plays),
            }
            print(
                f"{players:2} players  {level:7} {play:+6.1%} ± {margin:.1%}  {len(plays)} seats", flush=True
            )
    FIGURES.write_text(json.dumps(figures, indent=2) + "\n")
    print(f"{time.process_time():.0f} s of CPU")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="more games, or fewer")
    main(parser.parse_args().scale)
