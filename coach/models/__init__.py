from coach.models.analysis import UNFINISHED, Analysis
from coach.models.habits import StudiedGame
from coach.models.puzzle import Puzzle, PuzzleAttempt, PuzzleDay

__all__ = ["UNFINISHED", "Analysis", "Puzzle", "PuzzleAttempt", "PuzzleDay", "StudiedGame"]
