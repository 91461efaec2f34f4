from clubs.admin import clubs, ladder, results

__all__ = ["clubs", "ladder", "results"]
