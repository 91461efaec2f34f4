from django import template

from accounts.models import User
from notifications.services import inbox

register = template.Library()


@register.simple_tag
def unread_count(user: User) -> int:
    return len(inbox.unread(user))
