from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any, cast

from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from punkbase import csrf
from punkbase.errors import Refusal
from punkbase.middleware import DATABASE_DOWN, RefusalMiddleware
from punkbase.once import access
from punkbase.once.action import Action, Answer, to_response
from punkbase.once.api import api_action
from punkbase.once.forms import form_action

_READING = ("GET", "HEAD", "OPTIONS")


@dataclass
class _Attempt:
    # What ends when the answer is complete: the transaction, and with it the lock.
    ending: ExitStack = field(default_factory=ExitStack)
    action: Action | None = None
    repeated: Answer | None = None
    committed: bool = False


class OnceMiddleware:
    """Goes before the session, CSRF and message middleware.

    That way the stored answer has their cookies, and a repeat is answered before its CSRF token, which the
    first attempt may have replaced, is checked.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response
        # Django shows `process_exception` only what a view raises.
        self._answer = RefusalMiddleware(get_response).process_exception

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if request.method in _READING:
            return self.get_response(request)
        attempt = vars(request)["once"] = _Attempt()
        try:
            with attempt.ending:
                response = self.get_response(request)
                _finish(attempt, response)
        except DATABASE_DOWN as error:
            return cast(HttpResponse, self._answer(request, error))
        return response

    def process_view(self, request: HttpRequest, view: Any, *_arguments: Any) -> HttpResponse | None:
        if request.method in _READING:
            return None
        try:
            return _begin(vars(request)["once"], request, view)
        except (Refusal, *DATABASE_DOWN) as error:
            return self._answer(request, error)


def commit_step_by_step(request: HttpRequest) -> None:
    """Ends the transaction around a view whose many steps would hold their locks too long together.

    Call it before the first step, outside any transaction of the view's own. From then on a repeat does
    nothing, even if the view fails halfway.
    """
    attempt: _Attempt | None = vars(request).get("once")
    if attempt and attempt.action:
        attempt.action.note_begun()
        attempt.ending.close()
        attempt.committed = True


def _begin(attempt: _Attempt, request: HttpRequest, view: Any) -> HttpResponse | None:
    is_api = hasattr(view, "cls")
    if action := api_action(request, view) if is_api else form_action(request, view):
        with ExitStack() as begun:
            begun.enter_context(transaction.atomic())
            action.claim()
            if answer := action.earlier_answer():
                attempt.repeated = answer
                # The first attempt may have ended the session that this request came with.
                request.session.modified = False
                return to_response(answer)
            begun.enter_context(access.noting(action.checks))
            attempt.ending.enter_context(begun.pop_all())
            attempt.action = action
    if not is_api:
        csrf.allow_former_token(request)
    return None


def _finish(attempt: _Attempt, response: HttpResponseBase) -> None:
    if attempt.repeated:
        for line in attempt.repeated["cookies"].values():
            response.cookies.load(line)
    elif attempt.action is None:
        return
    elif response.status_code >= 500:
        if not attempt.committed:
            # The caller will try again, so nothing of this attempt may stay.
            transaction.set_rollback(True)
            response.cookies.clear()
    elif response.status_code != 429 and isinstance(response, HttpResponse):
        attempt.action.keep(response)
