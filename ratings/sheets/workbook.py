"""From an xlsx workbook to rows of text. It is read as a stream, so a far-off cell costs no memory."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time
from typing import Any

from ratings.sheets import limits
from ratings.sheets.messages import SheetError
from ratings.sheets.text import Row, tidy

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # the second is the older xls, which is refused


class Workbook:
    def __init__(self, data: bytes) -> None:
        import openpyxl  # slow to import, and most sheets are CSV

        with _damage_refused():
            # zipfile never gives more of a member than the size declared for it.
            members = zipfile.ZipFile(io.BytesIO(data)).infolist()
            if sum(member.file_size for member in members) > limits.MOST_UNPACKED_BYTES:
                raise SheetError("unpacks_too_large", most=limits.MOST_UNPACKED_BYTES // 1_000_000)
            if any(
                member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members
            ):
                raise SheetError("not_xlsx")
            with warnings.catch_warnings(action="ignore"):  # about styles and extensions
                book = openpyxl.load_workbook(
                    io.BytesIO(data), read_only=True, data_only=True, keep_links=False
                )
            self.tabs: dict[str, Any] = {
                tab.title: tab for tab in book.worksheets if tab.sheet_state == "visible"
            }
        if len(self.tabs) > limits.MOST_TABS:
            raise SheetError("too_many_cells")
        self._cells = 0

    def rows_of(self, name: str) -> Iterator[Row]:
        tab = self.tabs[name]
        tab.reset_dimensions()  # the size that a tab declares may be wrong
        with _damage_refused():
            for number, values in enumerate(tab.iter_rows(values_only=True), 1):
                self._cells += len(values) + 5  # even a blank row takes time
                if number > limits.LAST_ROW or self._cells > limits.MOST_CELLS:
                    raise SheetError("too_many_cells")
                if values and (
                    cells := {
                        column: text
                        for column, value in enumerate(values)
                        if value is not None and (text := _text(value))
                    }
                ):
                    yield Row(number, cells, len(values))


def _text(value: object) -> str:
    if isinstance(value, str):
        # Any number of cells can share one huge string. What is kept is still too long for a name.
        return tidy(value[: 2 * limits.LONGEST_NAME])
    if isinstance(value, date | time):
        return value.isoformat().removesuffix("T00:00:00")
    return f"{value:.2f}" if isinstance(value, float) and abs(value) < 1000 else str(value)


@contextmanager
def _damage_refused() -> Iterator[None]:
    try:
        yield
    except SheetError:
        raise
    except Exception as error:  # openpyxl lets through whatever zip, zlib, XML and its own checks raise
        raise SheetError("not_xlsx") from error
