"""Sheets that give each game one row, or one column."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from ratings.sheets.dates import is_date
from ratings.sheets.games import Draft, Line, settle_numbers
from ratings.sheets.header import FIGURES, Header
from ratings.sheets.headings import is_total
from ratings.sheets.messages import SheetError, quoted
from ratings.sheets.options import Reading
from ratings.sheets.text import Row
from ratings.sheets.values import is_absent, is_number, points_in

_TIED = re.compile(r"\s*[/&+=]\s*| (?:i|и|and) ")
_NAME_AND_POINTS = re.compile(r"(.+?) ?\((\d+)\)")


def column_a_player(header: Header, rows: Sequence[Row], reading: Reading) -> list[Draft]:
    rows = _game_rows(header, rows)
    players = _player_columns(header, rows, reading)
    rows = _without_unlabelled_total(rows, players, reading)
    first = min(players, default=0)

    def lines(row: Row) -> list[Line]:
        if any(
            at > first and at not in header.headings and points_in(cell) is not None
            for at, cell in row.cells.items()
        ):
            raise SheetError("extra_cells", row.number)
        found = [
            (players[at], cell) for at, cell in row.cells.items() if at in players and not is_absent(cell)
        ]
        if len(found) == 1 and len(row.cells) == 1 and not is_number(found[0][1]):
            return []  # a subheading or a footer
        return [Line(row.number, player, None, cell) for player, cell in found]

    return settle_numbers(list(_drafts(header, rows, lines, reading)), reading)


def _player_columns(header: Header, rows: Sequence[Row], reading: Reading) -> dict[int, str]:
    numbers = Counter(at for row in rows for at, cell in row.cells.items() if _has_figure(cell))
    filled = Counter(at for row in rows for at, cell in row.cells.items() if not is_absent(cell))
    day = header.date_column()
    named = [at for at in header.player_columns() if at != day]
    players = {at: header.row.cells[at] for at in named if numbers[at]}
    for at in named:
        if filled[at] and not numbers[at]:
            # Text in every row, beside numbers in every row, is a list of players under headings not known.
            if all(filled[each] == len(rows) for each in (at, *players)):
                raise SheetError("unknown_column", header.row.number, heading=quoted(header.row.cells[at]))
            reading.warnings.add("column_left_out", header.row.number, heading=quoted(header.row.cells[at]))
    # Dan is a day in Serbian, and a name. Days are counted upward, and points are not.
    for at, cell in header.row.cells.items():
        if cell.lower() == "dan" and at != day and numbers[at]:
            figures = [points_in(row.cells[at]) or 0 for row in rows if at in row.cells]
            if at > min(players, default=at) or figures != sorted(figures) or figures[0] != 1:
                players[at] = cell
    return players


def _has_figure(cell: str) -> bool:
    """A mistyped score must be a fault, and not make its column pass for notes."""
    return is_number(cell) or cell[0] == "#" or 2 * sum(map(str.isdigit, cell)) >= len(cell)


def _without_unlabelled_total(rows: list[Row], players: dict[int, str], reading: Reading) -> list[Row]:
    scored = [row for row in rows if sum(at in players for at in row.cells) > 1]
    sums: dict[int, float] = dict.fromkeys(players, 0)
    for row in scored[:-1]:
        for at in row.cells.keys() & players.keys():
            sums[at] += points_in(row.cells[at]) or 0
    if len(scored) > 2 and all((points_in(scored[-1].cells.get(at, "")) or 0) == sums[at] for at in players):
        reading.warnings.add("total_row", scored[-1].number)
        return [row for row in rows if row is not scored[-1]]
    return rows


def seats(header: Header, rows: Sequence[Row], reading: Reading) -> list[Draft]:
    players = header.columns("player", numbered=True) or header.columns("player")
    figures = {role: _beside(header, players, role) for role in FIGURES}
    places, points = figures["place"], figures["points"] or figures["result"]

    seat_numbers = {header.headings[at].number for at in players}
    orphans = [
        at for at in header.columns(*FIGURES, numbered=True) if header.headings[at].number not in seat_numbers
    ]

    def lines(row: Row) -> list[Line]:
        if None not in seat_numbers and any(points_in(row.cells.get(at, "")) for at in orphans):
            raise SheetError("no_player", row.number)
        found = []
        for at in players:
            player, place, score = (
                row.cells.get(each, "") for each in (at, places.get(at, -1), points.get(at, -1))
            )
            if not (is_absent(player) and is_absent(place) and (is_absent(score) or points_in(score) == 0)):
                found.append(Line(row.number, _name(player, row), place if places else None, score))
        return found if len(row.cells) > 1 else []

    drafts = list(_drafts(header, _game_rows(header, rows), lines, reading))
    return drafts if places or figures["points"] else settle_numbers(drafts, reading)


def _beside(header: Header, players: list[int], role: str) -> dict[int, int]:
    """Each player column's column of this role: the one with its number, or else the next to its right."""
    numbered = {header.headings[at].number: at for at in header.columns(role, numbered=True)}
    plain = header.columns(role)
    found = {}
    for player, following in zip(players, [*players[1:], max(header.headings) + 1], strict=True):
        next_to = (at for at in plain if player < at < following and not header.holds_text(at))
        if (column := numbered.get(header.headings[player].number, next(next_to, None))) is not None:
            found[player] = column
    return found if len(found) > 1 else {}


