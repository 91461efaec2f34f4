import os
import sys

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "punksite.settings")
_django = get_asgi_application()

# These need the models, which the line above loads.
from games.live.app import LiveApp  # noqa: E402
from punkbase.asgi import Gate  # noqa: E402

# A move takes the interpreter back after every query. At the default, each time could cost it 5 ms behind a
# page.
sys.setswitchinterval(0.001)

_HASH_PASSWORDS = {"/api/v1/users/", "/api/v1/tokens/", "/accounts/sign-up/", "/accounts/sign-in/"}

application = LiveApp(Gate(_django, slow=_HASH_PASSWORDS))
