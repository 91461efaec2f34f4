import random
from itertools import combinations

import pytest

from tests.tournaments.formats.helpers import ANY_SIZE, FOUR, check_round, field_of
from tournaments.formats import Entrant, Sizes, TooFew, draw_league, seat_knockout, seat_swiss


def shape(field, sizes):
    seatings = seat_knockout(field, sizes)
    check_round(seatings, field, sizes)
    return sorted(((len(seating.entries), seating.fillers) for seating in seatings), reverse=True)


@pytest.mark.parametrize(
    ("players", "size", "tables"),
    [
        (14, 4, [4, 4, 3, 3]),
        (9, 4, [3, 3, 3]),
        (5, 4, [5]),
        (3, 6, [3]),
        (2, 4, [2]),
        (7, 3, [4, 3]),
        (8, 3, [5, 3]),
        (7, 6, [4, 3]),
        (11, 5, [4, 4, 3]),
        (22, 6, [6, 6, 5, 5]),
    ],
)
def test_smaller_tables_and_else_one_larger(players, size, tables):
    assert shape(field_of(players), Sizes(size, ANY_SIZE)) == [(count, 0) for count in tables]


@pytest.mark.parametrize(
    ("players", "sizes", "tables"),
    [
        (14, Sizes(4, ANY_SIZE, fill=True), [(4, 0), (4, 0), (3, 1), (3, 1)]),
        (5, Sizes(4, ANY_SIZE, fill=True), [(3, 1), (2, 2)]),
        (14, Sizes(4, frozenset({4})), [(4, 0), (4, 0), (3, 1), (3, 1)]),
        (13, Sizes(4, frozenset({4, 5})), [(5, 0), (4, 0), (4, 0)]),
        (2, Sizes(4, frozenset({3, 4})), [(2, 1)]),
        (11, Sizes(5, frozenset({3, 5})), [(5, 0), (3, 0), (3, 0)]),
    ],
)
def test_fillers_when_chosen_or_when_the_variant_lacks_the_size(players, sizes, tables):
    assert shape(field_of(players), sizes) == tables


@pytest.mark.parametrize("size", [3, 4, 5, 6])
def test_fillers_come_only_when_no_split_exists(size):
    others = [other for other in range(3, 8) if other != size]
    for extra in (chosen for count in range(5) for chosen in combinations(others, count)):
        allowed = frozenset({size, *extra})
        ordinary = {0}
        for players in range(1, 31):
            if any(players - table in ordinary for table in allowed if table <= size):
                ordinary.add(players)
        for players in range(3, 31):
            fits = any(players - table in ordinary for table in allowed)
            assert any(fillers for _, fillers in shape(field_of(players), Sizes(size, allowed))) != fits


def test_a_household_gets_a_table_for_each_member():
    field = [Entrant(number, household=1 if number < 4 else None) for number in range(12)]
    assert shape(field, FOUR) == [(3, 0)] * 4
    assert shape(field[:2], FOUR) == [(1, 2), (1, 2)]


@pytest.mark.parametrize("players", [0, 1])
def test_too_few_says_why(players):
    field, rng = field_of(players), random.Random(0)
    for seat in lambda: seat_swiss(field, [], FOUR, rng), lambda: draw_league(field, 2, [], FOUR, rng):
        with pytest.raises(TooFew, match=f"there are {players}"):
            seat()


def test_bad_input_is_refused():
    with pytest.raises(ValueError, match="table of 5"):
        Sizes(5, frozenset({4}))
    with pytest.raises(ValueError, match="twice"):
        seat_knockout([Entrant(1), Entrant(2), Entrant(1)], FOUR)
