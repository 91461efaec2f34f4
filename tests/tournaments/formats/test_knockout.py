from fractions import Fraction

import pytest

from tests.tournaments.formats.helpers import (
    ANY_SIZE,
    FOUR,
    check_round,
    field_of,
    random_event,
    random_result,
)
from tournaments.formats import Entrant, Sizes, advancing, knockout_rounds, seat_knockout
from tournaments.scoring import Adjustment, GameResult, SeatResult


def game(match, scores):
    seats = (
        SeatResult(e, 1 + sum(other > score for other in scores.values()), score)
        for e, score in scores.items()
    )
    return GameResult(1, tuple(seats), match)


def by_seed(field, sizes=FOUR):
    seatings = seat_knockout(field, sizes)
    return [
        game(match, {entry: 99 - entry for entry in seating.entries})
        for match, seating in enumerate(seatings)
    ]


def ids(field):
    return [entrant.id for entrant in field]


def test_seeds_snake_across_the_tables():
    assert [seating.entries for seating in seat_knockout(field_of(16), FOUR)] == [
        (0, 7, 8, 15),
        (1, 6, 9, 14),
        (2, 5, 10, 13),
        (3, 4, 11, 12),
    ]


def test_top_seeds_get_the_smaller_tables():
    assert [len(seating.entries) for seating in seat_knockout(field_of(14), FOUR)] == [3, 3, 4, 4]


@pytest.mark.parametrize(
    ("size", "fields"),
    [(4, [64, 32, 16, 8, 4]), (4, [14, 8, 4]), (4, [11, 4]), (4, [5]), (3, [12, 6, 3]), (6, [20, 12, 6])],
)
def test_each_round_after_the_first_has_full_tables(size, fields):
    sizes, field, seen = Sizes(size, ANY_SIZE), field_of(fields[0]), []
    while field:
        seen.append(len(field))
        field = advancing(field, by_seed(field, sizes), sizes)
    assert seen == fields
    assert knockout_rounds(fields[0], sizes) == len(fields)


def test_a_spare_place_goes_to_the_best_runner_up():
    games = [game(0, {0: 21, 5: 9, 6: 1}), game(1, {1: 21, 4: 9, 7: 1}), game(2, {2: 21, 3: 2, 8: 20})]
    assert ids(advancing(field_of(9), games, FOUR)) == [0, 1, 2, 8]


def test_a_tie_at_the_cut_goes_to_wins_then_card_share_then_seed():
    def second(*scores):
        games = [game(0, dict(zip((0, 3, 4, 7), line, strict=True))) for line in scores]
        return ids(advancing(field_of(8), [*games, game(1, {1: 9, 2: 8, 5: 1, 6: 0})], FOUR))[-1]

    assert second((20, 19, 21, 0), (21, 20, 0, 1), (21, 10, 10, 0)) == 4
    assert second((21, 10, 9, 0), (21, 2, 11, 0)) == 4
    assert second((21, 10, 10, 0)) == 3


def test_an_absent_player_passes_the_place_down_their_table():
    assert ids(advancing(field_of(8), by_seed(field_of(8)), FOUR, absent={0})) == [1, 2, 3, 4]


def test_an_adjustment_counts_in_its_own_round():
    field = field_of(8)
    assert 0 not in ids(advancing(field, by_seed(field), FOUR, adjustments=[Adjustment(0, Fraction(-7), 1)]))
    assert 0 in ids(advancing(field, by_seed(field), FOUR, adjustments=[Adjustment(0, Fraction(-7), 2)]))


def test_only_one_of_a_household_reaches_the_final():
    field = [Entrant(number, household=1 if number < 2 else None) for number in range(8)]
    assert ids(advancing(field, by_seed(field), FOUR)) == [0, 2, 3, 4]


def test_any_field_comes_to_an_end_with_households_apart():
    for seed in range(300):
        field, sizes, rng = random_event(seed)
        while len(field) > 1:
            seatings = seat_knockout(field, sizes)
            check_round(seatings, field, sizes)
            games = [random_result(seating, rng, match=match) for match, seating in enumerate(seatings)]
            before, field = field, advancing(field, games, sizes)
            assert set(field) < set(before)
            assert bool(field) == (len(seatings) > 1)
