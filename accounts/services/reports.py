"""Reporting a player to the admins."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Report, User
from accounts.services import _rows, limits
from accounts.services.locks import REPORTS
from accounts.services.moderation import require_other
from accounts.signals import report_settled
from punkbase.errors import Conflict, Forbidden, Invalid


def report(reporter: User, reported: User, reason: str, details: str = "") -> Report:
    """File a report. More on the same matter is added to it while it awaits review."""
    if reporter.pk == reported.pk:
        raise Invalid(_("You can't report yourself."), code="own_account")
    if reason == Report.Reason.OTHER and not details:
        raise Invalid(_("Tell the admins what happened."), code="details_needed")
    limits.REPORTS.hit(reporter.pk)
    if reporter.is_guest:
        limits.GUEST_REPORTS.hit("all")
    with _rows.changing(reporter):
        matter = {"reporter": reporter, "reported": reported, "reason": reason, "status": Report.Status.OPEN}
        filed = REPORTS.first(Report.objects.filter(**matter))
        if filed is None:
            return Report.objects.create(**matter, details=details)
        if details not in filed.details:
            filed.details = f"{filed.details}\n\n{details}".strip()
            if len(filed.details) > Report.MAX_DETAILS:
                raise Conflict(
                    _("Your earlier report on this awaits review, and has no room for more."),
                    code="report_full",
                )
            filed.save(update_fields=["details"])
    return filed


def readable_by(admin: User) -> QuerySet[Report]:
    """All but those about the admin and their bots."""
    return Report.objects.exclude(reported=admin).exclude(reported__owner=admin)


@transaction.atomic
def settle(filed: Report, status: Report.Status, *, by: User, verdict: str) -> None:
    """Take a report out of the queue. An admin may dismiss one that they filed, but not uphold it."""
    require_other(filed.reported, by)
    if status == Report.Status.UPHELD and by.answers_for(filed.reporter):
        raise Forbidden(_("You made this report, so another admin has to uphold it."), code="own_report")
    waiting = Report.objects.filter(pk=filed.pk, status=Report.Status.OPEN)
    if not waiting.update(status=status, settled_by=by, settled_at=timezone.now(), verdict=verdict):
        raise Conflict(_("This report is already settled."), code="already_settled")
    # Its words outlived the account only so that they could be judged.
    Report.objects.filter(pk=filed.pk, reported__closed_at__isnull=False).update(details="")
    filed.refresh_from_db()
    report_settled.send(Report, report=filed)
