import pytest
from celery import current_app
from django.contrib.auth.models import AnonymousUser

from accounts import signals
from accounts.models import User
from accounts.services import emails, recovery
from accounts.services.guests import start_guest
from punkbase import redis
from tests.accounts.helpers import browser, person, visitor_request


@pytest.fixture(autouse=True)
def _fresh_limits_and_quick_hashes(settings):
    settings.PUNK_THROTTLE = True
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    redis.client().flushdb()


@pytest.fixture
def ana(db):
    return person("Ana")


@pytest.fixture
def boris(db):
    return person("Boris")


@pytest.fixture
def guest(db):
    return start_guest(visitor_request(AnonymousUser()))


@pytest.fixture
def chief(db):
    return User.objects.create_superuser("Chief")


@pytest.fixture
def office(chief):
    return browser(chief)


@pytest.fixture
def mail(settings, monkeypatch, mailoutbox):
    """Sets mail up. Calling it runs the tasks sent so far, as a worker would, and gives the outbox."""
    settings.PUNK_MAIL, settings.PUNK_URL = True, "https://punk.example"
    waiting = []
    for module in (emails, recovery):
        monkeypatch.setattr(module, "enqueue", lambda *task: waiting.append(task))

    def deliver():
        while waiting:
            name, *arguments = waiting.pop(0)
            current_app.tasks[name].run(*arguments)
        return mailoutbox

    return deliver


@pytest.fixture
def heard():
    """Each signal sent, as (signal, the user's name at that moment)."""
    log = []
    names = {
        getattr(signals, name): name
        for name in ("account_closing", "account_suspended", "account_renamed", "access_revoked")
    }

    def listen(signal, user, **details):
        log.append((names[signal], user.username))

    for signal in names:
        signal.connect(listen)
    yield log
    for signal in names:
        signal.disconnect(listen)
