"""Writes the puzzles that ship with the site. Run it again whenever the strong bot has changed."""

import argparse
import json
import os
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import Any

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

from coach.puzzles.finder import KINDS, confirm, find
from coach.puzzles.starter import FILE, read
from games.engine import parse_move

_SEARCHES = 15  # For one puzzle. A kind that has become too rare is passed over.

_Outcomes = Iterator[tuple[str, dict[str, Any] | None]]


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m coach.puzzles", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=2 * len(KINDS), help="puzzles to look for")
    parser.add_argument(
        "--check", action="store_true", help="try the file's puzzles afresh, and drop any that fail"
    )
    parser.add_argument("--file", type=Path, default=FILE)
    options = parser.parse_args(arguments)
    outcomes = _check(options.file, options.seed) if options.check else _search(options.count, options.seed)
    lines = []
    for name, puzzle in outcomes:
        print(f"{time.process_time():4.0f} s  {name}: {'confirmed' if puzzle else 'left out'}", flush=True)
        if puzzle:
            lines.append(json.dumps(puzzle, separators=(",", ":")) + "\n")
    if not lines:
        parser.error("no puzzle was confirmed, so nothing was written")
    options.file.write_text("".join(lines))
    print(f"Wrote {len(lines)} puzzles to {options.file}")


def _search(count: int, seed: int) -> _Outcomes:
    for number, kind in enumerate(islice(cycle(KINDS), count)):
        searches = (find(kind, f"{seed}:{number}:{search}") for search in range(_SEARCHES))
        yield f"{kind.players} players, {kind.phase}", next(filter(None, searches), None)


def _check(file: Path, seed: int) -> _Outcomes:
    for number, puzzle in enumerate(read(file), 1):
        rng = np.random.default_rng(Random(f"check:{seed}:{number}").getrandbits(128))
        yield f"line {number}", confirm(puzzle["view"], parse_move(puzzle["choices"][0]["move"]), rng)


if __name__ == "__main__":
    main()
