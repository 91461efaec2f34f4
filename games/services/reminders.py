"""Mail that says "it's your move", for slow games."""

import logging
from datetime import timedelta
from smtplib import SMTPException

from django.conf import settings
from django.core.mail import send_mail
from django.db.models import F
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from accounts.models import User
from games.models import Seat
from games.services.tables import SLOW_SECONDS

log = logging.getLogger(__name__)

# Someone who is at the table moves sooner than this, and gets no mail.
_QUIET = timedelta(minutes=10)
_BATCH = 50


def remind() -> None:
    """Sends at most one mail for a seat and turn."""
    if not settings.PUNK_MAIL:
        return
    seats = (
        Seat.objects.filter(active=True, user__remind_by_email=True, user__is_active=True)
        .exclude(user__email="")
        .filter(
            table__move_seconds__gte=SLOW_SECONDS, table__live__clock_starts_at__lt=timezone.now() - _QUIET
        )
        .annotate(
            turn=F("table__live__turn"), waited_for=F("table__live__waiting").bitrightshift(F("position")) % 2
        )
        .filter(waited_for=1, reminded_turn__lt=F("turn"))
        .select_related("user", "table")
    )
    for seat in seats[:_BATCH]:
        row = Seat.objects.filter(pk=seat.pk)
        if not seat.user or not row.filter(reminded_turn__lt=seat.turn).update(reminded_turn=seat.turn):
            continue
        try:
            _send(seat.user, settings.PUNK_URL + seat.table.get_absolute_url())
        except (SMTPException, OSError) as error:
            log.warning("A reminder for table %s was not sent: %s", seat.table_id, type(error).__name__)


def _send(user: User, link: str) -> None:
    with translation.override(user.mail_language):
        body = _(
            "It's your move, %(name)s:\n\n%(link)s\n\nYou can turn these reminders off in your settings."
        )
        send_mail(_("Your move in Punk"), body % {"name": user.username, "link": link}, None, [user.email])
