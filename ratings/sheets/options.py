"""What settles an ambiguous sheet. Each option is also a flag of `punk rate`."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from punkbase.marks import gettext_noop
from ratings.sheets.limits import MOST_ROWS
from ratings.sheets.messages import Question, SheetError, Warnings, quoted

# Each option's choices, with their labels. An option that lists none takes its value from the user.
OPTIONS: dict[str, dict[str, str]] = {
    "numbers": {
        "places": gettext_noop("Places: 1 is best"),
        "points": gettext_noop("Points: more is better"),
    },
    "dates": {"dmy": gettext_noop("The day comes first"), "mdy": gettext_noop("The month comes first")},
    "parts": {"separate": gettext_noop("They are separate games"), "one": gettext_noop("It is one game")},
    "encoding": {
        "utf-8": "UTF-8",
        "windows-1250": gettext_noop("Central European (Windows-1250)"),
        "windows-1251": gettext_noop("Cyrillic (Windows-1251)"),
        "windows-1252": gettext_noop("Western European (Windows-1252)"),
    },
    "year": {},
    "tab": {},
}


@dataclass
class Reading:
    """One reading of a sheet: what was asked for, and the warnings so far."""

    options: Mapping[str, str]
    needs_dates: bool = True
    most_rows: int = MOST_ROWS
    warnings: Warnings = field(default_factory=Warnings)

    def __post_init__(self) -> None:
        self.options = {name: value for name in OPTIONS if (value := self.options.get(name))}
        for name, value in self.options.items():
            bad_year = name == "year" and not (len(value) == 4 and value.isdecimal() and int(value) >= 1900)
            if bad_year or (OPTIONS[name] and value not in OPTIONS[name]):
                raise SheetError("bad_option", option=name, value=quoted(value))

    def answer(self, option: str, row: int, **values: str) -> str:
        if option not in self.options:
            raise Question(option, OPTIONS[option], row, **values)
        return self.options[option]
