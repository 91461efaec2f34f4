import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ratings import formula
from ratings.formula import NEWCOMER, Result, Skill, after_absence, forecast, rate_game, update

quick = settings(max_examples=100, derandomize=True, deadline=None)
skills = st.builds(Skill, st.floats(900, 2100), st.floats(5, 40), st.integers(0, 3) | st.integers(0, 5000))
seats = st.lists(st.tuples(skills, st.integers(2, 9)), min_size=1, max_size=9)
weighted = st.lists(st.tuples(skills, st.floats(0, 1)), min_size=1, max_size=9)


def rate(table):
    return rate_game(*zip(*table, strict=True))


@quick
@given(skills, weighted)
def test_a_sole_winner_never_loses_and_a_sole_last_never_gains(player, others):
    won = update(player, [Result(other, 1.0, weight) for other, weight in others])
    lost = update(player, [Result(other, 0.0, weight) for other, weight in others])
    assert lost.skill.rating <= player.rating <= won.skill.rating


def test_the_refund_does_not_lift_a_newcomer_who_came_last_among_giants():
    giants = [(Skill(2100, 10, 900), place) for place in (1, 2, 3)]
    last = rate([(NEWCOMER, 4), *giants])[0]
    assert last.skill.rating < NEWCOMER.rating
    assert last.refund == 0


@quick
@given(skills, st.integers(1, 10), seats)
def test_equal_players_in_equal_places_move_equally(player, place, others):
    first, *_, last = rate([(player, place), *others, (player, place)])
    assert first == last


@quick
@given(skills, seats, st.randoms(use_true_random=False))
def test_seat_order_does_not_matter(player, others, rng):
    table = [(player, 5), *others]
    order = rng.sample(range(len(table)), len(table))
    updates = rate(table)
    assert rate([table[seat] for seat in order]) == [updates[seat] for seat in order]


@quick
@given(skills, skills)
def test_the_two_forecasts_of_a_pair_make_one(a, b):
    assert forecast(a, b) + forecast(b, a) == pytest.approx(1)


def test_400_points_are_odds_of_ten_to_one_and_uncertainty_shortens_them():
    assert forecast(Skill(1900, 0), Skill(1500, 0)) == pytest.approx(10 / 11)
    assert 0.5 < forecast(Skill(1900, 40), Skill(1500, 40)) < 10 / 11


def test_a_first_game_worked_by_hand():
    # Three results count 0.6 each. Variance 1 / (1/625 + q² × 0.45) = 619.23, so a pair is worth 2.139.
    updates = rate_game([NEWCOMER] * 4, [1, 2, 2, 4])
    assert [u.actual for u in updates] == [3, 1.5, 1.5, 0]
    assert [u.expected for u in updates] == [1.5] * 4
    assert [u.refund for u in updates] == pytest.approx([5, 2.5, 2.5, 0])
    assert [u.skill.rating for u in updates] == pytest.approx([1468.208, 1462.5, 1462.5, 1456.792], abs=1e-3)


def test_a_win_at_a_larger_table_is_worth_more_but_far_from_in_proportion():
    veteran = Skill(1500, 15, 10**6)
    two, four, ten = (rate_game([veteran] * n, range(n))[0].skill.rating - 1500 for n in (2, 4, 10))
    assert two < four < ten < 3 * two


def test_a_result_of_no_weight_is_left_out():
    real = Result(Skill(1520, 12, 80), 0.0)
    assert update(NEWCOMER, [real, Result(NEWCOMER, 1.0, 0.0)]) == update(NEWCOMER, [real])
    assert update(NEWCOMER, [Result(NEWCOMER, 1.0, 0.0)]).skill == NEWCOMER._replace(games=1)


def test_only_a_long_absence_widens_the_deviation_and_only_so_far():
    player = Skill(1540, 14, 300)
    assert after_absence(player, 30) == player
    assert 14 < after_absence(player, 60).deviation < after_absence(player, 365).deviation
    assert after_absence(player, 10_000) == Skill(1540, formula.WIDEST_DEVIATION, 300)


def test_a_league_centres_on_1500_and_finds_the_true_order():
    rng = random.Random(1)
    strengths = [-90, -45, -15, 15, 45, 90]
    players = [NEWCOMER] * 6
    for _ in range(1500):
        table = rng.sample(range(6), 4)
        # Gumbel luck gives exactly Elo's logistic chances for each pair.
        form = [strengths[p] - 400 / math.log(10) * math.log(rng.expovariate(1)) for p in table]
        for p, result in zip(table, rate_game([players[p] for p in table], [-f for f in form]), strict=True):
            players[p] = result.skill
    assert sum(p.rating for p in players) / 6 == pytest.approx(1500, abs=10)
    assert [p.rating - 1500 for p in players] == pytest.approx(strengths, abs=30)
