"""A lock that can't be had gives a true answer, soon."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from django.db import OperationalError, connection, transaction

from accounts.models import User
from accounts.services.locks import USERS
from punkbase import locks

pytestmark = pytest.mark.django_db(transaction=True)

NAME = locks.Named("tests.name", place=10)


@contextmanager
def held_elsewhere(take):
    taken, done = threading.Event(), threading.Event()

    def hold():
        try:
            with transaction.atomic():
                take()
                taken.set()
                done.wait(20)
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as threads:
        holding = threads.submit(hold)
        try:
            assert taken.wait(10), holding.exception()
            yield
        finally:
            done.set()


def test_every_kind_of_lock_gives_up_waiting(monkeypatch):
    monkeypatch.setattr(locks, "WAIT_SECONDS", 0.05)
    first, second = User.objects.create(username="one"), User.objects.create(username="two")
    everyone = User.objects.order_by("-id")
    with held_elsewhere(lambda: (NAME.hold(1), USERS.get(first.pk))):
        for take in (lambda: NAME.hold(1), lambda: USERS.get(first.pk), lambda: USERS.all(everyone)):
            with pytest.raises(OperationalError) as raised, transaction.atomic():
                take()
            assert locks.is_contention(raised.value)
        with transaction.atomic():
            assert not NAME.try_hold(1) and NAME.try_hold(2)
            assert USERS.all(everyone, wait=False) == [second]
    with transaction.atomic():
        assert USERS.all(everyone) == [first, second]
    with connection.cursor() as cursor:
        cursor.execute("SHOW lock_timeout")
        assert cursor.fetchone() == ("0",)
