"""API tokens."""

import hashlib
import re
import secrets
from datetime import timedelta

from django.utils import timezone

from accounts.models import Token, User

_SHAPE = re.compile(r"punk_[A-Za-z0-9_-]{43}")
# A write on every request would cost a move as much again.
_USE_PRECISION = timedelta(minutes=10)


def issue_token(user: User, label: str = "") -> str:
    """Make a token and return its secret, which can't be read again."""
    secret = f"punk_{secrets.token_urlsafe(32)}"
    Token.objects.create(user=user, digest=_digest(secret), prefix=secret[:9], label=label)
    return secret


def find_token(secret: str) -> Token | None:
    """The token with this secret and its user, unless it is revoked or they are inactive."""
    if not _SHAPE.fullmatch(secret):
        return None
    try:
        token = Token.objects.select_related("user").get(
            digest=_digest(secret), user__is_active=True
        )
    except Token.DoesNotExist:
        return None
    now = timezone.now()
    if token.last_used_at is None or now - token.last_used_at > _USE_PRECISION:
        token.last_used_at = now
        Token.objects.filter(pk=token.pk).update(last_used_at=now)
        User.objects.filter(pk=token.user_id).update(last_seen_at=now)
    return token


def _digest(secret: str) -> str:
    # 256 random bits can't be guessed, so a slow hash would buy nothing.
    return hashlib.sha256(secret.encode()).hexdigest()
