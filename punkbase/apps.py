from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class PunkbaseConfig(AppConfig):
    name = "punkbase"

    def ready(self) -> None:
        # Services send tasks by name, so web processes need to know each one's queue too.
        autodiscover_modules("tasks")
