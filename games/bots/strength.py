"""The house bots' fixed ratings. Stored ratings rest on them, so they stay when a bot is retrained."""

RATINGS: dict[str, float] = {"easy": 1411.0, "normal": 1500.0, "strong": 1568.0}
