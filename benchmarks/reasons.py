"""How often the coach has no reason to give for a mistake, and what a reason costs.

python -m benchmarks.reasons [--games N] [--seed N]
"""

import argparse
import os
import time
from collections import Counter
from random import Random

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from coach.estimate.review import review
from coach.reasons import reason
from games.bots import LEVELS, choose
from games.engine import Game, Move, Rules, View, make_record, parse_move, replay, view, views

PLAYERS = (4, 2, 4, 3, 4, 5)


def move_of(seen: View, rng: Random) -> Move:
    """Seat 0 plays at random, and the others are the house bots in turn."""
    if seen["seat"]:
        return choose(LEVELS[(seen["seat"] - 1) % len(LEVELS)], seen, rng)
    if seen["phase"] == "keep":
        return tuple(card for card in seen["hand"] if rng.random() < 0.5)
    return int(rng.choice(seen["hand"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng, kinds, seconds = Random(options.seed), Counter[str](), 0.0
    for number in range(options.games):
        game = Game.start(Rules.standard(PLAYERS[number % len(PLAYERS)]), rng.randbytes(32).hex())
        while game.phase != "over":
            game = game.resolve([move_of(seen, rng) for seen in views(game)])
        record = make_record(game, ["player"] * game.rules.players)
        for (before, moves), turn in zip(replay(record), review(record)["turns"], strict=True):
            for decision in turn["decisions"]:
                if decision["verdict"] == "mistake":
                    seat, started = decision["seat"], time.process_time()
                    found = reason(
                        view(before, seat), moves[seat], parse_move(decision["choices"][0]["move"])
                    )
                    seconds += time.process_time() - started
                    fact = found.merit or found.flaw
                    kinds[fact.kind.name.lower() if fact else "none"] += 1
    mistakes = kinds.total()
    print(f"{mistakes} mistakes in {options.games} games; no reason for {kinds['none']}")
    print(f"{1000 * seconds / max(mistakes, 1):.0f} ms of CPU time for each")
    print(", ".join(f"{kind} {count}" for kind, count in kinds.most_common()))


if __name__ == "__main__":
    main()
