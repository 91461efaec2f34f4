"""Schedules without repeats in which one round, turned like a dial, gives all the others.

Players stand in rings of equal length, and any left over stand still. If no two pairs of the first round
are a turn of each other, no pair meets twice. That is a far smaller search than a whole schedule, and it
finds such cases as Kirkman's fifteen schoolgirls.
"""

import random
from collections.abc import Iterator

from tournaments.formats._plan import Round

_LARGEST_FIELD = 64
_STEPS_A_TRY = 3000
_TRIES = 100


def cyclic_rounds(size: int, tables: int, rounds: int, rng: random.Random) -> list[Round]:
    """`rounds` rounds for size * tables players in which no pair meets twice, or none if none was found."""
    players = size * tables
    if players > _LARGEST_FIELD or rounds < 2:
        return []
    dials = [
        _Dial(players, size, turns)
        for ring in range(rounds, (players - 1) // (size - 1) + 1)
        # Those who stand still need a table each, with every neighbour from a different ring.
        if players % ring == 0 or (players % ring <= tables and players // ring >= size - 1)
        for turns in _groups(ring)
    ]
    for attempt in range(_TRIES if dials else 0):
        dial = dials[attempt % len(dials)]
        if first := dial.first_round(rng):
            return [[[dial.turn(player, by) for player in table] for table in first] for by in range(rounds)]
    return []


def _groups(order: int) -> Iterator[list[list[int]]]:
    """Addition tables: the cyclic group, and a product of two where that is a different group."""
    for width in range(1, order):
        if width == 1 or order % (width * width) == 0:
            length = order // width
            yield [
                [(a // width + b // width) % length * width + (a + b) % width for b in range(order)]
                for a in range(order)
            ]


class _Dial:
    def __init__(self, players: int, size: int, turns: list[list[int]]) -> None:
        self.players, self.size, self.turns = players, size, turns
        self.turning = players - players % len(turns)
        self.steps = 0
        # One bit for each class of pairs that are turns of each other; 0 if a turn maps it to itself.
        self.bit = [[0] * players for _ in range(players)]
        for a in range(players):
            for b in range(a):
                pairs = {frozenset((self.turn(a, by), self.turn(b, by))) for by in range(len(turns))}
                if not self.bit[a][b] and len(pairs) == len(turns):
                    for c, d in pairs:
                        self.bit[c][d] = self.bit[d][c] = 1 << (a * players + b)

    def turn(self, player: int, by: int) -> int:
        if player >= self.turning:
            return player
        position = player % len(self.turns)
        return player - position + self.turns[position][by]

    def first_round(self, rng: random.Random) -> Round | None:
        self.steps = _STEPS_A_TRY
        free = [*range(self.turning, self.players), *rng.sample(range(self.turning), self.turning)]
        return self._complete(free[:1], free[1:], free[1:], 0)

    def _complete(self, table: list[int], options: list[int], free: list[int], used: int) -> Round | None:
        """Fill `table` from `options` and then seat the rest of `free`, using no class of pairs twice."""
        if len(table) == self.size:
            free = [player for player in free if player not in table]
            rest = self._complete(free[:1], free[1:], free[1:], used) if free else []
            return None if rest is None else [table, *rest]
        for index, player in enumerate(options):
            if self.steps <= 0:
                return None
            taken = used
            for other in table:
                bit = self.bit[player][other]
                if not bit or taken & bit:
                    break
                taken |= bit
            else:
                self.steps -= 1
                if found := self._complete([*table, player], options[index + 1 :], free, taken):
                    return found
        return None
