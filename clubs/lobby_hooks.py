"""Club mates, for the lobby's list of who is here."""

from collections.abc import Iterator

from accounts.models import User
from clubs.models import Member
from clubs.services.access import memberships
from lobby.company import Acquaintance, register_source

_MOST_MATES = 1000


def connect() -> None:
    register_source(_club_mates)


def _club_mates(user: User) -> Iterator[Acquaintance]:
    """Only of the viewer's own clubs, in which they may see which account has which name."""
    mates = Member.objects.present().filter(club__in=memberships(user).values("club"), user__isnull=False)
    rows = mates.order_by("-user__last_seen_at").values_list("user", "name", "club__name")
    for user_id, name, club in rows[:_MOST_MATES]:
        yield Acquaintance(user_id, "club_mate", f"{name} · {club}")
