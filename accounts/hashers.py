import threading
from typing import Any

from django.contrib.auth.hashers import Argon2PasswordHasher

# A whole class may sign in at once: the rest wait, and leave the memory and a core to the games.
_turns = threading.BoundedSemaphore(1)


class Argon2idHasher(Argon2PasswordHasher):
    """Argon2id at OWASP's parameters. Django's own take 100 MiB and eight threads a hash."""

    memory_cost = 19 * 1024
    time_cost = 2
    parallelism = 1

    def encode(self, password: str, salt: str) -> Any:
        with _turns:
            return super().encode(password, salt)

    def verify(self, password: str, encoded: str) -> bool:
        with _turns:
            return super().verify(password, encoded)
