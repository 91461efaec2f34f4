import sys
from contextlib import suppress


class LaunchError(Exception):
    """Something that the person at the terminal can put right. Shown as a sentence, with no traceback."""


def say(message: str) -> None:
    # The terminal may be gone, or the log on a full disk.
    with suppress(OSError):
        print(message, file=sys.stderr, flush=True)
