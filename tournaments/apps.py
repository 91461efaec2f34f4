from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from punkbase import topics


class TournamentsConfig(AppConfig):
    name = "tournaments"
    verbose_name = _("Tournaments")

    def ready(self) -> None:
        from tournaments import receivers  # It needs the models, which load after this module.

        receivers.connect()
        topics.register("tournament", id_pattern="[A-Za-z0-9]{1,16}")
        topics.register("tournament-news", id_pattern="[A-Za-z0-9]{1,16}(?:-[0-9]{1,18})?")
