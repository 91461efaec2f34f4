"""What tournaments tell their players."""

from datetime import datetime

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext, gettext_lazy

from accounts.models import User
from notifications import kinds
from notifications.kinds import Facts, Kind
from tournaments.models import Tournament


def _tournaments(reader: User, ids: set[str]) -> dict[str, Tournament]:
    return Tournament.objects.in_bulk(ids)


def _postponed(facts: Facts) -> str:
    with timezone.override(facts.reader.time_zone or timezone.get_current_timezone()):
        at = timezone.localtime(datetime.fromisoformat(facts.data["at"]))
    when = f"{date_format(at, 'SHORT_DATE_FORMAT')} {at:%H:%M %Z}"
    text = gettext("The site was down, so play in %(name)s is put off until %(time)s.")
    return text % {"name": facts.subject.local_name, "time": when}


kinds.register_subject("tournament", _tournaments)
kinds.register(
    Kind(
        name="tournament_postponed",
        label=gettext_lazy("A tournament is put off after an outage"),
        text=_postponed,
        url=lambda facts: facts.subject.get_absolute_url(),
        urgent=True,
        still_true=lambda facts: not facts.subject.over,
        wants_mail=lambda reader: reader.remind_by_email,
    )
)
