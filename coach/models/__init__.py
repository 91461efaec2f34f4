from coach.models.analysis import UNFINISHED, Analysis

__all__ = ["UNFINISHED", "Analysis"]
