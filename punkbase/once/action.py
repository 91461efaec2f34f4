"""What forms and API requests share: the answer as it is stored, and the steps that the middleware takes."""

import base64
from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from punkbase.errors import Conflict
from punkbase.once.access import Check

Answer = dict[str, Any]


class Action(ABC):
    """One request that must take effect once. Its repeats have the same `key`."""

    key: str

    def __init__(self, request: HttpRequest) -> None:
        self.request = request
        self.checks: list[Check] = []

    @abstractmethod
    def claim(self) -> None:
        """Takes the key's lock, or refuses because another attempt has it."""

    @abstractmethod
    def earlier_answer(self) -> Answer | None:
        """What to give again, or None if the view is to run."""

    @abstractmethod
    def keep(self, response: HttpResponse) -> None:
        """Stores the view's answer, if a repeat needs it."""

    @abstractmethod
    def note_begun(self) -> None:
        """Stores a receipt with no answer yet, so that a repeat does nothing."""


def still_running() -> Conflict:
    return Conflict(
        _("This was sent before, and is still being done. Try again in a moment."), code="in_progress"
    )


def sign_in_cookies() -> set[str]:
    return {settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME}


def changes_session(request: HttpRequest, response: HttpResponse) -> bool:
    """Whether the answer signs the browser in or out. Most that set the cookie only renew it."""
    cookie = response.cookies.get(settings.SESSION_COOKIE_NAME)
    return cookie is not None and cookie.value != request.COOKIES.get(cookie.key, "")


def to_answer(response: HttpResponse, *, without_cookies: Collection[str] = ()) -> Answer:
    return {
        "status": response.status_code,
        "headers": dict(response.headers),
        "body": base64.b64encode(response.content).decode(),
        "cookies": {
            name: cookie.OutputString()
            for name, cookie in response.cookies.items()
            if name not in without_cookies
        },
    }


def to_response(answer: Answer) -> HttpResponse:
    """Without the cookies, which go on last, over those that other middleware sets."""
    headers = {**answer["headers"], "Idempotent-Replayed": "true"}
    return HttpResponse(base64.b64decode(answer["body"]), status=answer["status"], headers=headers)
