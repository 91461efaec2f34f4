"""The optional email address, and the two mails that accounts send."""

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.core import signing
from django.core.mail import send_mail
from django.urls import reverse
from django.utils import translation
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.services import _rows, limits
from punkbase.errors import Conflict
from punkbase.tasks import enqueue

_SALT = "accounts.confirm-email"
_LINK_SECONDS = 3 * 24 * 3600


def set_email(user: User, email: str) -> None:
    """Set or remove the address. Where the site sends mail, a new one counts once confirmed."""
    _rows.require_person(user)
    email = User.objects.normalize_email(email)
    with _rows.changing(user):
        if settings.PUNK_MAIL and email and email != user.email:
            limits.MAILS.hit(user.pk)
            limits.MAILS.hit(email.casefold())
            user.pending_email = email
            enqueue("accounts.send_email_confirmation", user.pk, str(translation.get_language()))
        else:
            user.email, user.pending_email = email, ""
        user.save(update_fields=["email", "pending_email"])


def confirm_email(key: str) -> User:
    """Follow a confirmation link. Following it again changes nothing."""
    bad_link = Conflict(_("This link has expired or was already used."), code="bad_link")
    try:
        user_id, fingerprint = signing.loads(key, salt=_SALT, max_age=_LINK_SECONDS)
        user = User.objects.get(pk=user_id, is_active=True)
    except (signing.BadSignature, User.DoesNotExist):
        raise bad_link from None
    with _rows.changing(user):
        if fingerprint == _fingerprint(user.pending_email):
            user.email, user.pending_email = user.pending_email, ""
            user.save(update_fields=["email", "pending_email"])
        elif fingerprint != _fingerprint(user.email):
            raise bad_link
    return user


def send_email_confirmation(user_id: int, language: str) -> None:
    user = User.objects.filter(pk=user_id, is_active=True).exclude(pending_email="").first()
    if user is None:
        return
    key = signing.dumps([user.pk, _fingerprint(user.pending_email)], salt=_SALT)
    with translation.override(user.language or language):
        body = _(
            "Follow this link to use this address for the Punk account %(name)s:\n\n"
            "%(link)s\n\n"
            "If you didn't ask for this, ignore it and you will hear no more from us."
        ) % {"name": user.username, "link": _link("accounts:confirm_email", key)}
        send_mail(_("Confirm your email address for Punk"), body, None, [user.pending_email])


def send_password_reset(user_id: int, language: str) -> None:
    user = User.objects.filter(pk=user_id, is_active=True).exclude(email="").first()
    if user is None:
        return
    link = _link(
        "accounts:reset_password",
        urlsafe_base64_encode(str(user.pk).encode()),
        default_token_generator.make_token(user),
    )
    with translation.override(user.language or language):
        body = _(
            "Follow this link to choose a new password for the Punk account %(name)s:\n\n"
            "%(link)s\n\n"
            "It works once. If you didn't ask for it, ignore it and nothing will change."
        ) % {"name": user.username, "link": link}
        send_mail(_("Choose a new password for Punk"), body, None, [user.email])


def _link(route: str, *args: str) -> str:
    # Never from the request's Host header, which the sender chooses.
    return f"{settings.PUNK_URL}{reverse(route, args=args)}"


def _fingerprint(email: str) -> str:
    """Ties a link to an address without putting the address in logs."""
    return salted_hmac(_SALT, email, algorithm="sha256").hexdigest()[:20]
