"""From the bytes that an editor or a spreadsheet saved to rows of text."""

import codecs
import csv
import io
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import charset_normalizer

from ratings.sheets.messages import SheetError
from ratings.sheets.options import Reading
from ratings.sheets.values import place_in

DELIMITERS = ",;\t|"

# UTF-32 first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060"))


class Row(NamedTuple):
    number: int
    cells: dict[int, str]  # by column, without the blank ones
    width: int = 0


def decode(data: bytes, reading: Reading) -> str:
    encoding = reading.options.get("encoding") or _unicode_form(data)
    if encoding is None:
        likeliest = charset_normalizer.from_bytes(data, cp_isolation=["cp1250", "cp1251"], threshold=1).best()
        encoding = "windows-1251" if likeliest and likeliest.encoding == "cp1251" else "windows-1250"
        reading.warnings.add("code_page", encoding=encoding)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise SheetError("bad_text", line, encoding=encoding.upper()) from None
    # Files joined end to end have marks in the middle, and DOS ended a file with Ctrl-Z.
    return text.replace("\ufeff", "").rstrip("\x1a\0").replace("\r\n", "\n").replace("\r", "\n")


def _unicode_form(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    start = data.rstrip(b"\0")[:4096]
    if start.count(0) > len(start) // 8:  # UTF-16 without a mark: half of each digit is zero
        return "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
    text = data.decode("utf-8", "replace")
    broken = text.count("\ufffd") - data.count("\ufffd".encode())
    whole = len(text) - len(text.encode("ascii", "ignore")) - broken
    # Mostly good UTF-8 is damaged UTF-8. Read in a code page, its names would be garbled.
    return None if broken > whole else "utf-8"


def rows_of(text: str, delimiter: str, *, strict: bool = True) -> Iterator[Row]:
    """Each row that isn't blank, with the line that it starts on."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for raw in reader:
            if strict and reader.line_num > line and any(_holds_rows(cell, delimiter) for cell in raw):
                raise SheetError("open_quote", line)
            if cells := {column: kept for column, cell in enumerate(raw) if cell and (kept := tidy(cell))}:
                yield Row(line, cells, len(raw))
            line = reader.line_num + 1
    except csv.Error:
        if strict:
            raise SheetError("long_cell", line) from None


def _holds_rows(cell: str, delimiter: str) -> bool:
    """Tell rows that a stray quote swallowed from a note of several lines."""
    rows = [line.split(delimiter) for line in cell.splitlines()[1:] if line.count(delimiter) >= 2]
    return any(place_in(part.strip()) for row in rows for part in row)


def tidy(cell: str) -> str:
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell.translate(_INVISIBLE))
    return " ".join(cell.split())
