from django.apps import AppConfig


class CoachConfig(AppConfig):
    name = "coach"

    def ready(self) -> None:
        from coach import receivers  # It needs the models, which load after this module.

        receivers.connect()
