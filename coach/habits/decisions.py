"""The choices that a player really made in a finished game, each beside `strong`'s and the judge's."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from coach.estimate.choices import Choice, weigh
from games.bots.strong import move_chances
from games.engine import Cards, Move, View, replay, view

# The sample budget. More would buy little: games differ from each other by far more than the sampling errs.
DEALS = 24


class Decision(NamedTuple):
    view: View
    move: Move
    strong: Mapping[Move, float]  # Every legal move, with the chance that `strong` makes it.
    play: Mapping[Move, float]  # What a move adds to the chance of winning. Rare keeps are missing.
    others: Cards  # What the other hands played in this trick.


class Played(NamedTuple):
    decisions: list[Decision]
    share: float  # Of the game's turns, those in which the player moved and not the clock.


def played_by(record: dict[str, Any], seats: Sequence[int], deals: int = DEALS) -> list[Played]:
    """Leaves out the clock's moves, the turns from a forfeit on, and turns with only one possible move."""
    turns = replay(record)
    forfeits = {seat: record["seats"][seat]["forfeit"]["turn"] for seat in record["forfeits"]}
    decisions: dict[int, list[Decision]] = {seat: [] for seat in seats}
    moved = dict.fromkeys(seats, 0)
    for game, moves in turns:
        deciding = []
        for seat in seats:
            gone = seat in forfeits and forfeits[seat] <= game.turn
            if gone or game.turn in record["seats"][seat].get("clock_turns", ()):
                continue
            moved[seat] += 1
            seen = view(game, seat)
            if len(strong := move_chances(seen)) > 1:
                deciding.append((seen, strong))
        if not deciding:
            continue
        out = [seat for seat, turn in forfeits.items() if turn < game.turn]
        weighed = weigh([seen for seen, _strong in deciding], deals, out, dict(enumerate(moves)))
        dummy = game.hands[-1][:1] if game.rules.dummy else ()
        for (seen, strong), choices in zip(deciding, weighed, strict=True):
            seat = seen["seat"]
            laid = (*moves[:seat], *moves[seat + 1 :], *dummy) if game.phase == "play" else ()
            others = tuple(card for card in laid if isinstance(card, int))
            decisions[seat].append(Decision(seen, moves[seat], strong, _centred(choices, strong), others))
    return [Played(decisions[seat], moved[seat] / len(turns)) for seat in seats]


def _centred(choices: list[Choice], strong: Mapping[Move, float]) -> dict[Move, float]:
    """`strong`'s own mix comes to exactly 0, so no error of the judge's can count against `strong`."""
    mix = sum(strong[choice.move] * choice.play for choice in choices)
    mix /= sum(strong[choice.move] for choice in choices)
    return {choice.move: choice.play - mix for choice in choices}
