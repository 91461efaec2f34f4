"""CSV that a spreadsheet opens with its letters, columns and numbers right, and with names left as text."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator

Cell = str | int | float | None

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
# What a spreadsheet would run as a formula, or turn into a number, a date or a truth value.
_NOT_TEXT = re.compile(
    rf"""\s*[=+\-@].* | [\t\r\n].*
    | \.?\d[\d\s.,:/%-]*(e[+-]?\d+)?
    | {_MONTH}[ /-]?\d+ | \d+[ /-]?{_MONTH}[ /\d-]*
    | true | false""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)


def csv_lines(rows: Iterable[Iterable[Cell]], *, decimal_comma: bool) -> Iterator[str]:
    """Where the comma is the decimal mark, spreadsheets expect semicolons between columns."""
    # Without the byte order mark, Excel reads UTF-8 as the local code page.
    yield "\ufeff"
    for row in rows:
        line = io.StringIO()
        csv.writer(line, delimiter=";" if decimal_comma else ",").writerow(
            _write(cell, decimal_comma) for cell in row
        )
        yield line.getvalue()


def _write(cell: Cell, decimal_comma: bool) -> Cell:
    if isinstance(cell, float):
        number = f"{cell:z.6f}".rstrip("0").rstrip(".")
        return number.replace(".", ",") if decimal_comma else number
    if isinstance(cell, str) and _NOT_TEXT.fullmatch(unicodedata.normalize("NFKC", cell)):
        return f"'{cell}"
    return cell
