"""Players who don't want to meet."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from accounts.models import Block, User
from accounts.services import _rows, limits
from punkbase import sql
from punkbase.errors import Invalid
from punkbase.throttle import check_quota

_BETWEEN = """
    SELECT blocked_id FROM accounts_block WHERE blocker_id = %(user)s AND blocked_id = ANY(%(others)s)
    UNION ALL
    SELECT blocker_id FROM accounts_block WHERE blocked_id = %(user)s AND blocker_id = ANY(%(others)s)
"""


def block(user: User, other: User) -> Block:
    """Blocking again changes nothing. The other player is not told."""
    if user.pk == other.pk:
        raise Invalid(_("You can't block yourself."), code="own_account")
    with _rows.changing(user):
        check_quota(
            user.blocks.exclude(blocked=other).count(),
            limits.MAX_BLOCKS,
            _("You have blocked as many players as one account may. Unblock someone first."),
        )
        return Block.objects.get_or_create(blocker=user, blocked=other)[0]


def unblock(user: User, other: User) -> None:
    user.blocks.filter(blocked=other).delete()


def blocked_between(user: User, user_ids: Iterable[int]) -> set[int]:
    """Those of `user_ids` who block `user` or are blocked by them."""
    return {other for (other,) in sql.run(_BETWEEN, {"user": user.pk, "others": list(user_ids)})}
