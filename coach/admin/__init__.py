from coach.admin.habits import StudiedGameAdmin
from coach.admin.puzzles import PuzzleAdmin

__all__ = ["PuzzleAdmin", "StudiedGameAdmin"]
