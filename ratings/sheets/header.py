"""Finds a sheet's header, and from it the layout."""

from collections.abc import Sequence
from enum import IntEnum

from ratings.sheets.dates import is_date
from ratings.sheets.headings import heading
from ratings.sheets.limits import HEADER_WITHIN_ROWS
from ratings.sheets.messages import SheetError, quoted
from ratings.sheets.text import Row
from ratings.sheets.values import is_absent, is_number

# Enough rows to find the header in, and to see what stands under it.
SAMPLE_ROWS = HEADER_WITHIN_ROWS + 20
FIGURES = ("place", "points", "result")


class Layout(IntEnum):
    """The surest first: a title can pass for one of the last, and must not hide a header below it."""

    GAME_PLAYER_PLACE = 1
    ROW_A_PLAYER = 2
    SEATS = 3  # Player 1, Score 1, Player 2…
    FINISHING_ORDER = 4
    COLUMN_A_GAME = 5
    COLUMN_A_PLAYER = 6


class Header:
    def __init__(self, row: Row, below: Sequence[Row]) -> None:
        self.row, self._below = row, below
        self.headings = {column: heading(cell) for column, cell in row.cells.items()}

    def columns(self, *roles: str, numbered: bool | None = False) -> list[int]:
        """From left to right. With `numbered` None, both Score and Score 2 will do."""
        return [
            column
            for column, each in self.headings.items()
            if each.role in roles and numbered in (None, each.number is not None)
        ]

    def column(self, role: str, *, only_one: bool = False) -> int | None:
        found = sorted(self.columns(role), key=lambda column: self.headings[column].priority)
        if role == "place" and len(self.columns(*FIGURES)) > 1:
            found = [column for column in found if not self.holds_text(column)]  # mesto also means a town
        if only_one and len(found) > 1 and self.headings[found[0]] == self.headings[found[1]]:
            raise SheetError("two_columns", self.row.number, heading=quoted(self.row.cells[found[0]]))
        return found[0] if found else None

    def date_column(self) -> int | None:
        """The one headed so, or else one that holds dates."""
        if (column := self.column("date")) is not None:
            return column
        first = next((row.cells for row in self._below if len(row.cells) > 1), {})
        return next((column for column, cell in first.items() if is_date(cell)), None)

    def holds_text(self, column: int) -> bool:
        cells = [cell for row in self._below if not is_absent(cell := row.cells.get(column, ""))]
        return bool(cells) and not any(map(is_number, cells))

    def is_repeated_in(self, row: Row) -> bool:
        """Column for column: the same names in another order must not be passed over."""
        same = (cell.casefold() == self.row.cells.get(at, "").casefold() for at, cell in row.cells.items())
        return len(row.cells) > 1 and all(same)

    def layout(self) -> Layout | None:
        players = self.columns("player", numbered=None)
        if (
            self.columns("player")
            and self.columns("game")
            and self.columns("place")
            and not self._has_seats()
        ):
            return Layout.GAME_PLAYER_PLACE
        if self._has_seats():
            return Layout.SEATS
        named = [column for column in players if self.holds_text(column) or not self._below]
        if self._has_finishing_order():
            return Layout.FINISHING_ORDER
        if len(named) == 1 and len(self.game_columns()) > 1:
            return Layout.COLUMN_A_GAME
        if self.columns("player") and self.columns(*FIGURES):
            return Layout.ROW_A_PLAYER
        if any(map(is_number, self.row.cells.values())) and len(self.player_columns()) < 2:
            return None
        names = self.player_columns()
        if not named and any(
            sum(is_number(row.cells.get(at, "")) for at in names) > 1 for row in self._below[:3]
        ):
            return Layout.COLUMN_A_PLAYER
        return None

    def _has_finishing_order(self) -> bool:
        places = {self.headings[at].number: at for at in self.columns("place", numbered=True)}
        first = places.get(1, self.column("winner"))
        others = [at for number, at in places.items() if number in (2, 3)]
        return (
            first is not None and 2 in places and self.holds_text(first) and any(map(self.holds_text, others))
        )

    def _has_seats(self) -> bool:
        players = self.columns("player", numbered=None)
        figures = self.columns(*FIGURES, numbered=None)
        if len(players) < 2 or len(figures) < 2:
            return False
        return len(self.columns("player", numbered=True)) > 1 or (
            len({self.headings[column] for column in players}) == 1 and len(figures) >= len(players)
        )

    def game_columns(self) -> list[int]:
        if self.columns("game", "date"):
            return []
        numbered = self.columns("game", "part", "table", *FIGURES, numbered=True)
        return [column for column, cell in self.row.cells.items() if column in numbered or is_date(cell)]

    def player_columns(self) -> list[int]:
        """Every heading that means nothing else. Player 3 and P3 can be names too."""
        return [
            column
            for column, each in self.headings.items()
            if (not each.role or (each.role == "player" and each.number is not None))
            and any(map(str.isalpha, self.row.cells[column]))
        ]


def find_header(rows: Sequence[Row]) -> tuple[Layout, Header] | None:
    headers = [Header(row, rows[at + 1 : at + 21]) for at, row in enumerate(rows[:HEADER_WITHIN_ROWS])]
    found = [
        (layout, header) for header in headers if len(header.row.cells) > 1 and (layout := header.layout())
    ]
    if not found:
        return None
    layout, header = min(found, key=lambda each: each[0])
    # Of a title and a row of names just under it, the names are the header.
    for other, following in found:
        if (
            layout == other == Layout.COLUMN_A_PLAYER
            and 0 < headers.index(following) - headers.index(header) < 3
        ):
            header = following if len(following.row.cells) > len(header.row.cells) else header
    return layout, header
