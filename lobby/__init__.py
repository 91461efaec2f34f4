"""The way in: the home page, the rules and lesson, and finding a game."""
