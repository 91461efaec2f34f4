from datetime import UTC, datetime, time, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest

from tournaments.recurrence import Recurrence

BELGRADE = "Europe/Belgrade"


def utc(*parts):
    return datetime(*parts, tzinfo=UTC)


def test_a_daily_event_keeps_its_local_time_across_a_change():
    found = Recurrence("daily", BELGRADE, time(20)).between(utc(2026, 3, 28), utc(2026, 3, 30))
    assert list(found) == [utc(2026, 3, 28, 19), utc(2026, 3, 29, 18)]


def test_a_skipped_time_happens_an_hour_later_and_a_repeated_one_once():
    rule = Recurrence("daily", BELGRADE, time(2, 30))
    assert list(rule.between(utc(2026, 3, 28, 12), utc(2026, 3, 29, 12))) == [utc(2026, 3, 29, 1, 30)]
    assert list(rule.between(utc(2026, 10, 24, 12), utc(2026, 10, 25, 12))) == [utc(2026, 10, 25, 0, 30)]
    in_the_repeated_hour = datetime(2026, 10, 25, 2, 10, fold=1, tzinfo=ZoneInfo(BELGRADE))
    assert rule.after(in_the_repeated_hour) == utc(2026, 10, 26, 1, 30)


@pytest.mark.parametrize(
    "zone", [BELGRADE, "America/Santiago", "America/Nuuk", "Australia/Lord_Howe", "Asia/Kathmandu"]
)
@pytest.mark.parametrize("at", [time(0, 15), time(2, 15), time(23, 30)])
def test_a_year_has_one_a_day_wherever_the_search_starts(zone, at):
    rule = Recurrence("daily", zone, at)
    start = datetime(2025, 1, 1, tzinfo=ZoneInfo(zone))
    year = list(rule.between(start, start.replace(year=2026)))
    assert len(year) == 365
    for one, following in pairwise(year):
        assert timedelta(hours=23) <= following - one <= timedelta(hours=25)
        assert rule.after(following - timedelta(seconds=1)) == following


@pytest.mark.parametrize(("month", "day", "hours"), [(3, 29, 23), (10, 25, 25), (6, 1, 24)])
def test_an_hourly_event_happens_in_every_real_hour(month, day, hours):
    midnight = datetime(2026, month, day, tzinfo=ZoneInfo(BELGRADE))
    found = list(Recurrence("hourly", BELGRADE, time(0, 20)).between(midnight, midnight + timedelta(days=1)))
    assert len(found) == hours
    assert {later - earlier for earlier, later in pairwise(found)} == {timedelta(hours=1)}


def test_an_hourly_event_follows_the_local_minute():
    assert Recurrence("hourly", "Asia/Kathmandu", time(0, 0)).after(utc(2026, 1, 1)) == utc(2026, 1, 1, 0, 15)


def test_weekly_goes_by_the_local_weekday():
    assert Recurrence("weekly", "Pacific/Auckland", time(9), weekday=0).after(utc(2026, 1, 1)) == utc(
        2026, 1, 4, 20
    )


def test_monthly_falls_back_to_the_last_day():
    found = Recurrence("monthly", "UTC", time(12), day=31).between(utc(2028, 1, 1), utc(2028, 5, 1))
    assert [moment.day for moment in found] == [31, 29, 31, 30]


def test_between_leaves_out_its_start_and_takes_in_its_end():
    assert list(Recurrence("daily", "UTC", time(0)).between(utc(2026, 1, 1), utc(2026, 1, 2))) == [
        utc(2026, 1, 2)
    ]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"every": "yearly"}, "yearly"),
        ({"weekday": 7}, "weekday"),
        ({"day": 0}, "day of the month"),
        *(({"zone": zone}, "IANA") for zone in ["Mars/Olympus", "", "Europe", "../UTC", "a\0b", "x" * 999]),
    ],
)
def test_bad_rules_name_the_cause(change, cause):
    with pytest.raises(ValueError, match=cause):
        Recurrence(**{"every": "daily", "zone": "UTC", "at": time(0), **change})


def test_a_naive_moment_is_refused():
    with pytest.raises(ValueError, match="time zone"):
        Recurrence("daily", "UTC", time(0)).after(utc(2026, 1, 1).replace(tzinfo=None))
