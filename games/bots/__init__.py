"""The house bots. A bot sees one seat's view and nothing else, and remembers nothing."""

from random import Random

from games.bots import easy, normal
from games.bots.counting import View

__all__ = ["LEVELS", "choose"]

LEVELS = ("easy", "normal", "strong")

_STRATEGIES = {"easy": easy.choose, "normal": normal.choose, "strong": normal.choose}


def choose(level: str, view: View, rng: Random) -> int | tuple[int, ...]:
    """The move of the house bot `level`: a card, or the cards that it keeps."""
    if level not in _STRATEGIES:
        raise ValueError(f"There is no house bot {level!r}. The levels are {', '.join(LEVELS)}.")
    if view["hand"] is None or view["phase"] == "over":
        raise ValueError("A bot needs the view of a seat in a running game.")
    return _STRATEGIES[level](view, rng)
