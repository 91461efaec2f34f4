"""A record as a row for each card played. Nothing is translated, so that scripts can rely on it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple


class Played(NamedTuple):
    """docs/research.md explains each field."""

    round: int
    trick: int
    turn: int
    seat: int
    player: str | None
    kept: str
    hand: str
    card: int
    outcome: str
    points: int
    score_before: int | None
    by_clock: int
    final_score: int | None
    place: int | None
    forfeit: str | None


def cards_played(record: Mapping[str, Any]) -> Iterator[Played]:
    """For one of the site's records, which say when the clock moved. The dummy's cards are included."""
    seats, players = record["seats"], record["rules"]["players"]
    turn, scores = 0, [0] * players
    kept: Sequence[Sequence[int]] = [()] * players
    for round, dealt in enumerate(record["rounds"], 1):
        hands = [list(hand) for hand in dealt["hands"]]
        for number, trick in enumerate(dealt["tricks"], 1):
            turn += 1
            for seat, card in enumerate(trick["cards"]):
                who = seats[seat] if seat < players else None
                points = card if seat == trick["winner"] else 0
                yield Played(
                    round=round,
                    trick=number,
                    turn=turn,
                    seat=seat,
                    player=who["name"] if who else None,
                    kept=_listed(kept[seat] if who else ()),
                    hand=_listed(hands[seat]),
                    card=card,
                    outcome=_outcome(card, trick["cards"], trick["removed"], points),
                    points=points,
                    score_before=scores[seat] if who else None,
                    by_clock=int(turn in who["clock_turns"]) if who else 0,
                    final_score=record["scores"][seat] if who else None,
                    place=record["places"][seat] if who else None,
                    forfeit=who["forfeit"]["reason"] if who and who["forfeit"] else None,
                )
                hands[seat].remove(card)
                if points:
                    scores[seat] += points
        kept = dealt["kept"]
        if record["rules"]["max_keep"] != 0:
            turn += 1


def _outcome(card: int, cards: Sequence[int], removed: int, points: int) -> str:
    if points:
        return "won"
    if cards.count(card) > 1:
        return "clashed"
    return "neutral" if card == removed else "beaten"


def _listed(cards: Iterable[int]) -> str:
    """As JSON. A spreadsheet would take "1 2 3" for a date."""
    return f"[{','.join(map(str, cards))}]"
