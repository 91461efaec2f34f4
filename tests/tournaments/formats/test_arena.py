import random

from tests.tournaments.formats.helpers import FOUR, check_round, random_event, repeats
from tournaments.formats import ARENA_PATIENCE, Entrant, Seating, Waiting, seat_arena, sit_out_seconds


def from_tables(count, seconds=0):
    return [
        Waiting(Entrant(entry), seconds, frozenset(range(entry - entry % 4, entry - entry % 4 + 4)))
        for entry in range(count * 4)
    ]


def seat(waiting, others_playing=True):
    return seat_arena(waiting, FOUR, random.Random(0), others_playing=others_playing)


def test_strangers_are_seated_at_once_and_the_longest_waiting_first():
    (seating,) = seat([Waiting(Entrant(entry), seconds=entry) for entry in range(6)])
    assert sorted(seating.entries) == [2, 3, 4, 5]


def test_a_table_waits_for_fresh_opponents_but_not_for_long():
    assert seat(from_tables(1)) == []
    assert [set(seating.entries) for seating in seat(from_tables(1, ARENA_PATIENCE))] == [{0, 1, 2, 3}]


def test_nobody_waits_when_no_other_game_could_free_an_opponent():
    assert seat(from_tables(1), others_playing=False) == [Seating((0, 1, 2, 3))]
    assert seat(from_tables(1)[:1], others_playing=False) == []


def test_a_pair_waits_for_a_third_while_others_play():
    assert seat(from_tables(1, seconds=999)[:2]) == []


def test_last_tables_are_broken_up():
    last = [Seating(tuple(range(first, first + 4))) for first in range(0, 16, 4)]
    for seconds in 0, ARENA_PATIENCE:
        seatings = seat(from_tables(4, seconds))
        assert len(seatings) == 4
        assert repeats(last + seatings) == 0


def test_each_forfeit_doubles_the_sit_out():
    assert [sit_out_seconds(forfeits) for forfeits in range(5)] == [0, 60, 120, 240, 480]
    assert sit_out_seconds(10**9) < 10**6


def test_any_queue_is_seated_with_households_apart():
    for seed in range(100):
        field, sizes, rng = random_event(seed)
        queue = [Waiting(entrant, rng.uniform(0, 11), frozenset({rng.choice(field).id})) for entrant in field]
        others_playing = bool(seed % 2)
        seatings = seat_arena(queue, sizes, rng, others_playing=others_playing)
        seated = {entry for seating in seatings for entry in seating.entries}
        check_round(
            seatings, [entrant for entrant in field if entrant.id in seated or not others_playing], sizes
        )
