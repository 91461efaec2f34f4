"""The house bots' fixed ratings. `benchmarks/bot_ratings.py` measures them."""

RATINGS: dict[str, float] = {"easy": 1411.0, "normal": 1500.0, "strong": 1568.0}
