"""The host's settings, kept in each process so that most requests need no query for them."""

import time

from django.utils.translation import gettext as _

from punkbase.errors import Forbidden, NotSignedIn
from punkbase.host.models import SiteSettings

FRESH_SECONDS = 5.0

_known = SiteSettings()
_stale_at = 0.0


def current() -> SiteSettings:
    """At most `FRESH_SECONDS` old. Threads share it, so it is only for reading."""
    if time.monotonic() >= _stale_at:
        remember(stored())
    return _known


def last_known() -> SiteSettings:
    """Never asks the database."""
    return _known


def stored() -> SiteSettings:
    return SiteSettings.objects.first() or SiteSettings()


def remember(settings: SiteSettings) -> None:
    global _known, _stale_at
    _known, _stale_at = settings, time.monotonic() + FRESH_SECONDS


def require_sign_up_open() -> None:
    if not current().sign_up_open:
        raise Forbidden(_("Sign-up is closed on this site."), code="sign_up_closed")


def require_guests_open() -> None:
    if not current().guests_open:
        raise NotSignedIn(_("This site has no guests. Sign in to play."), code="guests_closed")
