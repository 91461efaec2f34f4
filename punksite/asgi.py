import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "punksite.settings")
django.setup(set_prefix=False)

# These need the models, which the line above loads.
from punkbase.handler import Handler  # noqa: E402
from punksite.routing import assemble  # noqa: E402

# The whole site in one process, for any ASGI server. `punk run web` gives pages processes of their own.
application = assemble(Handler(), Handler())
