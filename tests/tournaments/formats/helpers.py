import random
from collections import Counter
from itertools import combinations

from tournaments.formats import Entrant, Sizes, seat_swiss
from tournaments.scoring import GameResult, SeatResult, standings

ANY_SIZE = frozenset(range(2, 11))
FOUR = Sizes(4, ANY_SIZE)


def field_of(count):
    return [Entrant(number) for number in range(count)]


def flat(rounds):
    return [seating for seatings in rounds for seating in seatings]


def repeats(seatings):
    met = Counter(pair for seating in seatings for pair in combinations(sorted(seating.entries), 2))
    return met.total() - len(met)


def odd_table_spread(seatings, size):
    odd = Counter()
    for seating in seatings:
        for entry in seating.entries:
            odd[entry] += len(seating.entries) != size
    return max(odd.values()) - min(odd.values())


def random_result(seating, rng, round_=1, match=0):
    scores = [rng.randrange(22) for _ in range(seating.size)]
    entries = [*seating.entries, *[None] * seating.fillers]
    seats = (
        SeatResult(entry, 1 + sum(other > score for other in scores), score)
        for entry, score in zip(entries, scores, strict=True)
    )
    return GameResult(round_, tuple(seats), match)


def play_swiss(field, rounds, sizes, seed):
    rng = random.Random(seed)
    by_id = {entrant.id: entrant for entrant in field}
    played, games = [], []
    for round_ in range(1, rounds + 1):
        order = [by_id[line.entry] for line in standings(list(by_id), games)]
        played.append(seat_swiss(order, flat(played), sizes, rng))
        games += [random_result(seating, rng, round_) for seating in played[-1]]
    return played


def random_event(seed):
    """A field with households of any size, and any set of table sizes."""
    rng = random.Random(seed)
    homes = rng.choice([1, 2, 5, 20])
    related = rng.choice([0, 0.2, 0.6, 1])
    field = [
        Entrant(100 + number * 7, rng.randrange(homes) if rng.random() < related else None)
        for number in range(rng.randint(2, 26))
    ]
    size = rng.randint(3, 6)
    allowed = frozenset({size, *rng.sample(range(2, 11), rng.randint(0, 9))})
    return field, Sizes(size, allowed, fill=rng.random() < 0.25), rng


def check_round(seatings, field, sizes):
    home = {entrant.id: entrant.household for entrant in field}
    assert sorted(entry for seating in seatings for entry in seating.entries) == sorted(home)
    assert sum(seating.size > sizes.preferred for seating in seatings) <= 1
    for seating in seatings:
        assert seating.entries
        assert seating.size == sizes.preferred if sizes.fill else seating.size in sizes.allowed
        homes = [home[entry] for entry in seating.entries if home[entry] is not None]
        assert len(homes) == len(set(homes))
