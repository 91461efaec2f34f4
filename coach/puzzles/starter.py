"""The puzzles that ship with the site, so that it has one on its first day and while no worker runs."""

import json
from functools import cache
from pathlib import Path
from typing import Any

FILE = Path(__file__).with_name("starter.jsonl")


def read(file: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in file.read_text().splitlines()]


@cache
def starter_puzzles() -> list[dict[str, Any]]:
    return read(FILE)
