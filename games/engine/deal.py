"""The seed and all that follows from it: a shuffle that anyone can check, and chances that nobody can
foresee.
"""

import hmac
import random
import re
import secrets
from collections.abc import Iterable
from hashlib import sha256

_SEED = re.compile(r"[0-9a-f]{64}")


def new_seed() -> str:
    return secrets.token_hex(32)


def is_seed(value: object) -> bool:
    return isinstance(value, str) and _SEED.fullmatch(value) is not None


def commitment_of(seed: str) -> str:
    return sha256(seed.encode()).hexdigest()


def shuffle(pot: Iterable[int], seed: str, round: int) -> list[int]:
    # Digests sort as their hex does.
    prefix = f"{seed}:{round}:".encode()
    keyed = [(sha256(b"%b%d" % (prefix, index)).digest(), card) for index, card in enumerate(sorted(pot))]
    keyed.sort()
    return [card for _, card in keyed]


def secret_random(seed: str, turn: int, seat: int) -> random.Random:
    """Chance for a bot or a time-out: the same on a retry, and no clue to the seed or to any other turn."""
    return random.Random(hmac.digest(seed.encode(), f"move:{turn}:{seat}".encode(), "sha256"))