def finishing_order(header: Header, rows: Sequence[Row], reading: Reading) -> list[Draft]:
    places = {at: header.headings[at].number for at in header.columns("place", numbered=True)}
    if 1 not in places.values():
        places = dict.fromkeys(header.columns("winner"), 1) | places
    points = _beside(header, sorted(places), "points")
    whole_cells = {row.cells[at] for row in rows for at in row.cells.keys() & places.keys()}

    def lines(row: Row) -> list[Line]:
        found = []
        for at, place in sorted(places.items(), key=lambda each: each[1] or 0):
            if is_absent(cell := row.cells.get(at, "")):
                continue
            for name in _tied_names(cell, whole_cells, row, reading):
                score = row.cells.get(points.get(at, -1), "")
                if match := _NAME_AND_POINTS.fullmatch(name[:300]):
                    name, score = match.groups()
                found.append(Line(row.number, _name(name, row), str(place), score))
        if found and any(at > max(places) and at not in header.headings for at in row.cells):
            raise SheetError("extra_cells", row.number)
        return found if len(row.cells) > 1 or len(found) > 1 else []

    return list(_drafts(header, _game_rows(header, rows), lines, reading))


def _tied_names(cell: str, whole_cells: set[str], row: Row, reading: Reading) -> list[str]:
    """A comma parts two players only if the sheet knows both, since “Petrović, Ana” is one."""
    if whole_cells.issuperset(names := [name.strip() for name in re.split("[,;]", cell)]) and len(names) > 1:
        return names
    names = list(filter(None, _TIED.split(cell)))
    if not whole_cells.issuperset(names):
        reading.warnings.add("tie", row.number, value=quoted(cell))
    return names


def column_a_game(header: Header, rows: Sequence[Row], reading: Reading) -> list[Draft]:
    player = next(at for at in header.columns("player", numbered=None) if header.holds_text(at))
    games: dict[int, list[Line]] = {at: [] for at in header.game_columns()}
    for row in rows:
        name = row.cells.get(player, "")
        if header.is_repeated_in(row) or (name and is_total(name)):
            continue
        for at, cell in row.cells.items():
            if at in games and not is_absent(cell):
                games[at].append(Line(row.number, name, None, cell))
    labels = header.row.cells
    drafts = [
        Draft(labels[at], labels[at] if is_date(labels[at]) else "", "", games[at])
        for at in games
        if games[at]
    ]
    return settle_numbers(drafts, reading)


def _game_rows(header: Header, rows: Sequence[Row]) -> list[Row]:
    def is_summary(row: Row) -> bool:
        at, label = next(iter(row.cells.items()))
        holds_names = at in header.headings and header.headings[at].role in ("player", "place", "winner")
        return is_total(label) or (label.lower() in ("max", "min") and not holds_names)

    return [row for row in rows if not (header.is_repeated_in(row) or is_summary(row))]


def _drafts(
    header: Header, rows: Sequence[Row], lines_of: Callable[[Row], list[Line]], reading: Reading
) -> Iterator[Draft]:
    day_column, game_column, time_column = (
        -1 if at is None else at
        for at in (header.date_column(), header.column("game"), header.column("time"))
    )
    day, count = "", 0
    for row in rows:
        lines = lines_of(row)
        # A blank date is a merged cell, or "as above". A subheading in the date's column is not a date.
        if (cell := row.cells.get(day_column)) and (lines or is_date(cell)):
            day = cell
        if lines:
            count += 1
            clock = "" if time_column == day_column else row.cells.get(time_column, "")
            yield Draft(row.cells.get(game_column, str(count)), day, clock, lines)


def _name(cell: str, row: Row) -> str:
    if points_in(cell) is not None:
        raise SheetError("not_a_name", row.number, value=quoted(cell))
    return "" if is_absent(cell) else cell
