"""Who is at the other end of a connection.

They authenticate as over HTTP, and are checked again while it lasts.
"""

import io
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.models import Session
from django.core.exceptions import DisallowedHost, TooManyFieldsSent
from django.core.handlers.asgi import ASGIRequest
from django.utils import timezone
from django.utils.translation import gettext as _
from rest_framework.exceptions import AuthenticationFailed

from accounts.api.auth import BearerAuthentication
from accounts.languages import browser_language
from accounts.models import Token, User
from punkbase import throttle
from punkbase.errors import Forbidden, Invalid, NotSignedIn
from punkbase.middleware import LIVE_REQUESTS, session_of


@dataclass(frozen=True, slots=True, repr=False)
class Identity:
    address: str
    language: str
    user_id: int | None = None
    token_id: int | None = None
    session_key: str | None = None
    password_hash: str | None = None


def as_request(scope: dict[str, Any]) -> ASGIRequest:
    request = ASGIRequest({**scope, "method": "GET"}, io.BytesIO())
    try:
        request.get_host()
        request.GET  # noqa: B018 (parsed here, where a failure gets an answer)
    except DisallowedHost:
        raise Invalid(_("This site is not served under that host name.")) from None
    except TooManyFieldsSent:
        raise Invalid(_("That address has too many parameters.")) from None
    return request


def identify(request: ASGIRequest) -> Identity:
    address, language = throttle.client_address(request), browser_language(request)
    LIVE_REQUESTS.hit(address)
    _check_origin(request)
    try:
        bearer = BearerAuthentication().authenticate(request)  # type: ignore[arg-type]
    except AuthenticationFailed as error:
        raise NotSignedIn(str(error.detail), code="bad_token") from None
    if bearer:
        user, token = bearer
        return Identity(address, language, user.pk, token_id=token.pk)

    request.session = session_of(request)
    caller = auth.get_user(request)
    if not isinstance(caller, User):
        return Identity(address, language)
    return Identity(
        address, caller.language or language, caller.pk, None, request.session.session_key, caller.password
    )


def _check_origin(request: ASGIRequest) -> None:
    """A browser sends its cookies with a socket from any site's page, and says here whose page it was."""
    origin = request.headers.get("Origin")
    if origin is None or origin in settings.CSRF_TRUSTED_ORIGINS:
        return
    try:
        same = urlsplit(origin).netloc.lower() == request.get_host().lower()
    except ValueError:
        same = False
    if not same:
        raise Forbidden(_("Pages of other sites can't open this connection."), code="bad_origin")


def lapsed(identities: Collection[Identity]) -> set[Identity]:
    """Those whose token, session, password or account is no longer good."""
    users = User.objects.filter(pk__in={each.user_id for each in identities}, is_active=True)
    passwords = dict(users.values_list("pk", "password"))
    token_ids = {each.token_id for each in identities if each.token_id}
    tokens = set(Token.objects.filter(pk__in=token_ids).values_list("pk", flat=True))
    keys = {each.session_key for each in identities if each.session_key}
    sessions = set(
        Session.objects.filter(pk__in=keys, expire_date__gt=timezone.now()).values_list("pk", flat=True)
    )

    def good(each: Identity) -> bool:
        if each.user_id not in passwords:
            return False
        if each.token_id:
            return each.token_id in tokens
        return each.session_key in sessions and passwords[each.user_id] == each.password_hash

    return {each for each in identities if not good(each)}
