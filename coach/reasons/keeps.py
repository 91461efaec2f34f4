"""Why one keep is better than another: by the cards in which they differ, and what a deal would bring."""

from collections import Counter
from collections.abc import Iterator

from coach.reasons.contrast import POINT, Ground, grounds, on_its_own, strongest
from coach.reasons.counting import Count
from coach.reasons.facts import Fact, Kind, Reason
from coach.reasons.tricks import Guesses
from games.engine import Cards


def keep_reason(seen: Count, move: Cards | None, better: Cards) -> Reason:
    if move is None:
        move = () if better else seen.hand[: seen.rules.max_keep]
    wanted, made = Counter(better), Counter(move)
    added, dropped = sorted(wanted - made), sorted(made - wanted)
    tricks, new = Guesses(seen).after_keeping(tuple((wanted | made).elements()))
    # A further copy of a card is no further choice, so its own chance in a trick says nothing for it.
    good = [tricks.outlook(card) for card in added if card not in move]
    bad = [tricks.outlook(card) for card in dropped if card not in better]
    pairs = [(one, other) for one in good for other in bad]
    if len(better) > len(move) or not bad:
        pairs += [(one, new) for one in good]
    if len(better) < len(move) or not good:
        pairs += [(new, other) for other in bad]
    found = [ground for pair in pairs for ground in grounds(tricks, *pair, (better, move))]
    found += [ground for pair in pairs for ground in on_its_own(seen, *pair, (better, move))]
    ground = strongest([*found, *_copies(seen, move, better)])
    return Reason(better, ground.merit, ground.flaw)


def _copies(seen: Count, move: Cards, better: Cards) -> Iterator[Ground]:
    for card in sorted(set(move) & set(better)):
        if better.count(card) > move.count(card):
            left = seen.copies(card, better)
            yield Ground(POINT / 5, Fact(Kind.HOARDS if left else Kind.CORNERS, card, left), None)
        elif better.count(card) < move.count(card):
            yield Ground(POINT / 5, None, Fact(Kind.TWIN, card))
