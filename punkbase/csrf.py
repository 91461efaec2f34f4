"""Keeps the forms in a browser's other tabs working after it signs in, which replaces its CSRF secret."""

import re

from django.conf import settings
from django.http import HttpRequest
from django.middleware.csrf import CSRF_TOKEN_LENGTH, _unmask_cipher_token  # type: ignore[attr-defined]
from django.utils.crypto import constant_time_compare, salted_hmac

_FORMER = "former_csrf"
_MASKED = re.compile(f"[a-zA-Z0-9]{{{CSRF_TOKEN_LENGTH}}}")


def masked_token(request: HttpRequest) -> str | None:
    """The token of a form from one of the site's pages."""
    token = request.POST.get("csrfmiddlewaretoken", "")
    return token if _MASKED.fullmatch(token) else None


def keep_open_forms(request: HttpRequest, *, from_any_client: bool = False) -> None:
    """Call after signing in someone who was a visitor or a guest until then.

    Whoever used the browser before may know the former secret. So it counts only beside an Origin header,
    which Django checks and another site can't forge, unless `from_any_client`.
    """
    if secret := request.COOKIES.get(settings.CSRF_COOKIE_NAME):
        earlier = [[digest, False] for digest, _any_client in request.session.get(_FORMER, [])[-1:]]
        request.session[_FORMER] = [*earlier, [_digest(secret), from_any_client]]


def allow_former_token(request: HttpRequest) -> None:
    """Has Django check the form against the secret that it was made with, if that one still counts."""
    if settings.CSRF_COOKIE_NAME in request.COOKIES and (token := masked_token(request)):
        secret = _unmask_cipher_token(token)
        for digest, from_any_client in request.session.get(_FORMER, []):
            if constant_time_compare(digest, _digest(secret)) and (
                from_any_client or "Origin" in request.headers
            ):
                request.COOKIES[settings.CSRF_COOKIE_NAME] = secret


def _digest(secret: str) -> str:
    # The secret itself would open the answers that were stored for this browser.
    return salted_hmac(__name__, secret, algorithm="sha256").hexdigest()
