"""Players who don't want to meet."""

from collections.abc import Iterable

from django.db.models import Q
from django.utils.translation import gettext as _

from accounts.models import Block, User
from accounts.services import _rows, limits
from punkbase.errors import Invalid
from punkbase.throttle import check_quota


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
    others = set(user_ids)
    pairs = Block.objects.filter(
        Q(blocker=user, blocked__in=others) | Q(blocked=user, blocker__in=others)
    ).values_list("blocker_id", "blocked_id")
    return {blocked if blocker == user.pk else blocker for blocker, blocked in pairs}
