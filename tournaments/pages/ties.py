"""What parts a knockout's players who have the same points in a match."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from tournaments.models import Entry, Tournament
from tournaments.services.results import match_lines_of


class Tie(NamedTuple):
    by: str  # "wins", "cards" or "seed"
    value: float = 0


def among(tournament: Tournament, round_: int, entries: Iterable[Entry]) -> dict[int, Tie]:
    """By entry id, for those who are level with another of `entries` in that round."""
    lines = match_lines_of(tournament, round_, [entry.pk for entry in entries])
    level = defaultdict(list)
    for pk, (points, _wins, _cards) in lines.items():
        level[points].append(pk)
    ties = {}
    for pk, (points, wins, cards) in lines.items():
        if rivals := [lines[other] for other in level[points] if other != pk]:
            if lines[pk] in rivals:
                ties[pk] = Tie("seed")
            elif any(rival[1] == wins for rival in rivals):
                ties[pk] = Tie("cards", float(cards))
            else:
                ties[pk] = Tie("wins", float(wins))
    return ties
