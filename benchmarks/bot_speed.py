"""The CPU that duels, moves and playouts take on one core: `python -m benchmarks.bot_speed`."""

import io
from contextlib import redirect_stderr, redirect_stdout
from random import Random
from time import process_time

import numpy as np

from games.bots import LEVELS, choose
from games.bots.playouts import guess_hands, play_out
from games.duel import cli
from games.engine import Game, Rules, view, views


def duel_rate(level: str, games: int) -> float:
    began = process_time()
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        cli.main(["--games", str(games), "--jobs", "1", "--seed", "speed", *[level] * 4])
    return games / (process_time() - began)


def move_milliseconds(level: str, players: int) -> float:
    """One view at a time, as the site asks."""
    rng, seconds, moves = Random(1), 0.0, 0
    while moves < 300:
        game = Game.start(Rules.standard(players), rng.randbytes(32).hex())
        while game.phase != "over":
            mine, *others = views(game)
            began = process_time()
            move = choose(level, mine, rng)
            seconds += process_time() - began
            moves += 1
            game = game.resolve([move, *(choose("easy", other, rng) for other in others)])
    return 1000 * seconds / moves


def playout_rate(playouts: int = 4000) -> float:
    start, rng = view(Game.start(Rules.standard(4), "0" * 64), 0), np.random.default_rng(1)
    began = process_time()
    play_out(start, guess_hands(start, playouts, rng), rng)
    return playouts / (process_time() - began)


def main() -> None:
    for level, games in zip(LEVELS, (10_000, 1280, 640), strict=True):
        moves = ", ".join(f"{move_milliseconds(level, players):.3f} ms at {players}" for players in (4, 10))
        print(f"{level:6} {duel_rate(level, games):6,.0f} four-player games a second; a move takes {moves}")
    print(f"{playout_rate():,.0f} playouts of a whole four-player game a second")


if __name__ == "__main__":
    main()
