import random
from fractions import Fraction

from tournaments.scoring.season import event_points, season_lines


def test_an_event_gives_the_share_of_others_beaten_with_a_tie_as_half():
    assert event_points({1: 1, 2: 2, 3: 2, 4: 4, 5: 9}) == {1: 100, 2: 62.5, 3: 62.5, 4: 25, 5: 0}
    assert event_points({7: 3}) == {7: 0}


def test_any_event_agrees_with_comparing_each_pair():
    chance = random.Random(14)
    for _ in range(50):
        ranks = {member: chance.randint(1, 6) for member in range(chance.randint(2, 12))}
        for member, points in event_points(ranks).items():
            others = [rank for other, rank in ranks.items() if other != member]
            halves = sum(2 * (ranks[member] < rank) + (ranks[member] == rank) for rank in others)
            assert points == Fraction(50 * halves, len(others))


def test_the_best_events_count_and_equal_totals_share_a_rank():
    events = {"a": {1: 1, 2: 2, 3: 3}, "b": {1: 3, 2: 2, 3: 1}, "c": {2: 2, 4: 1, 3: 3}}
    lines = [(line.member, line.rank, line.points, line.dropped) for line in season_lines(events, 1)]
    assert lines == [(1, 1, 100, {"b"}), (3, 1, 100, {"a", "c"}), (4, 1, 100, set()), (2, 4, 50, {"b", "c"})]
    assert season_lines(events)[0].points == 150
