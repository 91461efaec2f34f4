from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class AccountsConfig(AppConfig):
    name = "accounts"
    verbose_name = _("Accounts")
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from accounts.services import emails  # These need the models, which load after this module.
        from punkbase.mail import outbox

        outbox.register(emails.CONFIRMATION, emails.write_confirmation)
        outbox.register(emails.RESET, emails.write_password_reset)
        outbox.register(emails.SUSPENSION, emails.write_suspension)
