"""When a recurring event happens, by the clocks of its time zone."""

import calendar
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import count
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

FREQUENCIES = ("quarter", "hourly", "daily", "weekly", "monthly")


@dataclass(frozen=True)
class Recurrence:
    """A local time that repeats. `weekday` 0 is Monday; a `day` past a month's end means its last.

    A time that the clocks skip happens as much later as they jumped, and one that they repeat happens the
    first time. An hourly event uses only the minute of `at`, and happens in every real hour. A "quarter"
    event happens then too, and at each quarter of an hour from it.
    """

    every: str
    zone: str
    at: time
    weekday: int = 0
    day: int = 1

    def __post_init__(self) -> None:
        if self.every not in FREQUENCIES:
            raise ValueError(f"An event recurs {', '.join(FREQUENCIES)}; not {self.every!r}.")
        if not 0 <= self.weekday <= 6:
            raise ValueError("The weekday must be from 0 (Monday) to 6 (Sunday).")
        if not 1 <= self.day <= 31:
            raise ValueError("The day of the month must be from 1 to 31.")
        try:
            ZoneInfo(self.zone)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError(f"{self.zone!r} is not an IANA time zone, such as Europe/Belgrade.") from None

    def after(self, moment: datetime) -> datetime:
        """The first occurrence later than `moment`, in UTC."""
        if moment.utcoffset() is None:
            raise ValueError("The moment needs a time zone.")
        moment = moment.astimezone(UTC)
        candidates = self._hours(moment) if self.every in ("quarter", "hourly") else self._days(moment)
        return next(candidate for candidate in candidates if candidate > moment)

    def between(self, start: datetime, end: datetime) -> Iterator[datetime]:
        """The occurrences after `start`, up to and including `end`."""
        while (start := self.after(start)) <= end:
            yield start

    def _hours(self, moment: datetime) -> Iterator[datetime]:
        # Every zone is a whole number of quarter hours from UTC, and some change by half an hour.
        zone = ZoneInfo(self.zone)
        first = moment.replace(minute=self.at.minute % 15, second=0, microsecond=0)
        for quarters in range(24 * 4):
            candidate = first + timedelta(minutes=15 * quarters)
            if self.every == "quarter" or candidate.astimezone(zone).minute == self.at.minute:
                yield candidate

    def _days(self, moment: datetime) -> Iterator[datetime]:
        # From yesterday, because a skipped time can slip past midnight.
        zone = ZoneInfo(self.zone)
        for days in count(-1):
            day = moment.astimezone(zone).date() + timedelta(days=days)
            if self._falls_on(day):
                yield datetime.combine(day, time(self.at.hour, self.at.minute), zone).astimezone(UTC)

    def _falls_on(self, day: date) -> bool:
        if self.every == "weekly":
            return day.weekday() == self.weekday
        if self.every == "monthly":
            return day.day == min(self.day, calendar.monthrange(day.year, day.month)[1])
        return True
