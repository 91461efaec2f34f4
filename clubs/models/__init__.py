from clubs.models.clubs import Announcement, Club, ClubReport
from clubs.models.members import Member
from clubs.models.results import Result, ResultSeat, ResultVersion

__all__ = ["Announcement", "Club", "ClubReport", "Member", "Result", "ResultSeat", "ResultVersion"]
