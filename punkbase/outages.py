"""Whether this process has found its database unusable, and why. `punksite.database.watch` decides."""

import time
from enum import StrEnum

from django.utils.translation import gettext as _

from punkbase.errors import Unavailable


class Cause(StrEnum):
    DATABASE_DOWN = "database_down"
    DISK_FULL = "disk_full"


_cause: Cause | None = None
_ended_at = float("-inf")


def cause() -> Cause | None:
    return _cause


def ended_within(seconds: float) -> bool:
    return time.monotonic() - _ended_at < seconds


def declare(found: Cause | None) -> None:
    global _cause, _ended_at
    if _cause and not found:
        _ended_at = time.monotonic()
    _cause = found


def database_down() -> Unavailable:
    """The answer to whatever could not use the database."""
    if _cause is Cause.DISK_FULL:
        detail = _("The site's disk is full just now. No game is lost, and clocks will be given back.")
    else:
        detail = _(
            "The site can't reach its database just now. No game is lost, and clocks will be given back."
        )
    return Unavailable(detail, code=(_cause or Cause.DATABASE_DOWN).value, retry_after=5)
