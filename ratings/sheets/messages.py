"""What the reader has to say: faults, questions and warnings, each ready for translation."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from punkbase.marks import gettext_noop

TEXTS = {
    # The file.
    "too_large": gettext_noop("the file is larger than %(most)s MB"),
    "too_many_rows": gettext_noop("the sheet has too many rows; the most is %(most)s"),
    "too_many_columns": gettext_noop("a cell lies too far to the right; the last column is number %(most)s"),
    "unpacks_too_large": gettext_noop("the workbook unpacks to more than %(most)s MB; save the sheet as CSV"),
    "too_many_cells": gettext_noop("the workbook has too many cells or tabs; save the sheet as CSV"),
    "not_xlsx": gettext_noop("this can't be opened as an xlsx workbook; save the sheet as CSV or xlsx"),
    "bad_text": gettext_noop("the text is not valid %(encoding)s; save the file as UTF-8"),
    "open_quote": gettext_noop("a double quote opens here and is not closed"),
    "long_cell": gettext_noop("a cell is too long; is a double quote left open?"),
    "empty": gettext_noop("the file is empty"),
    "bad_option": gettext_noop("%(value)s is not a choice for %(option)s"),
    # The header.
    "no_header": gettext_noop("no header found; put a row with game, player and place above the results"),
    "two_columns": gettext_noop("two columns are headed %(heading)s"),
    "unknown_column": gettext_noop(
        "the column %(heading)s holds text, not points; head it “player” or “note”, whichever it is"
    ),
    "no_results": gettext_noop("there are no results under the header"),
    # A row.
    "extra_cells": gettext_noop(
        "there are more cells than the header has; name the column, or put a cell that holds the "
        "separator in quotes"
    ),
    "no_player": gettext_noop("the player is missing"),
    "no_game": gettext_noop("the game is missing"),
    "long_name": gettext_noop("a name is longer than %(most)s characters"),
    "control_character": gettext_noop("the name %(name)s holds a control character"),
    "not_a_name": gettext_noop("%(value)s stands where a player's name should"),
    "no_place": gettext_noop("the place of %(player)s in game %(game)s is missing"),
    "no_points": gettext_noop("the points of %(player)s in game %(game)s are missing"),
    "bad_place": gettext_noop("the place of %(player)s is %(value)s; write a whole number from 1"),
    "bad_points": gettext_noop("the points of %(player)s are %(value)s; write a plain number"),
    "bad_date": gettext_noop("%(value)s is not a date; write it like 2026-03-18"),
    "bad_time": gettext_noop("%(value)s is not a time; write it like 19:30"),
    "listed_twice": gettext_noop("%(player)s is listed twice in game %(game)s (also on line %(other)s)"),
    "one_player": gettext_noop("game %(game)s has only one player"),
    "too_many_players": gettext_noop("game %(game)s has more than %(most)s players"),
    # Questions.
    "numbers": gettext_noop("the numbers could be places or points"),
    "dates": gettext_noop("in %(value)s, either the day or the month could come first"),
    "year": gettext_noop("the date %(value)s has no year"),
    "parts": gettext_noop("game %(game)s looks like several games under one name"),
    "tab": gettext_noop("several tabs of the workbook hold results"),
    # Warnings.
    "code_page": gettext_noop("the file is not UTF-8 and was read as %(encoding)s; check the names"),
    "goes_on": gettext_noop("game %(game)s goes on after other games; all its rows are rated as one game"),
    "differs": gettext_noop(
        "the rows of game %(game)s differ in date, round or table, but are rated as one game"
    ),
    "many_players": gettext_noop("game %(game)s has more players than a table seats; is it several games?"),
    "shared_places": gettext_noop("game %(game)s has several firsts and seconds; is it several games?"),
    "points_disagree": gettext_noop("in game %(game)s the places don't follow the points; the places count"),
    "points_left_out": gettext_noop(
        "the points in game %(game)s are not all whole numbers, so only places are kept"
    ),
    "annulled": gettext_noop("game %(game)s is marked as annulled, but has places and is counted"),
    "tie": gettext_noop("%(value)s is read as several players who tied"),
    "unplayed": gettext_noop("game %(game)s has no result and is left out"),
    "total_row": gettext_noop("this row adds up the rows above it and is left out"),
    "column_left_out": gettext_noop("the column %(heading)s holds no points and is left out"),
    "date_order": gettext_noop("game %(game)s is dated before the game above it"),
    "future": gettext_noop("this game is dated in the future, so it is rated after games played until then"),
}
_IN_ROW = gettext_noop("Row %(row)s: %(problem)s")


def in_row(row: int, problem: str, gettext: Callable[[str], str] = str) -> str:
    return gettext(_IN_ROW) % {"row": row, "problem": problem}


class Message(NamedTuple):
    code: str
    values: Mapping[str, str | int]
    row: int | None = None

    def problem(self, gettext: Callable[[str], str] = str) -> str:
        return gettext(TEXTS[self.code]) % self.values

    def render(self, gettext: Callable[[str], str] = str) -> str:
        """A sentence for a page. It is plain text, and holds words from the file."""
        problem = self.problem(gettext)
        if self.row:
            problem = in_row(self.row, problem, gettext)
        return problem[0].upper() + problem[1:] + ("" if problem.endswith("?") else ".")

    def __str__(self) -> str:
        return f"line {self.row}: {self.problem()}" if self.row else self.problem()


class SheetError(ValueError):
    """The sheet can't be read."""

    def __init__(self, code: str, row: int | None = None, **values: str | int) -> None:
        self.message = Message(code, values, row)
        super().__init__(str(self.message))


class Question(SheetError):
    """The sheet can be read in several ways. Read it again with `option` set to a key of `choices`."""

    def __init__(
        self, option: str, choices: Mapping[str, str], row: int | None = None, **values: str | int
    ) -> None:
        super().__init__(option, row, **values)
        self.option, self.choices = option, dict(choices)


class Warnings:
    """Keeps the first few of each kind, since a habit of the sheet's author repeats on every row."""

    _OF_A_KIND = 5

    def __init__(self) -> None:
        self._kinds: dict[str, list[Message]] = {}

    def add(self, code: str, row: int | None = None, **values: str | int) -> None:
        kept = self._kinds.setdefault(code, [])
        if len(kept) < self._OF_A_KIND:
            kept.append(Message(code, values, row))

    def in_order(self) -> list[Message]:
        return sorted(
            (each for kept in self._kinds.values() for each in kept), key=lambda each: each.row or 0
        )


def quoted(cell: str) -> str:
    """Short, and with nothing in it that a terminal would obey."""
    return repr(cell[:40])
