"""Whether a game is fast, with its players at the table together, or slow, with them away between moves."""

LONGEST_FAST_CLOCK = 600


def is_slow(move_seconds: int) -> bool:
    return move_seconds > LONGEST_FAST_CLOCK
