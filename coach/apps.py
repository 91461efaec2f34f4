from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class CoachConfig(AppConfig):
    name = "coach"
    verbose_name = _("Coach")

    def ready(self) -> None:
        from coach import receivers  # It needs the models, which load after this module.

        receivers.connect()
