from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import psycopg
import pytest
from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.db import connection

from accounts.models import User
from accounts.services import _rows, limits, recovery, registration
from accounts.services.bots import create_bot
from accounts.services.closing import close_account
from accounts.signals import account_closing
from punkbase.errors import Refusal
from tests.accounts.helpers import NEW_PASSWORD, PASSWORD, visitor_request

pytestmark = pytest.mark.django_db(transaction=True)


def race(monkeypatch, module, step, *calls):
    """Runs the calls at once, all meeting just before `module.step`. Gives their outcomes, sorted."""
    barrier, real = Barrier(len(calls), timeout=20), getattr(module, step)

    def in_step(*arguments):
        barrier.wait()
        return real(*arguments)

    def run(call):
        try:
            call()
        except Refusal as refusal:
            return refusal.code
        finally:
            connection.close()
        return "done"

    monkeypatch.setattr(module, step, in_step)
    with ThreadPoolExecutor(len(calls)) as pool:
        return sorted(pool.map(run, calls))


def test_look_alike_names_race_for_one_place(monkeypatch):
    def signing_up(name):
        return lambda: registration.sign_up(visitor_request(AnonymousUser()), name, PASSWORD)

    calls = map(signing_up, ["Bill", "BiII", "bill"])
    assert race(monkeypatch, registration, "save_with_chosen_name", *calls) == ["done", *["name_taken"] * 2]


def test_a_recovery_code_is_spent_once(monkeypatch, ana):
    code = recovery.new_recovery_code(ana)

    def reset():
        recovery.reset_with_code(visitor_request(AnonymousUser()), "Ana", code, NEW_PASSWORD)

    assert race(monkeypatch, _rows, "lock", reset, reset) == ["bad_recovery_code", "done"]


def test_the_last_place_in_a_bot_quota_goes_once(monkeypatch, ana):
    def creating(name):
        return lambda: create_bot(User.objects.get(pk=ana.pk), name)

    monkeypatch.setattr(limits, "MAX_BOTS", 1)
    assert race(monkeypatch, _rows, "lock", creating("Robi"), creating("Tobi")) == ["done", "quota"]


def test_closing_an_owner_locks_every_bot_before_the_first_leaves_its_games(ana):
    bots = [User.objects.create_user(name, kind="bot", owner=ana) for name in ("Robi", "Tobi")]
    unlocked = []

    def look(user, **details):
        with psycopg.connect(settings.DATABASE_URL, dbname=connection.settings_dict["NAME"]) as other:
            query = "SELECT id FROM accounts_user WHERE owner_id = %s FOR NO KEY UPDATE SKIP LOCKED"
            unlocked.append(other.execute(query, [ana.pk]).fetchall())

    account_closing.connect(look)
    try:
        close_account(ana)
    finally:
        account_closing.disconnect(look)
    assert unlocked == [[]] * (len(bots) + 1)
