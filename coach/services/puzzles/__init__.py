"""The daily puzzle, and second tries at a game's mistakes."""
