"""A move is a card (an int) or the cards kept (a sorted tuple)."""

from typing import Any, TypeAlias

from games.engine.errors import MalformedMove

Move: TypeAlias = int | tuple[int, ...]


def parse_move(value: Any) -> Move:
    """Reads `{"card": 3}` or `{"keep": [1, 3]}`. Other keys are ignored."""
    if isinstance(value, dict):
        card, keep = value.get("card"), value.get("keep")
        if keep is None and type(card) is int:
            return card
        if card is None and isinstance(keep, list | tuple) and all(type(kept) is int for kept in keep):
            return tuple(sorted(keep))
    raise MalformedMove('a move is either {"card": 3} or {"keep": [1, 3]}')


def move_to_dict(move: Move) -> dict[str, Any]:
    return {"card": move} if isinstance(move, int) else {"keep": list(move)}
