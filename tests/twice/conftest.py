import pytest


@pytest.fixture(autouse=True)
def _quick(settings):
    settings.WHITENOISE_AUTOREFRESH = True  # Or each new client lists every static file.
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
