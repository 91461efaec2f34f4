"""What clubs tell their members."""

from accounts.models import User
from clubs.models import Club
from clubs.services import access
from notifications import kinds


def _clubs(reader: User, ids: set[str]) -> dict[str, Club]:
    """Only members hear from a club, even a public one."""
    return Club.objects.filter(pk__in=access.memberships(reader).values("club")).in_bulk(ids)


kinds.register_subject("club", _clubs)
