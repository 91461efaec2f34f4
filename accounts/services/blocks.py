"""Players who don't want to meet."""

from collections.abc import Iterable

from django.db.models import Q

from accounts.models import Block, User


def blocked_between(user: User, user_ids: Iterable[int]) -> set[int]:
    """Those of `user_ids` who block `user` or are blocked by them."""
    others = set(user_ids)
    pairs = Block.objects.filter(
        Q(blocker=user, blocked__in=others) | Q(blocked=user, blocker__in=others)
    ).values_list("blocker_id", "blocked_id")
    return {blocked if blocker == user.pk else blocker for blocker, blocked in pairs}
