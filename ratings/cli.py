"""`punk rate`: rate a club's results from a CSV file."""

import argparse
import csv
import io
import itertools
import os
import sys
from collections.abc import Sequence

from tqdm import tqdm

from ratings.club.ladder import Ladder
from ratings.club.reader import ClubGame, read_games
from ratings.club.text import ResultsError


def main(argv: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="punk rate",
        description="Rate results in file order with the site's formula and print the ladder.",
    )
    parser.add_argument(
        "file", metavar="FILE.csv", help="rows of game, player and place; - is standard input"
    )
    parser.add_argument(
        "--forecasts",
        action="store_true",
        help="print game,player,opponent,p instead: each pair's expected score before its game",
    )
    options = parser.parse_args(argv)
    try:
        games = _read(options.file)
    except (OSError, ResultsError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        print(f"{options.file}: {reason}", file=sys.stderr)
        return 1

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # names must survive an ASCII locale
    _warn_of_split_game(options.file, games)
    try:
        if options.forecasts:
            _print_forecasts(games)
        else:
            _print_ladder(games)
        sys.stdout.flush()
    except BrokenPipeError:  # `| head`; Python would complain again as it flushes at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _read(path: str) -> list[ClubGame]:
    if path == "-":
        return read_games(sys.stdin.buffer)
    with open(path, "rb") as file:
        return read_games(file)


def _warn_of_split_game(path: str, games: list[ClubGame]) -> None:
    """A row added late is fine, but a number used for two games is not, and they look alike."""
    for game, following in itertools.pairwise(games):
        if (last := max(game.lines.values())) > min(following.lines.values()):
            print(
                f"{path}: line {last}: game {game.name} goes on after other games; "
                "all its rows are rated as one game",
                file=sys.stderr,
            )
            return


def _print_ladder(games: list[ClubGame]) -> None:
    ladder = Ladder()
    for game in tqdm(games, unit="game", delay=1, leave=False, disable=None):
        ladder.rate(game.places)
    width = max(map(len, ["Player", *ladder.skills]))
    print(f"Rank  {'Player':<{width}}  Rating  Deviation  Games")
    for rank, name, (rating, deviation, played) in ladder.ranking():
        print(f"{rank:>4}  {name:<{width}}  {rating:>6.1f}  {deviation:>9.1f}  {played:>5}")


def _print_forecasts(games: list[ClubGame]) -> None:
    ladder = Ladder()
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["game", "player", "opponent", "p"])
    for game in games:
        for player, opponent, chance in ladder.forecasts(game.places):
            writer.writerow([*map(_as_text, (game.name, player, opponent)), f"{chance:.6f}"])
        ladder.rate(game.places)


def _as_text(cell: str) -> str:
    """Keep a spreadsheet from running a name as a formula."""
    return f"'{cell}" if cell[0] in "=+-@" and not cell[1:].isdigit() else cell
