"""The house bots' quality of play, which `python -m benchmarks.habits_house` measures and stores."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from math import hypot
from pathlib import Path

from coach.habits.evidence import Figure
from coach.habits.notes import FORMAT

FIGURES = Path(__file__).with_name("house.json")


@cache
def edition() -> str:
    """Names the judge. The figures are measured again when it changes, and so notes must be taken again."""
    return f"{FORMAT}:{hashlib.sha256(FIGURES.read_bytes()).hexdigest()[:12]}"


def house_play(games: Sequence[tuple[int, float]]) -> dict[str, Figure]:
    """Each bot's play over the same mix of table sizes as `games`, given as players and weight."""
    figures = {}
    for level, measured in _measured().items():
        weights: dict[int, float] = defaultdict(float)
        for players, weight in games:
            weights[min(measured, key=lambda size: abs(size - players))] += weight
        total = sum(weights.values())
        figures[level] = Figure(
            sum(measured[size].value * weight for size, weight in weights.items()) / total,
            hypot(*(measured[size].margin * weight for size, weight in weights.items())) / total,
        )
    return figures


@cache
def _measured() -> dict[str, dict[int, Figure]]:
    return {
        level: {int(size): Figure(row["play"], row["margin"]) for size, row in sizes.items()}
        for level, sizes in json.loads(FIGURES.read_text()).items()
    }
