"""Finished games: finding them, stepping through them, and passing their records around."""
