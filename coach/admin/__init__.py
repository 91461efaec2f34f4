from coach.admin.puzzles import PuzzleAdmin

__all__ = ["PuzzleAdmin"]
