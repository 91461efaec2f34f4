from clubs.services import account_changes, reviewing
from punkbase.jobs import job
from punkbase.tasks import task

task("clubs.confirm_undisputed", every=60)(reviewing.confirm_undisputed)


@job("clubs.see_off")
def see_off(club_id: str, member_id: int) -> None:
    account_changes.see_off(club_id, member_id)
