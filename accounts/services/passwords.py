"""Choosing, confirming and changing a password."""

from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts import names
from accounts.models import User
from accounts.services import _rows, limits
from accounts.signals import access_revoked
from punkbase.errors import Forbidden, Invalid


def check_new_password(password: str, username: str) -> None:
    if len(password) > limits.MAX_PASSWORD_LENGTH:
        raise Invalid(
            _("A password has at most %(most)d characters.") % {"most": limits.MAX_PASSWORD_LENGTH},
            code="weak_password",
        )
    if names.name_key(password) == names.name_key(username):
        raise Invalid(_("Your password can't be your name."), code="weak_password")
    try:
        validate_password(password, User(username=username))
    except ValidationError as error:
        raise Invalid(" ".join(error.messages), code="weak_password") from None


def confirm_password(user: User, password: str) -> None:
    """Ask again before a change that would let someone at an unlocked screen take the account."""
    _rows.require_person(user)
    limits.CONFIRMATIONS.check(user.pk)
    if not user.check_password(password):
        limits.CONFIRMATIONS.hit(user.pk)
        raise Forbidden(_("That is not your current password."), code="wrong_password")


def change_password(user: User, password: str, new_password: str) -> None:
    """Ends the account's sessions, since Django ties them to the password. Tokens stay."""
    confirm_password(user, password)
    check_new_password(new_password, user.username)
    hashed = make_password(new_password)
    with _rows.changing(user):
        # An address that awaits its link may be an intruder's.
        user.password, user.pending_email = hashed, ""
        user.save(update_fields=["password", "pending_email"])
        access_revoked.send(User, user=user)
