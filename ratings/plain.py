"""A ladder kept by the formula alone, without the site's rules on absence and farming."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import Generic

from games.results import Who
from ratings import formula
from ratings.formula import NEWCOMER, Skill


def rate_in_order(
    games: Iterable[Mapping[Who, int]], start: Mapping[Who, Skill] | None = None
) -> Iterator[dict[Who, Skill]]:
    """For each game, given as places by player, its players' skills after it."""
    return map(Ladder(start).rate, games)


class Ladder(Generic[Who]):
    def __init__(self, start: Mapping[Who, Skill] | None = None) -> None:
        self.skills: dict[Who, Skill] = dict(start or {})

    def forecast(self, player: Who, opponent: Who) -> float:
        return formula.forecast(self._skill(player), self._skill(opponent))

    def forecasts(self, players: Iterable[Who]) -> Iterator[tuple[Who, Who, float]]:
        """Every pair, once from each side."""
        for player, opponent in itertools.permutations(players, 2):
            yield player, opponent, self.forecast(player, opponent)

    def rate(self, places: Mapping[Who, int]) -> dict[Who, Skill]:
        updates = formula.rate_game([self._skill(who) for who in places], list(places.values()))
        after = {who: update.skill for who, update in zip(places, updates, strict=True)}
        self.skills.update(after)
        return after

    def ranking(self) -> Iterator[tuple[int, Who, Skill]]:
        """Best first. Equal ratings share a rank."""
        ordered = sorted(self.skills.items(), key=lambda item: (-item[1].rating, item[0]))
        rank, above = 0, None
        for position, (who, skill) in enumerate(ordered, 1):
            if skill.rating != above:
                rank, above = position, skill.rating
            yield rank, who, skill

    def _skill(self, who: Who) -> Skill:
        return self.skills.get(who, NEWCOMER)
