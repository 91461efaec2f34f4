from clubs.admin import clubs, results

__all__ = ["clubs", "results"]
