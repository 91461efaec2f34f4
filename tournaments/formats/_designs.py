"""Schedules without repeats from finite fields, which reach cases that search does not."""

from functools import cache
from itertools import product

from tournaments.formats._plan import Round


def transversal_rounds(size: int, tables: int, rounds: int) -> list[Round]:
    """Up to `rounds` rounds for size * tables players in which no pair meets twice; none if no field fits.

    Players form `size` groups of `tables`. In round r, table t seats player t + r * g of each group g, so
    players of different groups meet in exactly one round. After those, the groups play among themselves.
    """
    if tables == 1:
        return [[list(range(size))]]
    fields = _prime_powers(tables)
    if any(prime**power < size for prime, power in fields):
        return []
    schedule = []
    for round_ in range(min(rounds, tables)):
        seats = [_line(fields, round_, group) for group in range(size)]
        schedule.append(
            [[group * tables + seats[group][table] for group in range(size)] for table in range(tables)]
        )
    if rounds > tables and tables % size == 0:
        inner = transversal_rounds(size, tables // size, rounds - tables)
        for within in inner or [[list(range(first, first + size)) for first in range(0, tables, size)]]:
            schedule.append(
                [[group * tables + player for player in table] for group in range(size) for table in within]
            )
    return schedule


def _line(fields: list[tuple[int, int]], round_: int, group: int) -> list[int]:
    """t + round * group for every t, in the product of the fields (MacNeish)."""
    line = [0]
    for prime, power in fields:
        order = prime**power
        round_, digit = divmod(round_, order)
        shift = _multiply(digit, group, prime, power)
        line = [earlier * order + _add(t, shift, prime) for earlier in line for t in range(order)]
    return line


def _prime_powers(number: int) -> list[tuple[int, int]]:
    factors = []
    for prime in range(2, number + 1):
        power = 0
        while number % prime == 0:
            number, power = number // prime, power + 1
        if power:
            factors.append((prime, power))
    return factors


# An element of GF(prime ** power) is a polynomial, written with its coefficients as base-prime digits.
def _add(a: int, b: int, prime: int) -> int:
    total, place = 0, 1
    while a or b:
        total += (a + b) % prime * place
        a, b, place = a // prime, b // prime, place * prime
    return total


def _multiply(a: int, b: int, prime: int, power: int) -> int:
    if a == 0 or b == 0:
        return 0
    powers = _generator_powers(prime, power)
    return powers[(powers.index(a) + powers.index(b)) % len(powers)]


@cache
def _generator_powers(prime: int, power: int) -> tuple[int, ...]:
    """1, x, x², … modulo the first polynomial under which they run through every non-zero element."""
    order = prime**power
    for modulus in product(range(prime), repeat=power):
        digits, powers = [1] + [0] * (power - 1), []
        for _ in range(order - 1):
            powers.append(sum(digit * prime**place for place, digit in enumerate(digits)))
            digits = [
                (low + digits[-1] * term) % prime for low, term in zip([0, *digits], modulus, strict=False)
            ]
        if modulus[0] and len(set(powers)) == order - 1:
            return tuple(powers)
    raise AssertionError("Every finite field has a primitive polynomial.")
