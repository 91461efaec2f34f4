"""A stored analysis with the reason for each mistake. Reasons are made when read, so old ones get them."""

from functools import lru_cache
from typing import Any

from coach.reasons import Reason, reason
from coach.services.why import advice, worded
from games.engine import Move, parse_move, replay, view
from games.models import Table
from games.services.records import record_of
from punkbase.errors import Conflict

Json = dict[str, Any]
_Mistake = tuple[int, int, Move]  # The turn, the seat, and the better move.


def explained(table: Table, result: Json) -> Json:
    """A copy of `result` in which each mistake has `why`, in the reader's language."""
    mistakes = tuple(
        (turn["turn"], decision["seat"], _better(decision))
        for turn in result["turns"]
        for decision in turn["decisions"]
        if decision["verdict"] == "mistake"
    )
    reasons = _reasons(table, mistakes) if mistakes else {}

    def with_why(turn: int, decision: Json) -> Json:
        if decision["verdict"] != "mistake":
            return decision
        found = reasons.get((turn, decision["seat"]))
        return decision | {"why": worded(found) if found else f"{advice(_better(decision))}."}

    turns = [
        turn | {"decisions": [with_why(turn["turn"], decision) for decision in turn["decisions"]]}
        for turn in result["turns"]
    ]
    return result | {"turns": turns}


def _better(decision: Json) -> Move:
    return parse_move(decision["choices"][0]["move"])


# A finished game never changes. Facts are kept and not words, so one entry serves every language.
@lru_cache(maxsize=512)
def _reasons(table: Table, mistakes: tuple[_Mistake, ...]) -> dict[tuple[int, int], Reason]:
    try:
        record = record_of(table)
    except Conflict:  # The cards are gone, but the better move can still be named.
        return {}
    played = replay(record)
    forfeits = {seat: record["seats"][seat]["forfeit"]["turn"] for seat in record["forfeits"]}
    reasons = {}
    for turn, seat, better in mistakes:
        game, moves = played[turn - 1]
        out = [other for other, left in forfeits.items() if left < turn]
        reasons[turn, seat] = reason(view(game, seat), moves[seat], better, out)
    return reasons
