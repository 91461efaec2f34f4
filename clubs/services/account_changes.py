"""What closing an account does to its clubs."""

from typing import Any

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from clubs import signals
from clubs.models import Announcement, Member
from clubs.services import access, roster, running
from clubs.services.locks import CLUBS
from punkbase import broadcast, jobs


def erase(user: User, **_signal: Any) -> None:
    """The name goes at once. The rest needs each club's lock, which can't follow the locks held by now."""
    user.club_reports.update(details="")
    for member in user.memberships.select_related("club"):
        Announcement.objects.filter(author=member).delete()
        member.left_at, member.anonymous = member.left_at or timezone.now(), False
        roster.forget_name(member)
        jobs.order("clubs.see_off", member.club_id, member.pk, owner=jobs.prompt(member.club.topic))


@transaction.atomic
def see_off(club_id: str, member_id: int) -> None:
    """A club left with no organiser passes to its earliest member with an account, or else is deleted."""
    if (club := CLUBS.get(club_id)) is None:
        return
    if member := club.members.filter(pk=member_id).first():
        signals.member_left.send(Member, member=member)
        signals.member_changed.send(Member, member=member)
    broadcast.nudge(club.topic)
    if access.organisers(club).exists():
        return
    with_accounts = club.members.present().exclude(user=None)
    if heir := with_accounts.filter(user__is_active=True).order_by("pk").first():
        roster.set_role(heir, Member.Role.ORGANISER)
    elif not with_accounts.exists():
        running.erase(club)
