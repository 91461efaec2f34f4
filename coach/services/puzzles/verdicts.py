"""What a player is told of their move, at a puzzle or a second try."""

from collections.abc import Collection
from typing import Any, Literal, NamedTuple

from django.utils.translation import gettext as _

from coach.puzzles.trial import legal_moves
from coach.services.why import why
from games.engine import Move, View, parse_move
from punkbase.errors import Invalid

_Kind = Literal["best", "fine", "mistake", "unweighed"]


class Verdict(NamedTuple):
    move: Move
    kind: _Kind
    reason: str
    values: dict[Move, float]  # The chance of winning after each move, best first.

    @property
    def solved(self) -> bool:
        return self.kind in ("best", "fine")


def check_legal(view: View, move: Move) -> None:
    if move not in legal_moves(view):
        raise Invalid(_("That move can't be made with this hand."), code="illegal_move")


def judge(
    view: View,
    choices: list[dict[str, Any]],
    move: Move,
    *,
    marked: Move | None = None,
    out: Collection[int] = (),
) -> Verdict:
    """`choices` are best first. One without a `noise`, as in a puzzle, is known to be worse than the best.

    `marked` is a mistake, as is any move worth no more. The seats that are `out` have forfeited.
    """
    by_move = {parse_move(choice["move"]): choice for choice in choices}
    values = {each: choice["value"] for each, choice in by_move.items()}
    best = next(iter(values))
    beaten = -1 if marked is None else values[marked]
    kind: _Kind
    if move == best:
        kind = "best"
    elif move not in values:
        kind = "unweighed"
    elif values[move] > beaten and values[best] - values[move] <= by_move[move].get("noise", 0):
        kind = "fine"
    else:
        kind = "mistake"
    return Verdict(move, kind, why(view, move if kind == "mistake" else None, best, out), values)
