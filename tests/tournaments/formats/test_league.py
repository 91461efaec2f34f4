import random
from collections import Counter
from itertools import combinations

import pytest

from tests.tournaments.formats.helpers import (
    ANY_SIZE,
    FOUR,
    check_round,
    field_of,
    flat,
    odd_table_spread,
    random_event,
    repeats,
)
from tournaments.formats import Entrant, Sizes, _cyclic, _timetable, draw_league, league


@pytest.fixture
def short_search(monkeypatch):
    monkeypatch.setattr(_timetable, "_MOST_STEPS", 150)
    monkeypatch.setattr(_cyclic, "_TRIES", 1)
    monkeypatch.setattr(league, "_STEPS", 100)


def draw(field, rounds, sizes=FOUR, seed=0, history=(), drawn=()):
    schedule = draw_league(field, rounds, history, sizes, random.Random(seed), drawn)
    assert len(schedule) == rounds
    for seatings in schedule:
        check_round(seatings, field, sizes)
    return schedule


@pytest.mark.parametrize(
    ("players", "rounds", "size"),
    [
        (16, 5, 4),
        (32, 7, 4),
        (25, 6, 5),
        (32, 9, 4),
        (27, 13, 3),
        (64, 21, 4),
        (80, 20, 4),
        (48, 8, 6),
        (200, 10, 4),
    ],
)
def test_no_repeats(players, rounds, size):
    for seed in range(3):
        assert repeats(flat(draw(field_of(players), rounds, Sizes(size, ANY_SIZE), seed))) == 0


@pytest.mark.parametrize(("players", "rounds", "size"), [(15, 7, 3), (24, 7, 4)])
def test_no_repeats_where_no_finite_field_fits(players, rounds, size):
    assert repeats(flat(draw(field_of(players), rounds, Sizes(size, ANY_SIZE)))) == 0


def test_an_uneven_field_has_no_repeats_and_shares_the_small_tables():
    played = flat(draw(field_of(30), 7))
    assert (repeats(played), odd_table_spread(played, 4)) == (0, 1)


def test_unavoidable_repeats_are_spread_evenly():
    met = Counter(
        pair for seating in flat(draw(field_of(16), 10)) for pair in combinations(seating.entries, 2)
    )
    assert Counter(met.values()) == {2: 120}


def test_eight_players_meet_everyone_in_three_rounds(short_search):
    assert repeats(flat(draw(field_of(8), 3))) == 3 * 12 - 28


def test_a_redraw_of_the_same_field_changes_nothing():
    schedule = draw(field_of(32), 7)
    assert draw(field_of(32), 4, seed=5, history=flat(schedule[:3]), drawn=schedule[3:]) == schedule[3:]


@pytest.mark.parametrize(
    "after", [field_of(31), [*field_of(31), Entrant(99)]], ids=["withdrawal", "and a latecomer"]
)
def test_a_redraw_keeps_a_perfect_schedule_perfect(after):
    schedule = draw(field_of(32), 7)
    rest = draw(after, 4, history=flat(schedule[:3]), drawn=schedule[3:])
    assert repeats(flat(schedule[:3] + rest)) == 0


def test_any_field_is_drawn_and_redrawn_with_households_apart(short_search):
    for seed in range(30):
        field, sizes, rng = random_event(seed)
        schedule = draw(field, 3, sizes, seed)
        changed = [*rng.sample(field, rng.randint(1, len(field))), Entrant(1, field[0].household)]
        draw(changed, 2, sizes, seed, schedule[0], schedule[1:])
