from django import template

from accounts.models import User

register = template.Library()


@register.filter
def has_blocked(user: object, player: User) -> bool:
    return isinstance(user, User) and user.blocks.filter(blocked=player).exists()
