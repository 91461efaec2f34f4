import threading
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.hashers import Argon2PasswordHasher
from django.db import connection

_hashing = threading.Lock()


class Argon2idHasher(Argon2PasswordHasher):
    """Argon2id at OWASP's parameters. Django's own take 100 MiB and eight threads a hash."""

    memory_cost = 19 * 1024
    time_cost = 2
    parallelism = 1

    def encode(self, password: str, salt: str) -> str:
        with _turn():
            return super().encode(_normalize(password), salt)

    def verify(self, password: str, encoded: str) -> bool:
        with _turn():
            return super().verify(_normalize(password), encoded)


def _normalize(password: str) -> str:
    # Keyboards differ on whether š is one code point or two.
    return unicodedata.normalize("NFKC", password)


@contextmanager
def _turn() -> Iterator[None]:
    """One hash at a time, so a class that signs in together leaves a core to the games."""
    if _hashing.locked() and not connection.in_atomic_block:
        connection.close()  # Nor may the queue sit on the pool's few connections.
    with _hashing:
        yield
