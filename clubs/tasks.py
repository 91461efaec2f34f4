from clubs.services import account_changes
from punkbase.jobs import job


@job("clubs.see_off")
def see_off(club_id: str, member_id: int) -> None:
    account_changes.see_off(club_id, member_id)
