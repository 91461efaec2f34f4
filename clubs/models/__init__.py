from clubs.models.clubs import Announcement, Club, ClubReport
from clubs.models.imports import Import
from clubs.models.ladder import Standing
from clubs.models.members import Member
from clubs.models.results import Result, ResultSeat, ResultVersion

__all__ = [
    "Announcement",
    "Club",
    "ClubReport",
    "Import",
    "Member",
    "Result",
    "ResultSeat",
    "ResultVersion",
    "Standing",
]
