"""A form is known by its CSRF token, which Django masks afresh for every page, and by what it sends.

So another form on the page, or the same one with other values, is another action.
"""

import hashlib
from collections.abc import Callable
from typing import Any, TypeVar

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import SESSION_KEY
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.translation import gettext as _

from punkbase import csrf, sql
from punkbase.once import access, receipts
from punkbase.once.action import Action, Answer, changes_session, sign_in_cookies, to_answer

V = TypeVar("V", bound=Callable[..., Any])

# The browser shows the answer to the second tap, so that one waits for the first.
_WAIT_SECONDS = 10


def repeatable(view: V) -> V:
    """Marks a view that must run each time, because it changes nothing or only sets a value."""
    view.repeatable = True  # type: ignore[attr-defined]
    return view


def form_action(request: HttpRequest, view: Any) -> Action | None:
    if request.method != "POST" or getattr(view, "repeatable", False):
        return None
    # A script may send the bare cookie as its token, which is the same for all its actions.
    return _FormAction(request) if csrf.masked_token(request) else None


class _FormAction(Action):
    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request)
        # The token is random and never stored, so a password beside it can't be guessed from the digest.
        sent = (request.get_full_path(), sorted(request.POST.lists()), _files(request))
        self._digest = receipts.digest("form", *sent)
        self.key = receipts.digest("key", self._digest)
        self._cookies = {name: request.COOKIES.get(name, "") for name in sign_in_cookies()}

    def claim(self) -> None:
        receipts.ACTIONS.hold(self.key, seconds=_WAIT_SECONDS)

    def earlier_answer(self) -> Answer | None:
        if (receipt := receipts.find(self.key)) is None:
            return None
        if (kept := receipts.read(receipt, self._digest)) is None:
            messages.info(self.request, _("This was done before, so nothing more was done now."))
            return to_answer(HttpResponseRedirect(self.request.get_full_path()))
        answer: Answer = kept["answer"]
        if self._missed_the_session(kept):
            return answer
        if self._is_the_sender(kept):
            access.require(kept["checks"])
            cookies = {
                name: line for name, line in answer["cookies"].items() if name not in sign_in_cookies()
            }
            return {**answer, "cookies": cookies}
        return None

    def _missed_the_session(self, kept: dict[str, Any]) -> bool:
        """Whether the first answer signed this very browser in, and it never got the cookies."""
        session = kept["new_session"]
        return bool(session) and self._cookies == kept["cookies"] and self.request.session.exists(session)

    def _is_the_sender(self, kept: dict[str, Any]) -> bool:
        if self.request.user.is_authenticated:
            return bool(str(self.request.user.pk) == kept["user"])
        name = settings.CSRF_COOKIE_NAME
        return kept["user"] is None and self._cookies[name] == kept["cookies"][name]

    def keep(self, response: HttpResponse) -> None:
        if response.status_code >= 400 or not (_has_written() or receipts.find(self.key)):
            return
        signs = changes_session(self.request, response)
        kept = {
            "answer": to_answer(response, without_cookies=() if signs else sign_in_cookies()),
            "checks": access.still_passing(self.checks),
            "cookies": self._cookies,
            "new_session": self.request.session.session_key if signs else None,
            "user": self.request.session.get(SESSION_KEY),
        }
        # A page may show a secret, such as a new token. A redirect shows none, unless it signs in.
        life = receipts.SECRET_LIFE if signs else receipts.LIFE
        readable = life if "Location" in response else receipts.SECRET_LIFE
        receipts.keep(self.key, self._digest, kept, life=life, readable=readable)

    def note_begun(self) -> None:
        receipts.keep_unanswered(self.key, self._digest)


def _files(request: HttpRequest) -> list[tuple[str, str]]:
    digests = []
    for name in sorted(request.FILES):
        for file in request.FILES.getlist(name):
            content = hashlib.sha256()
            for chunk in file.chunks():
                content.update(chunk)
            file.seek(0)
            digests.append((name, content.hexdigest()))
    return digests


def _has_written() -> bool:
    """False for a form that only came back with its errors. It needs no receipt, and may be tried again."""
    return bool(sql.run("SELECT pg_current_xact_id_if_assigned() IS NOT NULL", [])[0][0])
