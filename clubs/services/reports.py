"""Reporting a club to the admins."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.services import limits
from accounts.services.locks import lock_user
from clubs.models import Club, ClubReport, Member
from clubs.services.locks import lock_club
from notifications.services.sending import notify
from punkbase.errors import Conflict


@transaction.atomic
def report(club: Club, user: User, details: str) -> ClubReport:
    limits.REPORTS.hit(user.pk)
    if user.is_guest:
        limits.GUEST_REPORTS.hit("all")
    lock_user(user)
    return lock_club(club).reports.get_or_create(reporter=user, details=details, settled_at=None)[0]


def readable_by(admin: User) -> QuerySet[ClubReport]:
    """All but those about a club that the admin organises."""
    organising = Member.objects.present().filter(user=admin, role=Member.Role.ORGANISER)
    return ClubReport.objects.exclude(club__in=organising.values("club"))


def settle(filed: ClubReport, verdict: str) -> None:
    waiting = ClubReport.objects.filter(pk=filed.pk, settled_at=None)
    if not waiting.update(settled_at=timezone.now(), verdict=verdict):
        raise Conflict(_("This report is already settled."), code="already_settled")
    notify(filed.reporter_id, "club_report_settled", key=filed.pk)
