import secrets

# No 0/O or 1/l/I: people read these aloud and type them from a screen.
_ALPHABET = "23456789abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ"


def short_id(length: int = 10) -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(length))


def is_short_id(text: str) -> bool:
    """Whether `text` is worth asking the database for."""
    return 0 < len(text) <= 32 and text.isascii() and text.isalnum()
