import os
import sys

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "punksite.settings")
django.setup(set_prefix=False)

# These need the models, which the line above loads.
from games.live.app import LiveApp  # noqa: E402
from punkbase.asgi import Gate  # noqa: E402
from punkbase.handler import Handler  # noqa: E402

# A move takes the interpreter back after every query. By default, that could cost it 5 ms behind a page.
sys.setswitchinterval(0.001)

_HASH_PASSWORDS = {"/api/v1/users/", "/api/v1/tokens/", "/accounts/sign-up/", "/accounts/sign-in/"}

application = LiveApp(Gate(Handler(), slow=_HASH_PASSWORDS))
