"""From a file's bytes to its games."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from ratings.sheets import by_game, by_player, limits, text
from ratings.sheets.games import SheetGame, finish
from ratings.sheets.header import SAMPLE_ROWS, Header, Layout, find_header
from ratings.sheets.messages import Message, Question, SheetError, quoted
from ratings.sheets.names import look_alikes
from ratings.sheets.options import Reading
from ratings.sheets.text import Row
from ratings.sheets.workbook import SIGNATURES, Workbook

_READERS = {
    Layout.GAME_PLAYER_PLACE: by_player.read,
    Layout.ROW_A_PLAYER: by_player.read,
    Layout.SEATS: by_game.seats,
    Layout.FINISHING_ORDER: by_game.finishing_order,
    Layout.COLUMN_A_GAME: by_game.column_a_game,
    Layout.COLUMN_A_PLAYER: by_game.column_a_player,
}
_HEADER_WITHIN_CHARACTERS = 500_000


class Sheet(NamedTuple):
    games: list[SheetGame]  # in the sheet's order
    players: list[str]  # in order of first mention
    warnings: list[Message]
    look_alikes: list[list[str]]  # still separate players in `games`


def read_sheet(
    data: bytes,
    options: Mapping[str, str] | None = None,
    *,
    needs_dates: bool = True,
    most_rows: int = limits.MOST_ROWS,
) -> Sheet:
    """Raises SheetError at the first fault, or Question where `options` must settle something.

    Keys that are not in OPTIONS are ignored. Without `needs_dates`, a game whose date is unclear has none.
    """
    reading = Reading(options or {}, needs_dates, most_rows)
    if len(data) > limits.MOST_BYTES:
        raise SheetError("too_large", most=limits.MOST_BYTES // 1_000_000)
    layout, header, rows = (_open_workbook if data.startswith(SIGNATURES) else _open_text)(data, reading)
    below = [row for row in _within_limits(rows, reading) if row.number > header.row.number]
    # Where a row is a game, one with something else for a date may be a footer, and must not count.
    dates_optional = layout in (Layout.GAME_PLAYER_PLACE, Layout.ROW_A_PLAYER)
    games = finish(_READERS[layout](header, below, reading), reading, dates_optional=dates_optional)
    if not games:
        raise SheetError("no_results")
    games_of = defaultdict(list)
    for number, game in enumerate(games):
        for placing in game.placings:
            games_of[placing.who].append(number)
    return Sheet(games, list(games_of), reading.warnings.in_order(), look_alikes(games_of))


def _open_text(data: bytes, reading: Reading) -> tuple[Layout, Header, Iterable[Row]]:
    """The header names the columns, so it also settles the delimiter."""
    whole = text.decode(data, reading)
    if not whole.strip():
        raise SheetError("empty")
    if whole.count("\n") > max(limits.LAST_ROW, reading.most_rows):
        raise SheetError("too_many_rows", most=reading.most_rows)
    found = []
    for delimiter in text.DELIMITERS:
        rows = text.rows_of(whole[:_HEADER_WITHIN_CHARACTERS], delimiter, strict=False)
        if top := find_header(list(islice(_within_limits(rows, reading), SAMPLE_ROWS))):
            found.append((*top, delimiter))
    if not found:
        raise SheetError("no_header")
    layout, header, delimiter = min(found, key=lambda each: (each[0], -len(each[1].row.cells)))
    return layout, header, text.rows_of(whole, delimiter)


def _open_workbook(data: bytes, reading: Reading) -> tuple[Layout, Header, Iterable[Row]]:
    book = Workbook(data)
    if (chosen := reading.options.get("tab")) and chosen not in book.tabs:
        raise SheetError("bad_option", option="tab", value=quoted(chosen))
    found = {
        name: top
        for name in ([chosen] if chosen else book.tabs)
        if (top := find_header(list(islice(_within_limits(book.rows_of(name), reading), SAMPLE_ROWS))))
    }
    if not found:
        raise SheetError("no_header")
    if len(found) > 1:
        raise Question("tab", {name: name for name in found})
    name, (layout, header) = found.popitem()
    return layout, header, book.rows_of(name)


def _within_limits(rows: Iterable[Row], reading: Reading) -> Iterator[Row]:
    for count, row in enumerate(rows, 1):
        if count > reading.most_rows:
            raise SheetError("too_many_rows", row.number, most=reading.most_rows)
        if row.width > limits.MOST_COLUMNS and max(row.cells) >= limits.MOST_COLUMNS:
            raise SheetError("too_many_columns", row.number, most=limits.MOST_COLUMNS)
        yield row
