"""Dates and times, as people write them. Whether the day or the month is first is settled once a sheet."""

# A sheet's times are those on the wall of the room.
# ruff: noqa: DTZ001, DTZ011

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from dateutil import parser

from ratings.sheets.messages import Question, SheetError, quoted
from ratings.sheets.names import plain
from ratings.sheets.options import Reading

When = tuple[date | None, time | None]

_NUMERIC = re.compile(r"(?:[a-z]+,? )?(\d{1,2})([./-]) ?(\d{1,2})(?:\2 ?(\d{4}|\d\d)\b(?!:))?\.?(?:,? (.+))?")
_YEAR_FIRST = re.compile(r"(\d{4})[./-] ?(\d{1,2})[./-] ?(\d{1,2})\.?(?:,?[ t](.+))?")
_TIME = re.compile(r"(\d{1,2})(?:[:.h](\d\d)(?::(\d\d))?)? ?(h|am|pm)?")
_SERIAL = re.compile(r"[3-6]\d{4}(?:[.,]\d+)?")  # a date cell that lost its format
_FIRST_SERIAL = datetime(1899, 12, 30)
_FILLERS = re.compile(r"\b(?:god|godine|g|u|poned\w+|utorak|sreda|cetvrtak|petak|subota|nedelja)\b\.?")
_NO_YEAR = 4  # a leap year, so that 29 February can be read
# Serbian months begin like English ones, but for these.
_SERBIAN_MONTHS = {"maj": "may", "avg": "aug", "okt": "oct"}
_MONTH = re.compile(
    r"\b(jan|feb|mar|apr|maj|jun|jul|avg|sep|okt|nov|dec)(?:uar|ruar|t|il|i|ust|temba?r|oba?r|emba?r)?a?\b"
)


def is_date(cell: str) -> bool:
    """A date with its year, in any order of day and month."""
    if len(cell) < 6 or _SERIAL.fullmatch(cell):
        return False
    for order in ("dmy", "mdy"):
        with suppress(SheetError):
            return Calendar([], Reading({"dates": order})).read(cell, "", 0)[0] is not None
    return False


class Calendar:
    def __init__(self, cells: Iterable[str], reading: Reading) -> None:
        """`cells` are all the sheet's dates. One 18/03 among them says what 04/03 is."""
        self._reading = reading
        self._known: dict[tuple[str, str], When] = {}
        self._doubted = False
        found = [
            match for cell in set(cells) if (match := _NUMERIC.fullmatch(_clean(cell))) and match[2] != "."
        ]
        orders = {
            order for match in found for order, part in (("dmy", 1), ("mdy", 3)) if int(match[part]) > 12
        }
        self._order = reading.options.get("dates") or (orders.pop() if len(orders) == 1 else None)

    def read(self, day: str, clock: str, row: int) -> When:
        if (day, clock) not in self._known:
            self._known[day, clock] = self._read(day, clock, row)
        return self._known[day, clock]

    def _read(self, day: str, clock: str, row: int) -> When:
        try:
            when = self._day(day, row) if day else (None, None)
        except Question as question:
            if self._reading.needs_dates:
                raise
            if not self._doubted:
                self._reading.warnings.add(question.option, row, **question.message.values)
            self._doubted = True
            return None, None
        except (ValueError, OverflowError):
            raise SheetError("bad_date", row, value=quoted(day)) from None
        try:
            return (when[0], _time(_clean(clock))) if clock else when
        except ValueError:
            raise SheetError("bad_time", row, value=quoted(clock)) from None

    def _day(self, cell: str, row: int) -> When:
        text = _clean(cell)
        if _SERIAL.fullmatch(text):
            moment = _FIRST_SERIAL + timedelta(seconds=round(float(text.replace(",", ".")) * 86400))
            return moment.date(), _unless_midnight(moment.time())
        if len(text) == 8 and text.isdecimal():
            (year, month, day), clock = date.fromisoformat(text).timetuple()[:3], None
        elif match := _YEAR_FIRST.fullmatch(text):
            (year, month, day), clock = map(int, match.groups()[:3]), _time(match[4]) if match[4] else None
        elif match := _NUMERIC.fullmatch(text):
            day, month, clock = int(match[1]), int(match[3]), _time(match[5]) if match[5] else None
            year = int(match[4]) + (2000 if len(match[4]) == 2 else 0) if match[4] else _NO_YEAR
            # With dots, the day always comes first.
            order = (
                self._reading.options.get("dates", "dmy") if match[2] == "." or day == month else self._order
            )
            if (order or self._reading.answer("dates", row, value=quoted(cell))) == "mdy":
                day, month = month, day
        else:
            # What the text leaves out comes from the default, so two defaults show what it says.
            moment, other = (
                parser.parse(text, default=default, ignoretz=True, dayfirst=True)
                for default in (datetime(_NO_YEAR, 1, 1), datetime(_NO_YEAR, 3, 2))
            )
            if moment != other:
                raise ValueError
            year, month, day, clock = moment.year, moment.month, moment.day, moment.time()
        if year == _NO_YEAR:
            date(year, month, day)  # a day that no year has is a fault, not a question
            year = self._year(cell, row)
        if year < 1900:
            raise ValueError
        return date(year, month, day), _unless_midnight(clock)

    def _year(self, cell: str, row: int) -> int:
        if "year" not in self._reading.options:
            years = [str(date.today().year - ago) for ago in range(4)]
            raise Question("year", {year: year for year in years}, row, value=quoted(cell))
        return int(self._reading.options["year"])


def _clean(cell: str) -> str:
    text = _MONTH.sub(lambda month: _SERBIAN_MONTHS.get(month[1], month[1]), plain(cell[:80]))
    return " ".join(_FILLERS.sub("", text).split()).lstrip("', ")


def _time(text: str) -> time:
    if (match := _TIME.fullmatch(text)) is None:
        return time.fromisoformat(text.upper().replace(" UTC", "Z").replace(" ", ""))
    hour = int(match[1])
    if match[4] in ("am", "pm"):
        hour = hour % 12 + (12 if match[4] == "pm" else 0)
    return time(hour, int(match[2] or 0), int(match[3] or 0))


def _unless_midnight(clock: time | None) -> time | None:
    """Spreadsheets write a date without a time as its midnight."""
    return None if clock == time() else clock
