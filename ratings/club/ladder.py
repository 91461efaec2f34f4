"""A ladder kept by the formula alone, without the site's rules on absence and farming."""

import itertools
from collections.abc import Iterable, Iterator, Mapping

from ratings import formula
from ratings.formula import NEWCOMER, Skill


class Ladder:
    def __init__(self) -> None:
        self.skills: dict[str, Skill] = {}

    def forecast(self, player: str, opponent: str) -> float:
        return formula.forecast(self._skill(player), self._skill(opponent))

    def forecasts(self, players: Iterable[str]) -> Iterator[tuple[str, str, float]]:
        """Every pair, once from each side."""
        for player, opponent in itertools.permutations(players, 2):
            yield player, opponent, self.forecast(player, opponent)

    def rate(self, places: Mapping[str, int]) -> None:
        updates = formula.rate_game([self._skill(name) for name in places], list(places.values()))
        self.skills.update(zip(places, (update.skill for update in updates), strict=True))

    def ranking(self) -> Iterator[tuple[int, str, Skill]]:
        """Best first. Equal ratings share a rank."""
        ordered = sorted(self.skills.items(), key=lambda item: (-item[1].rating, item[0]))
        rank, above = 0, None
        for position, (name, skill) in enumerate(ordered, 1):
            if skill.rating != above:
                rank, above = position, skill.rating
            yield rank, name, skill

    def _skill(self, name: str) -> Skill:
        return self.skills.get(name, NEWCOMER)
