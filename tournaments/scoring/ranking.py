"""Standings, recomputed from the results."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from tournaments.scoring._tally import tally
from tournaments.scoring.points import UNIT
from tournaments.scoring.results import Adjustment, GameResult

_ZERO = Fraction(0)

MatchLine = tuple[Fraction, Fraction, Fraction]


@dataclass(frozen=True)
class Standing:
    """One line. `points` includes `bonus` and `adjustment`; the next three are the tie-breaks, in order.

    In a knockout, `stage` is the last round reached and `stage_points` the points in that round's match.
    """

    entry: int
    rank: int
    points: Fraction
    opponents_mean: Fraction
    wins_above_share: Fraction
    card_share: Fraction
    games: int
    wins: Fraction
    bonus: Fraction
    adjustment: Fraction
    streak: int
    forfeits: int
    stage: int
    stage_points: Fraction


def standings(
    entries: Sequence[int],
    games: Sequence[GameResult],
    *,
    adjustments: Iterable[Adjustment] = (),
    streaks: bool = False,
    forfeits_pay: bool = False,
    reached: Mapping[int, int] | None = None,
    removed: Collection[int] = (),
    unseated: Collection[int] = (),
) -> list[Standing]:
    """Every entry's line, best first. Lines that are equal throughout share a rank.

    `entries` is in seed order and `games` in the order they ended. `streaks` adds the arena's bonus. With
    `reached`, it ranks a knockout: by round reached, that round's match, then seed. `removed` rank last,
    and `unseated` last of their round.

    A win that is a gift neither extends nor ends a streak. Any forfeit at the table makes it one. With
    `forfeits_pay`, only a forfeit by all the others or by someone with more card points does, and they lose
    any bonus that this costs the winner.
    """
    adjustments = list(adjustments)
    tallies = tally(games, streaks=streaks, forfeits_pay=forfeits_pay)
    adjusted = _totals(adjustments)
    # Opponents count with what they scored at the table: a bonus or a penalty says nothing of their strength.
    scored = {entry: own.points for entry, own in tallies.items()}
    last_match = {} if reached is None else _last_matches(games, adjustments, reached)
    keys: dict[int, tuple[Fraction | float, ...]] = {}
    figures = {}
    for seed, entry in enumerate(entries):
        own = tallies[entry]
        figures[entry] = (
            Fraction(own.points + own.bonus * UNIT, UNIT) + adjusted.get(entry, _ZERO),
            Fraction(sum(scored[other] for other in own.opponents), UNIT * len(own.opponents) or 1),
            own.wins_above_share,
            own.card_share,
        )
        if reached is None:
            # Each float only saves time: where two are equal, the exact fraction behind it decides.
            keys[entry] = (
                entry not in removed,
                *(form for part in figures[entry] for form in (float(part), part)),
            )
        else:
            keys[entry] = (
                entry not in removed,
                reached.get(entry, 0),
                entry not in unseated,
                *last_match.get(entry, (_ZERO,) * 3),
                -seed,
            )
    lines: list[Standing] = []
    for position, entry in enumerate(sorted(entries, key=keys.__getitem__, reverse=True), start=1):
        own = tallies[entry]
        lines.append(
            Standing(
                entry,
                lines[-1].rank if lines and keys[lines[-1].entry] == keys[entry] else position,
                *figures[entry],
                games=own.games,
                wins=Fraction(own.wins, UNIT),
                bonus=Fraction(own.bonus),
                adjustment=adjusted.get(entry, _ZERO),
                streak=own.streak,
                forfeits=own.forfeits,
                stage=reached.get(entry, 0) if reached else 0,
                stage_points=last_match[entry][0] if entry in last_match else _ZERO,
            )
        )
    return lines


def match_lines(games: Sequence[GameResult], adjustments: Iterable[Adjustment] = ()) -> dict[int, MatchLine]:
    """Points, wins above the fair share and card share over one knockout round. The greater line is better.

    Opponents' points are left out: within one match they only mirror a player's own.
    """
    rounds = {game.round for game in games}
    adjusted = _totals(adjustment for adjustment in adjustments if adjustment.round in rounds)
    return {
        entry: (Fraction(own.points, UNIT) + adjusted.get(entry, _ZERO), own.wins_above_share, own.card_share)
        for entry, own in tally(games).items()
    }


def _last_matches(
    games: Sequence[GameResult], adjustments: Sequence[Adjustment], reached: Mapping[int, int]
) -> dict[int, MatchLine]:
    return {
        entry: line
        for round_ in set(reached.values())
        for entry, line in match_lines([game for game in games if game.round == round_], adjustments).items()
        if reached.get(entry) == round_
    }


def _totals(adjustments: Iterable[Adjustment]) -> dict[int, Fraction]:
    totals: defaultdict[int, Fraction] = defaultdict(Fraction)
    for adjustment in adjustments:
        totals[adjustment.entry] += adjustment.points
    return totals
