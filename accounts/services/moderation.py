"""What admins do to an account. The admin site logs who did it and why."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.services import _rows, emails
from accounts.services.closing import close_account
from accounts.services.locks import USERS
from accounts.signals import access_revoked, account_suspended, suspension_changed
from punkbase.errors import Conflict, Forbidden


@transaction.atomic
def suspend(user: User, *, by: User, reason: str = "") -> None:
    """Shut the account and its bots out. Their tokens are kept, but don't work meanwhile."""
    _lock_for(user, by)
    if user.closed_at:
        raise Conflict(_("This account is closed."), code="closed")
    if user.suspended_at:
        raise Conflict(_("This account is already suspended."), code="already_suspended")
    user.suspended_at, user.suspension_reason = timezone.now(), reason
    user.save(update_fields=["suspended_at", "suspension_reason"])
    for account in (user, *USERS.all(user.bots.all())):
        if account.is_active:
            account.is_active = False
            account.save(update_fields=["is_active"])
            account_suspended.send(User, user=account)
            access_revoked.send(User, user=account)
    _tell(user)


@transaction.atomic
def unsuspend(user: User, *, by: User) -> None:
    """Let the account back in. A bot plays only when neither it nor its owner is suspended."""
    _lock_for(user, by)
    if not user.suspended_at:
        raise Conflict(_("This account is not suspended."), code="not_suspended")
    user.suspended_at, user.suspension_reason = None, ""
    user.is_active = not User.objects.filter(pk=user.owner_id or 0, is_active=False).exists()
    user.save(update_fields=["suspended_at", "suspension_reason", "is_active"])
    user.bots.filter(suspended_at=None, closed_at=None).update(is_active=True)
    _tell(user)


@transaction.atomic
def close(user: User, *, by: User) -> None:
    """Close an account for someone who can't: they are suspended, or have lost the password."""
    if not by.has_perm("accounts.delete_user"):
        raise Forbidden(_("You don't have permission to close accounts."))
    _lock_for(user, by)
    if user.closed_at:
        raise Conflict(_("This account is closed."), code="closed")
    close_account(user)


def require_other(user: User, by: User) -> None:
    """No admin decides about their own account or bots."""
    if by.answers_for(user):
        raise Forbidden(_("You can't do this to your own account or bots."), code="own_account")


def _tell(user: User) -> None:
    emails.queue_suspension(user)
    suspension_changed.send(User, user=user)


def _lock_for(user: User, by: User) -> None:
    if user.owner:
        _rows.lock(user.owner)
    _rows.lock(user)
    require_other(user, by)
    if (user.is_staff or user.is_superuser) and not by.is_superuser:
        raise Forbidden(_("Only a superuser can do this to staff."), code="staff_account")
