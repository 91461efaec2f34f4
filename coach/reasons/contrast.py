"""What sets one card above another in one trick."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from coach.reasons.counting import Count
from coach.reasons.facts import Fact, Kind, rough
from coach.reasons.tricks import Outlook, Tricks
from games.engine import Cards

# Roughly what each adds to the chance of winning. They only choose among grounds that are all true.
POINT, _WIN, _BLOCK, _DENIAL = 0.025, 0.7, 0.4, 0.06
SELDOM, _LIKELY = 0.15, 0.6
_LEAST_GAP = 0.03  # Between two chances. A smaller one may be the sampling's.


class Ground(NamedTuple):
    weight: float
    merit: Fact | None
    flaw: Fact | None


def worth(outlook: Outlook) -> float:
    return POINT * outlook.points + _WIN * outlook.wins


def above(chance: float, other: float) -> bool:
    """Whether it is greater, in fact and as told."""
    return chance - other >= _LEAST_GAP and rough(chance) > rough(other)


def grounds(
    tricks: Tricks, good: Outlook, bad: Outlook, keeps: tuple[Cards, Cards] = ((), ())
) -> Iterator[Ground]:
    """Every way in which `good` does better. `keeps` are the two moves, if they are keeps."""
    seen, likelier = tricks.seen, above(good.takes, bad.takes)
    merit, flaw = strength(seen, good, bad, keeps), _weakness(seen, good, bad, keeps[1])
    if good.wins - bad.wins >= _LEAST_GAP / 2:
        short = _shortfall(seen, good, bad)
        if short or likelier or (bad.card is None and good.card):
            yield Ground(
                _WIN * (good.wins - bad.wins), _winner(seen, good), short or (flaw if likelier else None)
            )
    if seen.rival_needs and above(bad.rival_wins, good.rival_wins):
        block = Fact(_block(tricks, good, bad), good.card, seen.rival_needs, last=seen.last_trick)
        lets = Fact(Kind.LETS_WIN, bad.card, chance=rough(bad.rival_wins), other=rough(good.rival_wins))
        yield Ground(_BLOCK * (bad.rival_wins - good.rival_wins), block, lets)
    if seen.last_trick:
        return  # Points and the leader's tricks matter now only as they settle first place.
    gain = POINT * (good.points - bad.points)
    if likelier:
        # Even for fewer points, a trick taken is one that no rival gets.
        yield Ground(max(gain, 0) + POINT / 10, merit, flaw)
    elif gain > POINT / 10 and not (bad.card and seen.prize(bad.card)):  # Past the target, points are idle.
        yield Ground(gain, *_more_points(good, bad))
    # A small lead is not worth a block, and taking the trick oneself is the plainer reason.
    if not likelier and seen.best_rival >= seen.rules.top_rank and above(bad.leader_takes, good.leader_takes):
        lets = Fact(Kind.LETS_SCORE, bad.card, chance=rough(bad.leader_takes), other=rough(good.leader_takes))
        weight = _DENIAL * (bad.leader_takes - good.leader_takes)
        yield Ground(weight, Fact(Kind.DENIES, good.card, seen.best_rival), lets)


def on_its_own(seen: Count, good: Outlook, bad: Outlook, keeps: tuple[Cards, Cards]) -> Iterator[Ground]:
    """For a card that differs too little from a new one in the next trick: what speaks for or against it."""
    if good.card and good.wins > bad.wins:
        yield Ground(POINT / 20, _winner(seen, good), None)
    elif good.card and good.takes >= max(SELDOM, bad.takes) and not seen.last_trick:
        yield Ground(POINT / 20, strength(seen, good, bad, keeps), None)
    elif bad.card and bad.takes < SELDOM and good.takes >= bad.takes:
        flaw = _weakness(seen, good, bad, keeps[1])
        if flaw.kind is not Kind.SELDOM:
            yield Ground(POINT / 20, None, flaw)


def strongest(found: Iterable[Ground]) -> Ground:
    return max(found, key=lambda ground: ground.weight, default=Ground(0, None, None))


def strength(seen: Count, good: Outlook, bad: Outlook, keeps: tuple[Cards, Cards] = ((), ())) -> Fact:
    """Its chance of taking the trick, with the count that explains it."""
    card, chance = good.card, rough(good.takes)
    if card is None:
        return Fact(Kind.TAKES, None, chance=chance)
    copies, lower = seen.copies(card, keeps[0]), seen.lower(card)
    if not copies:
        return Fact(Kind.ALONE if lower else Kind.SURE, card, chance=chance)
    if bad.card and copies < seen.copies(bad.card, keeps[1]) and above(bad.clashes, good.clashes):
        return Fact(Kind.SCARCE, card, copies, chance)
    return Fact(Kind.TAKES if lower or card == 1 else Kind.LOWEST, card, chance=chance)


def _weakness(seen: Count, good: Outlook, bad: Outlook, kept: Cards) -> Fact:
    card, chance = bad.card, rough(bad.takes)
    clashes, undercut = bad.clashes - good.clashes, bad.undercut - good.undercut
    if card is None or max(clashes, undercut) < _LEAST_GAP:
        return Fact(Kind.SELDOM, card, chance=chance)
    if undercut > clashes:
        return Fact(Kind.UNDERCUT, card, seen.lower(card), chance)
    if known := seen.kept_by_rivals(card):
        return Fact(Kind.KEPT, card, known, chance)
    kind = Kind.LIKELY_CLASH if bad.clashes >= _LIKELY else Kind.CLASH
    return Fact(kind, card, seen.copies(card, kept), chance)


def _more_points(good: Outlook, bad: Outlook) -> tuple[Fact, Fact]:
    high, low = good.card, bad.card
    # A reader who multiplies the rounded figures must come to the same answer.
    if high and low and high > low and high * rough(good.takes) > low * rough(bad.takes):
        return Fact(Kind.SCORES, high, chance=rough(good.takes)), Fact(
            Kind.CHEAP, low, chance=rough(bad.takes)
        )
    return (
        Fact(Kind.AVERAGES, high, points=round(good.points, 1)),
        Fact(Kind.AVERAGES, low, points=round(bad.points, 1)),
    )


def _winner(seen: Count, good: Outlook) -> Fact:
    if good.card is None:
        return Fact(Kind.TAKES, None, chance=rough(good.takes))
    if seen.needs is not None and good.card >= seen.needs:
        return Fact(Kind.REACHES, good.card, seen.needs, rough(good.takes))
    return Fact(Kind.FINISHES_FIRST, good.card, chance=rough(good.takes))


def _shortfall(seen: Count, good: Outlook, bad: Outlook) -> Fact | None:
    if bad.card is None or seen.prize(bad.card) >= (seen.prize(good.card) if good.card else 1):
        return None
    if seen.last_trick:
        behind = seen.best_rival - seen.score - bad.card
        return Fact(Kind.BEHIND if behind else Kind.TIES, bad.card, behind)
    return Fact(Kind.SHORT, bad.card, (seen.needs or 0) - bad.card)


def _block(tricks: Tricks, good: Outlook, bad: Outlook) -> Kind:
    if good.card is None or bad.card is None:
        return Kind.BLOCKS
    clashes, takes = tricks.blocks(good.card, bad.card)
    return Kind.BLOCKS_BY_CLASH if clashes > 0.5 else Kind.BLOCKS_BY_TAKING if takes > 0.5 else Kind.BLOCKS
