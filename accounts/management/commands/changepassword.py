import getpass
from typing import Any

from django.contrib.auth.management.commands import changepassword
from django.core.management.base import CommandError

from accounts.models import User
from accounts.services.recovery import finish_reset_by_host


class Command(changepassword.Command):
    """Django's command, but it finds a name in any letter case, and is a reset like any other."""

    def handle(self, *args: Any, **options: Any) -> str:
        name = options["username"] or getpass.getuser()
        user = User.objects.named(name)
        if user is None:
            raise CommandError(f"user '{name}' does not exist")
        if not user.is_person or user.closed_at:
            raise CommandError(f"'{user}' is a guest, a bot or a closed account, and has no password")
        done = super().handle(*args, **options | {"username": user.username})
        finish_reset_by_host(user)
        return f"{done}. Their tokens and recovery code no longer work. Their settings make new ones."
