"""Who the learner meets, and under which rules."""

from typing import NamedTuple

import numpy as np

from games.bots.learned.arrays import Flags, Ints
from games.engine import Rules
from training.scripted import KINDS

_PLAYERS = {2: 0.07, 3: 0.09, 4: 0.62, 5: 0.09, 6: 0.07, 7: 0.02, 8: 0.015, 9: 0.01, 10: 0.015}
_KINDS = {
    "random": 0.24,
    "hasty": 0.04,
    "lowest": 0.15,
    "greedy": 0.22,
    "easy": 0.04,
    "normal": 0.13,
    "quirky": 0.18,
}


class Seating(NamedTuple):
    """Each is shaped (hand, game). A seat with neither learner nor rival plays as its kind."""

    learner: Flags
    rival: Flags
    kinds: Ints


def draw_rules(rng: np.random.Generator) -> Rules:
    players = int(rng.choice(list(_PLAYERS), p=list(_PLAYERS.values())))
    rules = Rules.standard(players).to_dict()
    if rng.random() < 0.25:
        changes: list[dict[str, int | None]] = [
            {"top_rank": 5, "target": 12},
            {"target": None},
            {"max_keep": 0},
            {"open_discards": False},
            {"top_rank": int(rng.integers(3, 14)), "target": int(rng.integers(5, 40))},
            {"max_keep": int(rng.integers(1, 3)), "dummy": bool(players < 10 and rng.random() < 0.5)},
        ]
        for change in rng.choice(len(changes), rng.choice([1, 1, 1, 2])):
            rules.update(changes[change])
    return Rules.from_dict(rules)


def draw_seating(
    rules: Rules, games: int, rng: np.random.Generator, *, scripted: float, rivals: float, lone: bool = False
) -> Seating:
    """The given shares of tables have scripted players or a rival, and the rest are self-play.

    A `lone` rival takes one seat, as an exploiter does.
    """
    shape = rules.hands, games
    table = rng.random(games)
    # Most tables have one learner against copies of one opponent; the others are a mixture.
    mixed = rng.random(games) < 0.25
    opponent = (np.arange(rules.hands) > 0)[:, None] & (~mixed | (rng.random(shape) < 0.6))
    kinds = rng.choice([KINDS.index(kind) for kind in _KINDS], shape, p=list(_KINDS.values()))
    kinds = np.where(mixed, kinds, kinds[0])
    rival = ((np.arange(rules.hands) == 1)[:, None] if lone else opponent) & (table >= 1 - rivals)
    learner = ~rival & ~(opponent & (table < scripted))
    learner[rules.players :] = rival[rules.players :] = False
    kinds[rules.players :] = KINDS.index("hasty")
    return Seating(learner, rival, kinds)


def alone_against(rules: Rules, games: int, kind: str | None) -> Seating:
    """The learner in seat 0, against copies of a scripted kind or, given none, of the rival."""
    learner = np.zeros((rules.hands, games), bool)
    learner[0] = True
    rival = ~learner & (kind is None)
    rival[rules.players :] = False
    kinds = np.full(learner.shape, KINDS.index(kind or "hasty"))
    kinds[rules.players :] = KINDS.index("hasty")
    return Seating(learner, rival, kinds)
