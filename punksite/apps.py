from django.apps import AppConfig

# Not in __init__.py, which the commands that need no Django import too.
import punksite.celery  # noqa: F401


class PunksiteConfig(AppConfig):
    name = "punksite"
