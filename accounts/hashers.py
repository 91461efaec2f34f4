import threading
import unicodedata

from django.contrib.auth.hashers import Argon2PasswordHasher

# One hash at a time, so a class that signs in together leaves a core to the games.
_hashing = threading.Lock()


class Argon2idHasher(Argon2PasswordHasher):
    """Argon2id at OWASP's parameters. Django's own take 100 MiB and eight threads a hash."""

    memory_cost = 19 * 1024
    time_cost = 2
    parallelism = 1

    def encode(self, password: str, salt: str) -> str:
        with _hashing:
            return super().encode(_normalize(password), salt)

    def verify(self, password: str, encoded: str) -> bool:
        with _hashing:
            return super().verify(_normalize(password), encoded)


def _normalize(password: str) -> str:
    # Keyboards differ on whether š is one code point or two.
    return unicodedata.normalize("NFKC", password)
