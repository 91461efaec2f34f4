"""What a player is told of their move, at a puzzle or a second try."""

from collections.abc import Collection
from typing import Any, Literal, NamedTuple

from django.utils.translation import gettext as _

from coach.puzzles.trial import legal_moves
from coach.services.why import why
from games.engine import Move, View, parse_move
from punkbase.errors import Invalid

_Kind = Literal["best", "fine", "unclear", "mistake", "unweighed"]
# A move that is further behind is not close to the best. The review has the same bound, in verdicts.js.
_CLOSE = 0.05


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

    `marked` is a mistake. Only it was played out, so another that looks no better may still be in doubt.
    The seats that are `out` have forfeited.
    """
    by_move = {parse_move(choice["move"]): choice for choice in choices}
    values = {each: choice["value"] for each, choice in by_move.items()}
    best = next(iter(values))
    close = _CLOSE if marked is None else min(_CLOSE, values[best] - values[marked])
    kind: _Kind
    if move == best:
        kind = "best"
    elif move not in values:
        kind = "unweighed"
    elif move == marked or values[best] - values[move] > by_move[move].get("noise", 0):
        kind = "mistake"
    else:
        kind = "fine" if values[best] - values[move] < close else "unclear"
    return Verdict(move, kind, why(view, move if kind == "mistake" else None, best, out), values)
