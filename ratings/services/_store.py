"""What rating a game and rebuilding share: the locks, and how their results are written."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db import connection

from ratings import formula
from ratings.models import Rating
from ratings.standing import Step

# Advisory locks, held until the transaction ends. Raters share the first and queue for the second, so the
# ledger's order is the order in which ratings moved. A rebuild has the first to itself.
_REBUILD_LOCK = 0x70756E6B_72617401
_LEDGER_LOCK = 0x70756E6B_72617402
_CLAIM_LOCK = 0x70756E6B_72617403

_STATE = (
    "rating",
    "deviation",
    "games",
    "peak",
    "played_at",
    "provisional",
    "lead",
    "best_lead",
    "opponents",
)


def lock_for_rating() -> bool:
    """False during a rebuild: that is too long for a worker to wait."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_xact_lock_shared(%s)", [_REBUILD_LOCK])
        if not cursor.fetchone()[0]:
            return False
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_LEDGER_LOCK])
    return True


def lock_for_rebuild() -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_REBUILD_LOCK])


def claim_rebuild() -> bool:
    """False if another worker has claimed one, so that rebuilds never take up more than one worker."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [_CLAIM_LOCK])
        return bool(cursor.fetchone()[0])


class Outputs(NamedTuple):
    """The columns of a ledger row that follow from its inputs."""

    formula_version: int
    before: float
    after: float
    deviation_before: float
    deviation_after: float
    expected: float
    actual: float
    refund: float

    @classmethod
    def of(cls, step: Step) -> "Outputs":
        before, (after, expected, actual, refund), _ = step
        ratings = (before.rating, after.rating, before.deviation, after.deviation)
        return cls(formula.VERSION, *ratings, expected, actual, refund)


def save_ratings(ratings: Iterable[Rating]) -> None:
    Rating.objects.bulk_create(
        ratings,
        batch_size=1000,
        update_conflicts=True,
        unique_fields=("user", "ladder"),
        update_fields=_STATE,
    )
