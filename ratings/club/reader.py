"""Reads `game,player,place` rows as people really save them."""

import csv
import io
import itertools
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import BinaryIO, NamedTuple

from ratings.club.text import ResultsError, decode

MOST_BYTES = 20_000_000
MOST_PLAYERS = 100  # in one game
LONGEST_NAME = 200
HEADER_WITHIN_ROWS = 50

_DELIMITERS = ",;\t|"
_HEADINGS = (
    ("game", "game id", "game no", "partija", "igra", "партија", "игра"),
    ("player", "player name", "name", "igrač", "igrac", "ime", "играч", "име"),
    ("place", "rank", "position", "mesto", "mjesto", "plasman", "место", "пласман"),
)
# 2, 2., 2.0, 2,00, 2nd, and the shared places =2, 2= and T2.
_PLACE = re.compile(r"[=t#'+]?0*([1-9]\d{0,3})(?:[.,]0{0,2}|\.0+|st|nd|rd|th|=)?", re.IGNORECASE)
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060"))


@dataclass
class ClubGame:
    name: str
    places: dict[str, int] = field(default_factory=dict)  # by player
    lines: dict[str, int] = field(default_factory=dict)


class _Row(NamedTuple):
    line: int
    game: str
    player: str
    place: str


def read_games(file: BinaryIO) -> list[ClubGame]:
    """The file's games in order of first mention. Raises ResultsError at the first fault."""
    data = file.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise ResultsError(f"the file is larger than {MOST_BYTES // 1_000_000} MB")
    games: dict[str, ClubGame] = {}
    spellings: dict[str, str] = {}
    for row in _fill_merged_cells(list(_result_rows(decode(data)))):
        game = games.setdefault(_name(row.game, "game", row.line), ClubGame(row.game))
        player = spellings.setdefault(_name(row.player, "player", row.line), row.player)
        if player in game.places:
            raise ResultsError(
                f"{player} is listed twice in game {game.name} (also on line {game.lines[player]})",
                row.line,
            )
        if len(game.places) == MOST_PLAYERS:
            raise ResultsError(f"game {game.name} has more than {MOST_PLAYERS} players", row.line)
        game.places[player] = _place(row)
        game.lines[player] = row.line
    if not games:
        raise ResultsError("there are no results under the header")
    for game in games.values():
        if len(game.places) == 1:
            raise ResultsError(f"game {game.name} has only one player", *game.lines.values())
    return list(games.values())


def _result_rows(text: str) -> Iterator[_Row]:
    delimiter, header_line, header, columns = _find_header(text)
    for line, cells in _rows(text, delimiter):
        row = _Row(line, *(cells[column] if column < len(cells) else "" for column in columns))
        if line <= header_line or (not row.place.isdigit() and _columns(cells) == columns):
            continue
        # A note beside a row is harmless, but a number there was pushed out of its column.
        if any(_PLACE.fullmatch(cell) for cell in cells[len(header) :]):
            raise ResultsError(
                f"there are more cells than the header has; put a cell that holds {delimiter!r} in quotes",
                line,
            )
        yield row


def _rows(text: str, delimiter: str, *, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
    """Each row that isn't blank, with the line that it starts on."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for raw in reader:
            if strict and reader.line_num > line and any(_holds_rows(c, delimiter) for c in raw):
                raise ResultsError("a double quote opens here and is not closed", line)
            cells = [_tidy(cell) for cell in raw]
            if any(cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        if strict:
            raise ResultsError("a cell is too long; is a double quote left open?", line) from None


def _holds_rows(cell: str, delimiter: str) -> bool:
    """Tell rows that a stray quote swallowed from a note of several lines."""
    lines = cell.splitlines()[1:]
    rows = [line.split(delimiter) for line in lines if line.count(delimiter) >= 2]
    return any(_PLACE.fullmatch(part.strip()) for row in rows for part in row)


def _tidy(cell: str) -> str:
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell.translate(_INVISIBLE))
    return " ".join(cell.split())


def _find_header(text: str) -> tuple[str, int, list[str], list[int]]:
    """The header names the columns, so it also settles the delimiter."""
    for delimiter in _DELIMITERS:
        rows = _rows(text, delimiter, strict=False)
        for line, cells in itertools.islice(rows, HEADER_WITHIN_ROWS):
            if columns := _columns(cells):
                for column in columns:
                    if [cell.casefold() for cell in cells].count(cells[column].casefold()) > 1:
                        raise ResultsError(f"two columns are headed {cells[column]!r}", line)
                return delimiter, line, cells, columns
    if not text.strip():
        raise ResultsError("the file is empty")
    raise ResultsError("no header found; put a row with game, player and place above the results")


def _columns(cells: list[str]) -> list[int] | None:
    headings = [cell.casefold().replace("_", " ").strip(" .:#") for cell in cells]
    columns = []
    for names in _HEADINGS:
        name = next((name for name in names if name in headings), None)
        if name is None:
            return None
        columns.append(headings.index(name))
    return columns


def _fill_merged_cells(rows: list[_Row]) -> Iterator[_Row]:
    """A merged cell names its game once. If any game is named twice, a blank is a slip."""
    named = [row.game for row in rows if row.game]
    merged = len(named) == len(set(named))
    game = ""
    for row in rows:
        game = row.game or (game if merged else "")
        if row.player or row.place:  # else a subheading or a footer
            yield row._replace(game=game)


def _name(text: str, what: str, line: int) -> str:
    """The form by which two spellings are the same name."""
    if not text:
        raise ResultsError(f"the {what} is missing", line)
    if len(text) > LONGEST_NAME:
        raise ResultsError(f"the {what} is longer than {LONGEST_NAME} characters", line)
    if not text.isprintable() and any(unicodedata.category(char) == "Cc" for char in text):
        raise ResultsError(f"the {what} {text!r} holds a control character", line)
    return unicodedata.normalize("NFKC", text).casefold()


def _place(row: _Row) -> int:
    if not row.place:
        raise ResultsError(f"the place of {row.player} in game {row.game} is missing", row.line)
    if match := _PLACE.fullmatch(row.place):
        return int(match[1])
    raise ResultsError(
        f"the place of {row.player} is {row.place[:20]!r}; write a whole number from 1", row.line
    )
