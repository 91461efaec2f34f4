"""Finding, in an old sheet, the members who have since been made anonymous.

The club keeps nothing of their names, so they are known by their games. Otherwise the sheet would bring back
each name as a new member, and its games a second time.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

from clubs.services.imports import repeats
from clubs.services.imports.repeats import Record

# One game that agrees only in its places may do so by chance.
_LEAST_UNSURE = 2


def recognise(
    sheet: Iterable[Record], stored: Iterable[Record], anonymous: Collection[int]
) -> dict[int, int]:
    """For a newcomer in the sheet, who has a negative id, the anonymous member whose games theirs repeat."""
    ours = list(_masked(sheet, lambda who: who < 0))
    theirs = list(_masked(stored, anonymous.__contains__))
    shared: Counter[tuple[int, int]] = Counter()
    certain = set()
    for new, old, sure in repeats.twins(_numbered(ours), _numbered(theirs)):
        pairs = list(zip(ours[new][1], theirs[old][1], strict=True))
        shared.update(pairs)
        certain.update(pairs if sure else [])

    # A stored game has a record for each of its versions.
    games = Counter(who for _id, who in {(each.id, who) for each, hidden in ours + theirs for who in hidden})
    return {
        newcomer: member
        for (newcomer, member), count in reversed(shared.most_common())
        if ((newcomer, member) in certain or count >= _LEAST_UNSURE)
        and 2 * count > min(games[newcomer], games[member])
    }


def _masked(records: Iterable[Record], hides: Callable[[int], bool]) -> Iterator[tuple[Record, list[int]]]:
    """The records that have hidden players, with 0 for each of them, and who those were in order of place."""
    for each in records:
        hidden = sorted((seat for seat in each.seats if hides(seat.who)), key=lambda seat: seat.place)
        if hidden:
            seats = (seat._replace(who=0) if hides(seat.who) else seat for seat in each.seats)
            yield repeats.record(each.id, seats, each.day, each.clock), [seat.who for seat in hidden]


def _numbered(masked: list[tuple[Record, Any]]) -> Iterator[Record]:
    return (each._replace(id=number) for number, (each, _hidden) in enumerate(masked))
