"""What a suspended player may still do: learn why, and take their data."""

from django.contrib import auth
from django.http import HttpRequest
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from accounts.models import User
from punkbase.errors import Forbidden
from punkbase.host import site

# The account's id and its password's fingerprint. They open the suspension's page, and sign nobody in.
_PROOF = "suspended_account"
_TOLD = "told_of_suspension"


class Suspended(Forbidden):
    """For someone who has given the right password."""

    code = "suspended"

    def __init__(self, user: User) -> None:
        super().__init__(explain(user))
        self.user = user


def explain(user: User) -> str:
    sentences = [_("This account is suspended.")]
    if user.suspension_reason:
        sentences.append(_("The reason: “%(reason)s”.") % {"reason": user.suspension_reason})
    if contact := site.current().contact:
        sentences.append(_("The site's contact: %(contact)s") % {"contact": contact})
    return " ".join(sentences)


def remember(request: HttpRequest, user: User) -> None:
    request.session[_PROOF] = [user.pk, user.get_session_auth_hash()]


def suspended_visitor(request: HttpRequest) -> User | None:
    """The suspended account that this browser has given the password of, or was signed in to."""
    return _suspended(*request.session.get(_PROOF, (None, ""))) or _signed_out(request)


def must_be_told(request: HttpRequest) -> bool:
    """True once for a browser that a suspension has signed out."""
    user = _signed_out(request)
    if user is None or request.session.get(_TOLD) == str(user.suspended_at):
        return False
    request.session[_TOLD] = str(user.suspended_at)
    return True


def _signed_out(request: HttpRequest) -> User | None:
    # Django leaves the session of an inactive user as it is, and treats its holder as a visitor.
    if request.user.is_authenticated:
        return None
    return _suspended(request.session.get(auth.SESSION_KEY), request.session.get(auth.HASH_SESSION_KEY, ""))


def _suspended(user_id: int | str | None, auth_hash: str) -> User | None:
    user = User.objects.filter(pk=user_id, suspended_at__isnull=False).first() if user_id else None
    return user if user and constant_time_compare(auth_hash, user.get_session_auth_hash()) else None
