from django import template
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from accounts.models import User
from notifications.services import inbox
from notifications.services.push import protocol

register = template.Library()


@register.simple_tag
def unread_count(user: User) -> int:
    return len(inbox.unread(user))


@register.simple_tag
def push_sign_in(request: HttpRequest) -> str:
    """Names the player and their session, so that a page can tell when its subscription must be renewed."""
    if not protocol.subject():
        return ""
    return f"{request.user.pk}:{salted_hmac('push', request.session.session_key or '').hexdigest()[:12]}"
