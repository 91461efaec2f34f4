"""Fixtures for every test that uses the site's code in this process.

The servers come from tests/servers.py.
"""

import math
from collections import deque

import pytest
from celery import current_app
from django.apps import apps
from django.db import connection
from django.db.models.signals import post_migrate
from django.utils import translation
from hypothesis import HealthCheck, settings

from punkbase import redis, tasks
from punkbase.host import site
from punkbase.host.models import SiteSettings
from tests import factories, lock_order

# The same examples on every run, and no verdict that depends on how busy the machine is.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


class Worker:
    """Stands in for the broker: keeps the tasks that were sent, and runs them here when asked."""

    def __init__(self):
        self.sent = deque()

    def commit(self):
        """Runs what waits for a commit that a test's own transaction will never make."""
        while connection.run_on_commit:
            connection.run_on_commit.pop(0)[1]()

    def drain(self):
        """Runs every task, and those that they send, until none is left. Countdowns are not waited for."""
        for _ in range(100_000):
            self.commit()
            if not self.sent:
                return
            name, ids = self.sent.popleft()
            self.run(name, *ids)
        pytest.fail("Tasks keep sending tasks.")

    def run(self, name, *ids):
        current_app.tasks[name].run(*ids)

    def lose_tasks(self):
        self.commit()
        self.sent.clear()


@pytest.fixture(autouse=True)
def worker(monkeypatch):
    worker = Worker()
    monkeypatch.setattr(tasks, "_send", lambda name, ids, queue, countdown: worker.sent.append((name, ids)))
    return worker


@pytest.fixture(autouse=True)
def _default_site_settings(monkeypatch):
    """They never go stale, so that a page's count of queries doesn't depend on the clock."""
    monkeypatch.setattr(site, "FRESH_SECONDS", math.inf)
    site.remember(SiteSettings())


@pytest.fixture(scope="session", autouse=True)
def _variants_come_back():
    """A test with real transactions empties the database after it, and Django then sends `post_migrate`."""

    def ship(**_):
        factories.variant()

    post_migrate.connect(ship, sender=apps.get_app_config("games"), weak=False)


@pytest.fixture(autouse=True)
def _in_english():
    """A request in Serbian leaves that language active in the thread that served it."""
    translation.deactivate()


@pytest.fixture(autouse=True)
def _fresh_limits(request):
    if {"db", "transactional_db", "client"} & set(request.fixturenames) or request.node.get_closest_marker(
        "django_db"
    ):
        redis.client().flushdb()


@pytest.fixture(autouse=True)
def locks_out_of_order(monkeypatch):
    faults = lock_order.check(monkeypatch)
    yield faults
    assert not faults, "See the order in punkbase/locks.py."
