"""From the bytes that an editor or a spreadsheet saved to text."""

import codecs

# UTF-32 first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class ResultsError(ValueError):
    """The file can't be rated. The message says why, and on which line."""

    def __init__(self, problem: str, line: int | None = None) -> None:
        super().__init__(f"line {line}: {problem}" if line else problem)


def decode(data: bytes) -> str:
    if data.startswith(_WORKBOOKS):
        raise ResultsError("this is a workbook or an archive; save the sheet as CSV")
    encoding = _encoding_of(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise ResultsError(
            f"the text is not valid {encoding.upper()}; save the file as UTF-8", line
        ) from None
    # Files joined end to end have marks in the middle, and DOS ended a file with Ctrl-Z.
    return text.replace("\ufeff", "").rstrip("\x1a\0")


def _encoding_of(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    start = data.rstrip(b"\0")[:4096]
    if start.count(0) > len(start) // 8:  # UTF-16 without a mark: half of each digit is zero
        return "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
    text = data.decode("utf-8", "replace")
    broken = text.count("\ufffd") - data.count("\ufffd".encode())
    whole = len(text) - len(text.encode("ascii", "ignore")) - broken
    # Mostly good UTF-8 is damaged UTF-8. Read as Windows-1250, its names would be garbled.
    return "windows-1250" if broken > whole else "utf-8"
