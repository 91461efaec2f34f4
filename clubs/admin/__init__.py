from clubs.admin import clubs

__all__ = ["clubs"]
