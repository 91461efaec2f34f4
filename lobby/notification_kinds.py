"""What someone who waits for a quick match is told."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.models import Table
from notifications import kinds
from notifications.kinds import Facts, Kind


def _has_company(facts: Facts) -> bool:
    table = facts.subject
    return bool(table.status == Table.Status.WAITING and table.seat_forfeit is not None and table.others)


kinds.register(
    Kind(
        name="player_came",
        label=gettext_lazy("Someone comes to your table"),
        text=lambda facts: _("Now waiting with you: %(names)s.") % {"names": ", ".join(facts.subject.others)},
        url=lambda facts: str(facts.subject.get_absolute_url()),
        action=gettext_lazy("Go to the table"),
        urgent=True,
        read_on_arrival=True,
        still_true=_has_company,
    )
)
