"""Whether the coach's mistakes are real, and whether `strong` makes them itself.

python -m benchmarks.coach_mistakes [--games N] [--seed S] [--show]

Each game seats a random player and the three house bots. Every marked mistake is played out afresh beside
the move that the coach prefers, with `strong` in every seat. It exits with 1 if a figure misses its aim.
"""

import argparse
import os
import sys
import time
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

from coach.estimate.review import review
from games.bots import LEVELS, choose
from games.bots.playouts import guess_hands, play_out
from games.engine import Game, Move, Rules, View, make_record, parse_move, replay, view, views
from training import yardsticks

_PLAYOUTS = 1000
_MOST_FAVOURITES, _FEWEST_WORSE = 0.03, 0.9


class Mistake(NamedTuple):
    view: View
    move: Move
    better: Move
    strong: float  # How often `strong` makes the move.
    said: float
    found: float  # The gap in the playouts.
    error: float


def play(rng: Random) -> Game:
    game = Game.start(Rules.standard(4), rng.randbytes(32).hex())
    while game.phase != "over":
        first, *others = views(game)
        bots = [choose(level, seen, rng) for level, seen in zip(LEVELS, others, strict=True)]
        game = game.resolve([yardsticks.random(first, rng), *bots])
    return game


def played_out(seen: View, move: Move, better: Move, rng: np.random.Generator) -> tuple[float, float]:
    hands = np.tile(guess_hands(seen, _PLAYOUTS, rng), (2, 1, 1))
    first = {seen["seat"]: [better] * _PLAYOUTS + [move] * _PLAYOUTS}
    wins = play_out(seen, hands, rng, first)[:, seen["seat"]].reshape(2, _PLAYOUTS)
    gaps = wins[0] - wins[1]
    return float(gaps.mean()), float(gaps.std() / np.sqrt(_PLAYOUTS))


def mistakes(game: Game, rng: np.random.Generator, seconds: list[float]) -> Iterator[Mistake]:
    record, began = make_record(game, ["random", *LEVELS]), time.process_time()
    turns = review(record)["turns"]
    seconds.append(time.process_time() - began)
    for (position, moves), turn in zip(replay(record), turns, strict=True):
        for decision in turn["decisions"]:
            if decision["verdict"] == "mistake":
                seen, move = view(position, decision["seat"]), moves[decision["seat"]]
                better = parse_move(decision["choices"][0]["move"])
                made = next(choice for choice in decision["choices"] if choice["move"] == decision["move"])
                found = played_out(seen, move, better, rng)
                yield Mistake(seen, move, better, made["strong"], decision["gap"], *found)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=25)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", action="store_true", help="list the mistakes that `strong` mostly makes")
    options = parser.parse_args()
    rng, arrays, seconds = Random(options.seed), np.random.default_rng([options.seed, 1]), list[float]()
    games = [play(rng) for _ in range(options.games)]
    marked = [mistake for game in games for mistake in mistakes(game, arrays, seconds)]
    favourites = [mistake for mistake in marked if mistake.strong > 0.5]
    worse = sum(mistake.found > 0 for mistake in marked)
    clearly = sum(mistake.found > 2 * mistake.error for mistake in marked)
    for each in favourites if options.show else ():
        seen = each.view
        print(
            f"turn {seen['turn']:2} seat {seen['seat']} scores {seen['scores']} hand {seen['hand']}:"
            f" {each.move} ({each.strong:.0%}) for {each.better},"
            f" said {each.said:.1%}, found {each.found:.1%}"
        )
    print(
        f"{len(marked)} mistakes in {len(games)} games. `strong` makes {len(favourites)} of them"
        f" ({len(favourites) / len(marked):.1%}) over half the time.\nIn {_PLAYOUTS:,} playouts a move,"
        f" {worse} ({worse / len(marked):.1%}) were worse, and {clearly} by over two standard errors.\n"
        f"Mean gap said {np.mean([each.said for each in marked]):.1%},"
        f" found {np.mean([each.found for each in marked]):.1%}."
        f" An analysis took {np.mean(seconds):.1f} s of CPU, and {max(seconds):.1f} s at most."
    )
    return int(len(favourites) >= _MOST_FAVOURITES * len(marked) or worse < _FEWEST_WORSE * len(marked))


if __name__ == "__main__":
    sys.exit(main())
