"""Language, time zone, reminders, who may invite, and hiding."""

from django.conf import settings
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.services import _rows
from accounts.zones import zone_names
from punkbase.errors import Invalid


def set_preferences(
    user: User,
    *,
    language: str | None = None,
    time_zone: str | None = None,
    remind_by_email: bool | None = None,
    invitations_from: str | None = None,
    hide_online: bool | None = None,
) -> None:
    """Change those that are given. A blank language or time zone follows the browser."""
    if language:
        check_language(language)
    if time_zone and time_zone not in zone_names():
        raise Invalid(
            _("That is not the name of a time zone, such as Europe/Belgrade."),
            code="unknown_time_zone",
        )
    given = {"language": language, "time_zone": time_zone, "remind_by_email": remind_by_email}
    given |= {"chosen_inviters": invitations_from or None, "hide_online": hide_online}
    changes = {field: value for field, value in given.items() if value is not None}
    with _rows.changing(user):
        for field, value in changes.items():
            setattr(user, field, value)
        user.save(update_fields=list(changes))


def check_language(language: str) -> None:
    if language not in dict(settings.LANGUAGES):
        raise Invalid(_("The site doesn't speak that language."), code="unknown_language")
