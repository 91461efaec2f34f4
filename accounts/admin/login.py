from typing import Any, cast

from django.contrib.admin.forms import AdminAuthenticationForm
from django.http import HttpRequest

from accounts.services.sessions import sign_in_attempt


class LimitedLoginForm(AdminAuthenticationForm):
    """The admin site's door counts guesses together with the site's own."""

    def clean(self) -> dict[str, Any]:
        with sign_in_attempt(cast(HttpRequest, self.request), self.cleaned_data.get("username", "")):
            return super().clean()
