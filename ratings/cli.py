"""`punk rate`: rate a club's results from a score sheet."""

import argparse
import csv
import io
import os
import shlex
import sys
from collections.abc import Mapping, Sequence
from contextlib import nullcontext

from tqdm import tqdm

from ratings.plain import Ladder
from ratings.sheets import MOST_BYTES, OPTIONS, Question, Sheet, SheetError, SheetGame, read_sheet

_MOST_ROWS = 4_000_000
_HELP = {
    "numbers": "what numbers without a heading of their own are",
    "dates": "whether 03/04 has the day or the month first",
    "parts": "whether several results under one game's name are separate games",
    "encoding": "the text's encoding, if the guess is wrong",
    "year": "the year of dates that have none",
    "tab": "which tab of a workbook to read",
}
_HINTS = {
    "dates": " (say which with --dates dmy or --dates mdy; the ladder is the same)",
    "year": " (give it with --year; the ladder is the same)",
    "date_order": "; games are rated in file order",
    "code_page": " (--encoding names another)",
}


def main(argv: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="punk rate",
        description="Rate results in file order with the site's formula and print the ladder.",
    )
    parser.add_argument("file", metavar="FILE.csv", help="a score sheet, as CSV or xlsx; - is standard input")
    parser.add_argument(
        "--forecasts",
        action="store_true",
        help="print game,player,opponent,p instead: each pair's expected score before its game",
    )
    for name, choices in OPTIONS.items():
        parser.add_argument(f"--{name}", choices=choices or None, help=_HELP[name])
    options = parser.parse_args(argv)
    try:
        sheet = _read(options.file, vars(options))
    except (OSError, SheetError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        print(
            f"{options.file}: {_with_flags(error) if isinstance(error, Question) else reason}",
            file=sys.stderr,
        )
        return 1

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # names must survive an ASCII locale
    _warn(options.file, sheet)
    try:
        if options.forecasts:
            _print_forecasts(sheet.games)
        else:
            _print_ladder(sheet.games)
        sys.stdout.flush()
    except BrokenPipeError:  # `| head`; Python would complain again as it flushes at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _read(path: str, options: Mapping[str, str]) -> Sheet:
    with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
        data = file.read(MOST_BYTES + 1)
    # Games are rated in file order, so their dates don't matter.
    return read_sheet(data, options, needs_dates=False, most_rows=_MOST_ROWS)


def _with_flags(question: Question) -> str:
    flags = (f"--{question.option} {shlex.quote(choice)}" for choice in question.choices)
    return f"{question}; say which with {' or '.join(flags)}"


def _warn(path: str, sheet: Sheet) -> None:
    for warning in sheet.warnings:
        print(f"{path}: {warning}{_HINTS.get(warning.code, '')}", file=sys.stderr)
    for names in sheet.look_alikes:
        print(f"{path}: {' and '.join(names)} look like one player, but are rated apart", file=sys.stderr)


def _print_ladder(games: list[SheetGame]) -> None:
    ladder = Ladder[str]()
    for game in tqdm(games, unit="game", delay=1, leave=False, disable=None):
        ladder.rate(game.places)
    width = max(map(len, ["Player", *ladder.skills]))
    print(f"Rank  {'Player':<{width}}  Rating  Deviation  Games")
    for rank, name, (rating, deviation, played) in ladder.ranking():
        print(f"{rank:>4}  {name:<{width}}  {rating:>6.1f}  {deviation:>9.1f}  {played:>5}")


def _print_forecasts(games: list[SheetGame]) -> None:
    ladder = Ladder[str]()
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["game", "player", "opponent", "p"])
    for game in games:
        for player, opponent, chance in ladder.forecasts(game.places):
            writer.writerow([*map(_as_text, (game.name, player, opponent)), f"{chance:.6f}"])
        ladder.rate(game.places)


def _as_text(cell: str) -> str:
    """Keep a spreadsheet from running a name as a formula."""
    return f"'{cell}" if cell[0] in "=+-@" and not cell[1:].isdigit() else cell
