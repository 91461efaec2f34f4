"""The same action sent again while the first attempt is still running."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from accounts.models import User
from games.models import Table
from games.services import tables
from punkbase.models import Receipt
from tests import factories as make
from tests.sites import wait_for
from tests.twice.browser import Browser

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def while_opening(monkeypatch):
    """`while_opening(first, meanwhile)` holds `first` after it has opened its table, and gives its answer."""
    make.variant()
    open_table, opened, go_on, backend = tables.open_table, threading.Event(), threading.Event(), []

    def held(*values, **named):
        table = open_table(*values, **named)
        backend.append(connection.connection.info.backend_pid)
        opened.set()
        assert go_on.wait(30)
        return table

    def run(first, meanwhile):
        monkeypatch.setattr(tables, "open_table", held)
        answer = in_thread(first)
        assert opened.wait(30)
        try:
            seen = meanwhile(backend[0])
        finally:
            go_on.set()
        return answer.result(), seen

    return run


def in_thread(send):
    def closing():
        try:
            return send()
        finally:
            connection.close()

    return ThreadPoolExecutor(1).submit(closing)


def ask(statement, *values):
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return cursor.fetchone()[0]


def keyed(client):
    body = {"variant": "standard", "players": 3}
    return lambda: client.post("/api/v1/tables/", body, headers={"Idempotency-Key": "one"})


def test_a_program_is_told_that_the_first_is_still_running(while_opening):
    send, again = keyed(make.api(ana := make.user())), keyed(make.api(ana))
    first, second = while_opening(send, lambda _backend: again())
    assert (second.status_code, second.json()["code"]) == (409, "in_progress")
    assert again().json()["id"] == first.json()["id"] == Table.objects.get().id


def test_an_attempt_whose_connection_dies_leaves_its_key_free_and_no_effect(while_opening):
    send = keyed(make.api(make.user()))
    first, _ended = while_opening(send, lambda backend: ask("SELECT pg_terminate_backend(%s, 5000)", backend))
    assert first.status_code == 503
    assert send().json()["id"] == Table.objects.get().id


def test_a_second_tap_waits_for_the_first_and_gets_its_guest_and_table(while_opening):
    form = (browser := Browser()).form("/tables/new/", "players")
    twin = browser.twin()

    def tap_again(_backend):
        answer = in_thread(lambda: twin.send(form))
        wait_for(lambda: ask("SELECT count(*) FROM pg_locks WHERE NOT granted"), 10, step=0.02)
        return answer

    first, second = while_opening(lambda: browser.send(form), tap_again)
    assert second.result()["Location"] == first["Location"] == Table.objects.get().get_absolute_url()
    assert twin.session["_auth_user_id"] == str(User.objects.get().pk)


def test_a_form_that_only_came_back_with_errors_is_not_stored():
    make.variant()
    browser = Browser(make.user())
    assert browser.send(browser.form("/tables/new/", "players"), players=99).context["form"].errors
    assert not Receipt.objects.exists()
