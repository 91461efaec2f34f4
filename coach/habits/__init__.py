"""A player's habits over many games, beside what `strong` would do in the very same positions."""
