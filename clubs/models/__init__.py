from clubs.models.clubs import Announcement, Club
from clubs.models.members import Member
from clubs.models.results import Result, ResultSeat, ResultVersion

__all__ = ["Announcement", "Club", "Member", "Result", "ResultSeat", "ResultVersion"]
