"""Reporting a player to the admins."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Report, User
from accounts.services import _rows, limits
from accounts.services.locks import REPORTS
from punkbase.errors import Conflict, Invalid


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


@transaction.atomic
def settle(filed: Report, status: Report.Status, *, by: User, verdict: str) -> None:
    """Take a report out of the queue."""
    waiting = Report.objects.filter(pk=filed.pk, status=Report.Status.OPEN)
    if not waiting.update(status=status, settled_by=by, settled_at=timezone.now(), verdict=verdict):
        raise Conflict(_("This report is already settled."), code="already_settled")
    filed.refresh_from_db()
