import sys


class LaunchError(Exception):
    """Something that the person at the terminal can put right. Shown as a sentence, with no traceback."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
