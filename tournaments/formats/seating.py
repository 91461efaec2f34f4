"""The plain data that every format takes and gives."""

from dataclasses import dataclass

FEWEST_ENTRANTS = 2


class TooFew(ValueError):
    """The field has fewer than FEWEST_ENTRANTS."""


@dataclass(frozen=True)
class Entrant:
    """A person and their own bots have the same `household`, and never share a table."""

    id: int
    household: int | None = None


@dataclass(frozen=True)
class Sizes:
    """The event's table size, the sizes its variant has rules for, and whether bots fill short tables."""

    preferred: int
    allowed: frozenset[int]
    fill: bool = False

    def __post_init__(self) -> None:
        if self.preferred not in self.allowed:
            raise ValueError(f"The variant has no rules for a table of {self.preferred}.")


@dataclass(frozen=True)
class Seating:
    """One table: its entrants, and how many filler bots join them."""

    entries: tuple[int, ...]
    fillers: int = 0

    @property
    def size(self) -> int:
        return len(self.entries) + self.fillers
