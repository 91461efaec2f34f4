"""Whether the coach's chances come true, how near its values are to whole playouts, and how long it takes.

python -m benchmarks.coach [calibration] [choices] [luck] [time] [--scale X]
"""

import argparse
import os
import time
from collections import Counter
from dataclasses import replace
from random import Random

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

from coach.estimate.choices import weigh, weigh_quickly
from coach.estimate.position import Positions
from coach.estimate.review import deals_for, review
from coach.estimate.value import win_chances
from games.bots import choose_all
from games.bots.playouts import guess_hands, play_out
from games.engine import Game, Rules, make_record, view, views

FOUR = Rules.standard(4)
VARIANTS = {
    "no target": replace(FOUR, target=None),
    "no keeping": replace(FOUR, max_keep=0),
    "face down": replace(FOUR, open_discards=False),
}


def play(rules: Rules, levels: list[str], count: int, seed: int = 0) -> list[list[Game]]:
    """Real games on the engine: each one's position at every turn, and last the finished game."""
    rng = Random(seed)
    games = [[Game.start(rules, rng.randbytes(32).hex())] for _ in range(count)]
    while running := [game for game in games if game[-1].phase != "over"]:
        seen = zip(*(views(game[-1]) for game in running), strict=True)
        moves = [choose_all(level, own, [rng] * len(own)) for level, own in zip(levels, seen, strict=True)]
        for game, made in zip(running, zip(*moves, strict=True), strict=True):
            game.append(game[-1].resolve(made))
    return games


def forecasts(games: list[list[Game]]) -> tuple[np.ndarray, np.ndarray]:
    """Every seat's chance at every turn, and the share of first place that it went on to get."""
    said, came = [], []
    for turn in range(max(map(len, games)) - 1):
        running = [game for game in games if turn < len(game) - 1]
        each = [Positions.of(game[turn]) for game in running]
        joined = {
            name: np.concatenate([getattr(one, name) for one in each], -1)
            for name in ("hands", "scores", "stock")
        }
        said.append(win_chances(replace(each[0], **joined)).T.ravel())
        first = np.array([game[-1].places for game in running]) == 1
        came.append((first / first.sum(1, keepdims=True)).ravel())
    return np.concatenate(said), np.concatenate(came)


def calibration(scale: float) -> None:
    tables = [(f"{n} strong", Rules.standard(n), ["strong"] * n) for n in (4, 2, 3, 5, 6, 10)]
    tables += [(f"4 strong, {name}", rules, ["strong"] * 4) for name, rules in VARIANTS.items()]
    tables += [("4 normal", FOUR, ["normal"] * 4), ("strong and 3 easy", FOUR, ["strong", *["easy"] * 3])]
    print("Error: the mean distance of forecast from outcome, over ten bins.")
    print("Brier skill: how much of the squared error of fair shares the forecast removes.")
    for name, rules, levels in tables:
        count = int(scale * (2000 if name == "4 strong" else min(500, 12_000 // rules.players**2)))
        said, came = forecasts(play(rules, levels, count))
        bins = np.minimum(said * 10, 9).astype(int)
        error = np.abs(np.bincount(bins, said - came)).sum() / len(said)
        skill = 1 - np.mean((said - came) ** 2) / np.mean((1 / rules.players - came) ** 2)
        print(
            f"{name:24} {count:5} games  error {error:.1%}  Brier skill {skill:.1%}",
            flush=True,
        )
        if name == "4 strong":
            for inside in (bins == bin for bin in range(10)):
                print(f"  said {said[inside].mean():5.1%}  won {came[inside].mean():5.1%}  of {inside.sum()}")


def choices(scale: float) -> None:
    """The gap that the coach sees between its best choice and another, beside that gap in whole playouts."""
    rng, arrays = Random(1), np.random.default_rng(1)
    for players, count, playouts in ((4, 100, 2000), (2, 50, 2000), (6, 30, 1000)):
        rules, rows = Rules.standard(players), []
        for game in play(rules, ["strong"] * players, int(scale * count), seed=1):
            options = []
            while len(options) < 2:
                seen = view(rng.choice(game[:-1]), rng.randrange(players))
                (options,) = weigh([seen], deals_for(rules))
            best, other = options[0], rng.choice([options[-1], rng.choice(options[1:])])
            hands = np.tile(guess_hands(seen, playouts, arrays), (2, 1, 1))
            first = {seen["seat"]: [best.move] * playouts + [other.move] * playouts}
            wins = play_out(seen, hands, arrays, first)[:, seen["seat"]].reshape(2, playouts)
            gaps = wins[0] - wins[1]
            rows.append((best.value - other.value, other.noise, gaps.mean(), gaps.var() / playouts))
        said, noise, found, variance = np.array(rows).T
        error = np.sqrt(max(np.mean((said - found) ** 2 - variance), 0))
        called = said > noise
        print(
            f"{players} players, {len(rows)} pairs, {playouts} playouts a choice: error of a gap {error:.1%},"
            f" median noise {np.median(noise):.1%}. Of {called.sum()} called mistakes,"
            f" {(found[called] > 0).sum()} were worse in the playouts;"
            f" mean gap said {said[called].mean():.1%}, found {found[called].mean():.1%}",
            flush=True,
        )


def luck(scale: float) -> None:
    """A weak player's shortfall should be put down to play, and a strong one's to nothing."""
    levels = ["easy", "normal", "strong", "strong"]
    games = play(FOUR, levels, int(scale * 2000), seed=2)
    first = np.array([game[-1].places for game in games]) == 1
    shortfall = (first / first.sum(1, keepdims=True)).mean(0) - 1 / 4
    reviews = [review(make_record(game[-1], levels)) for game in games[: int(scale * 20)]]
    for seat, level in enumerate(levels):
        decisions = [turn["decisions"][seat] for each in reviews for turn in each["turns"]]
        verdicts = Counter(decision["verdict"] for decision in decisions)
        plays = np.array([each["seats"][seat]["play"] for each in reviews])
        print(
            f"{level:7} wins {shortfall[seat]:+.1%} beside a fair share. In {len(reviews)} games its play was"
            f" {plays.mean():+.1%} ± {plays.std() / np.sqrt(len(plays)):.1%},"
            f" and {verdicts['mistake'] / len(decisions):.1%} of its moves were mistakes"
        )


def timing(scale: float) -> None:
    tables = {f"{n} players": Rules.standard(n) for n in (2, 3, 4, 5, 6, 8, 10)}
    tables["10 players, no target"] = replace(Rules.standard(10), target=None)
    tables["2 players, 13 ranks, no target"] = replace(Rules.standard(2), top_rank=13, target=None)
    for name, rules in tables.items():
        game = max(play(rules, ["normal"] * rules.players, 10), key=len)
        clock, cpu = time.perf_counter(), time.process_time()
        review(make_record(game[-1], ["?"] * rules.players))
        clock, cpu, hinted = time.perf_counter() - clock, time.process_time() - cpu, time.process_time()
        weigh_quickly(view(game[len(game) // 2], 0))
        print(
            f"{name:31} {len(game) - 1:2} turns  {deals_for(rules):3} deals a decision  {cpu:4.1f} s of CPU"
            f"  {clock:4.1f} s by the clock  a hint {1000 * (time.process_time() - hinted):3.0f} ms",
            flush=True,
        )


if __name__ == "__main__":
    parts = {"calibration": calibration, "choices": choices, "luck": luck, "time": timing}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--scale", type=float, default=1, help="more games, or fewer")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part called {unknown.pop()}")
    for part in options.parts or parts:
        parts[part](options.scale)
