"""`Idempotency-Key`. A key belongs to one caller, method and path."""

import hashlib
import re
from contextlib import suppress
from copy import copy
from typing import Any

import orjson
from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import Resolver404, resolve
from django.utils.translation import gettext as _
from rest_framework.exceptions import APIException

from punkbase import throttle
from punkbase.errors import Conflict, Invalid, Refusal
from punkbase.once import access, receipts
from punkbase.once.action import Action, Answer, changes_session, sign_in_cookies, still_running, to_answer

_HEADER = "Idempotency-Key"
_LONGEST_KEY = 255
_CREDENTIALS = ("username", "password")
_SECRET_FIELD = re.compile(r"password|token|recovery_code|secret")
# These bound what one caller can have stored, and how many slow hashes one address can order.
_KEYS = throttle.Limit("idempotency-keys", 20_000, 3600)
_SLOW_DIGESTS = throttle.Limit("idempotent-passwords", 600, 600)


def api_action(request: HttpRequest, view: Any) -> Action | None:
    if (key := request.headers.get(_HEADER)) is None:
        return None
    if not 0 < len(key) <= _LONGEST_KEY:
        detail = _("An Idempotency-Key has from 1 to %(most)d characters.") % {"most": _LONGEST_KEY}
        raise Invalid(detail, code="bad_idempotency_key")
    body = request.body  # Before a CSRF check reads the stream.
    route = view.cls(**view.initkwargs)
    assert request.resolver_match
    route.setup(request, *request.resolver_match.args, **request.resolver_match.kwargs)
    # A copy, since DRF writes the user that it finds onto the request.
    route.request = route.initialize_request(copy(request))
    try:
        user = route.request.user
        route.check_permissions(route.request)
    except (APIException, Refusal, Http404, PermissionDenied):
        return None  # The view refuses in its own words.
    return _ApiAction(request, key, user.pk, body)


class _ApiAction(Action):
    def __init__(self, request: HttpRequest, key: str, user_id: int | None, body: bytes) -> None:
        super().__init__(request)
        _KEYS.hit(user_id or throttle.client_address(request))
        self._fields, self._query = _fields(body), request.META.get("QUERY_STRING", "")
        if _has_secret(self._fields):
            _SLOW_DIGESTS.hit(throttle.client_address(request))
        self._scope = (request.method, request.path, key)
        self._user_id, self._browser = user_id, request.COOKIES.get(settings.CSRF_COOKIE_NAME)
        credentials = {name: self._fields[name] for name in _CREDENTIALS if name in self._fields}
        caller = user_id or self._browser or _digest_of(credentials, self._scope, self._query)
        self.key, self._digest = self._key_and_digest(caller)

    def _key_and_digest(self, caller: int | str) -> tuple[str, str]:
        key = receipts.digest("key", caller, self._scope)
        return key, _digest_of(self._fields, caller, self._scope, self._query)

    def claim(self) -> None:
        if not receipts.ACTIONS.try_hold(self.key):
            raise still_running()

    def earlier_answer(self) -> Answer | None:
        if (receipt := receipts.find(self.key)) is None:
            return None
        if not receipts.is_for(receipt, self._digest):
            raise Invalid(
                _("This Idempotency-Key was used with another body or query."), code="idempotency_key_reused"
            )
        if (kept := receipts.read(receipt, self._digest)) is None:
            raise Conflict(
                _("This was done before. Its answer held a secret, and is no longer kept."),
                code="already_done",
            )
        if kept["readable"] and (refused := self._refusal_to_read()):
            return to_answer(refused)
        access.require(kept["checks"])
        answer: Answer = kept["answer"]
        return answer

    def keep(self, response: HttpResponse) -> None:
        signs, done = changes_session(self.request, response), response.status_code < 400
        kept = {
            "answer": to_answer(response, without_cookies=() if signs else sign_in_cookies()),
            "checks": access.still_passing(self.checks),
            "readable": done and self._refusal_to_read() is None,
        }
        secret = signs or _has_secret(_fields(response.content))
        readable = receipts.SECRET_LIFE if secret else receipts.LIFE
        receipts.keep(self.key, self._digest, kept, life=receipts.LIFE, readable=readable)
        if signs and self._user_id and self._browser:
            # The session that was sent has ended, so a browser that misses this answer repeats signed out.
            receipts.keep(*self._key_and_digest(self._browser), kept, life=receipts.LIFE, readable=readable)

    def note_begun(self) -> None:
        receipts.keep_unanswered(self.key, self._digest)

    def _refusal_to_read(self) -> HttpResponse | None:
        """Asks for what the path belongs to, as `tables/ID/` for `tables/ID/join/`, with the same query."""
        for slash in re.finditer("/", path := self.request.path_info):
            with suppress(Resolver404):
                match = resolve(path[: slash.end()])
                if match.kwargs and hasattr(getattr(match.func, "cls", None), "get"):
                    reading = copy(self.request)
                    reading.method = "GET"
                    with access.noting([]):
                        response = match.func(reading, **match.kwargs)
                    return response.render() if response.status_code in (401, 403, 404) else None
        return None


def _digest_of(fields: dict[str, Any], *more: Any) -> str:
    """As slow as a password's hash if `fields` has a secret: a backup holds the site's own key too."""
    digest = receipts.digest("request", orjson.dumps(fields, option=orjson.OPT_SORT_KEYS).decode(), *more)
    if not _has_secret(fields):
        return digest
    return receipts.digest("request", make_password(digest, salt=receipts.digest("salt", *more)))


def _fields(body: bytes) -> dict[str, Any]:
    """A JSON object as its fields, so that their order and spacing don't count."""
    with suppress(orjson.JSONDecodeError, orjson.JSONEncodeError):
        if isinstance(fields := orjson.loads(body or b"{}"), dict):
            orjson.dumps(fields)  # orjson reads deeper nesting than it writes.
            return fields
    # A mistyped body can still hold a password.
    secret = _SECRET_FIELD.search(body.decode("latin-1"))
    return {"secret bytes" if secret else "bytes": hashlib.sha256(body).hexdigest()}


def _has_secret(value: Any) -> bool:
    if isinstance(value, dict):
        return any(_SECRET_FIELD.search(name) or _has_secret(inner) for name, inner in value.items())
    return isinstance(value, list) and any(map(_has_secret, value))


def document_header(result: dict[str, Any], **_context: Any) -> dict[str, Any]:
    """A drf-spectacular hook that adds the header, and its 409, to every operation that changes something."""
    header = {
        "name": _HEADER,
        "in": "header",
        "description": "Repeats with the same key within a day have one effect, and get the first answer.",
        "schema": {"type": "string", "minLength": 1, "maxLength": _LONGEST_KEY},
    }
    for operations in result["paths"].values():
        for method, operation in operations.items():
            if method != "get":
                operation["parameters"] = [*operation.get("parameters", ()), header]
                running = {
                    **operation["responses"]["400"],
                    "description": "The first attempt is still running",
                }
                operation["responses"].setdefault("409", running)
    return result
