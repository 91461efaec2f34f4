"""The password, the email address and the recovery code."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from accounts.models import User
from accounts.pages._support import page, with_person
from accounts.pages.forms import ChangePasswordForm, EmailForm, PasswordForm
from accounts.pages.recovery import show_new_code
from accounts.services import emails, passwords


@sensitive_post_parameters()
@with_person
def security(request: HttpRequest, user: User) -> HttpResponse:
    def options(name: str) -> dict[str, Any]:
        return {"data": request.POST if request.POST.get("form") == name else None, "auto_id": f"{name}_%s"}

    password_form = ChangePasswordForm(**options("password"))
    email_form = EmailForm(**options("email"), initial={"email": user.pending_email or user.email})
    code_form = PasswordForm(**options("code"))

    if password_form.is_valid():
        with password_form.showing_refusals() as data:
            passwords.change_password(user, **data)
            update_session_auth_hash(request, user)
            messages.success(request, _("Your password is changed, and other devices are signed out."))
            return redirect("accounts:security")
    if email_form.is_valid():
        with email_form.showing_refusals() as data:
            passwords.confirm_password(user, data["password"])
            emails.set_email(user, data["email"])
            messages.success(request, _email_news(user))
            return redirect("accounts:security")
    if code_form.is_valid():
        with code_form.showing_refusals() as data:
            passwords.confirm_password(user, data["password"])
            return show_new_code(request, then=reverse("accounts:security"))
    return page(
        request,
        "security",
        password_form=password_form,
        email_form=email_form,
        code_form=code_form,
        mail=settings.PUNK_MAIL,
    )


def _email_news(user: User) -> str:
    if user.pending_email:
        return _("We have sent a link to %(email)s. Follow it to confirm the address.") % {
            "email": user.pending_email
        }
    return _("Your email address is saved.") if user.email else _("Your email address is removed.")


@never_cache
def confirm_email(request: HttpRequest, key: str) -> HttpResponse:
    # It takes a button, because mail scanners follow every link.
    if request.method != "POST":
        return page(request, "confirm_email")
    user = emails.confirm_email(key)
    messages.success(request, _("The email address is confirmed."))
    return redirect("accounts:security" if request.user == user else "/")
