"""What the apps above do with an account's signals, seen from the outside."""

import json
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts import names
from accounts.models import User
from accounts.services.closing import close_account
from accounts.services.guests import clean_up_idle_guests
from games.engine import verify_record
from games.services.start import HOUSE_BOT_NAMES
from tests import factories as make
from tests.accounts.helpers import PASSWORD, browser, person, program, whole_database

pytestmark = pytest.mark.django_db


def record(table):
    return program().get(f"/api/v1/tables/{table.id}/record/").json()


def seat_names(table):
    return {seat["name"] for seat in record(table)["seats"]}


def test_a_guest_s_games_come_along_under_the_new_name(guest, boris):
    table, client = make.finished_table([guest, boris]), browser(guest)
    client.post("/accounts/sign-up/", {"username": "Đorđe", "password": PASSWORD})
    assert seat_names(table) == {"Đorđe", "Boris"}
    exported = json.loads(b"".join(client.get("/accounts/export/").streaming_content))
    assert len(exported["games"]) == 1


def test_closing_keeps_other_people_s_games_whole_and_the_name_out_of_them(ana, boris, worker):
    leaver = person("Zvezdana")
    finished, running = make.finished_table([leaver, ana, boris]), make.table([leaver, ana, boris])
    make.table([leaver], empty=2)
    worker.drain()
    before = record(finished)
    close_account(leaver)
    make.finish(running)
    worker.drain()
    assert "Zvezdana" not in whole_database()
    assert {**record(finished), "seats": None} == {**before, "seats": None}
    assert verify_record(record(running)).phase == "over"
    assert record(running)["forfeits"] == [make.seated(running).index(leaver)]


def test_an_idle_guest_s_games_outlive_them(guest, boris):
    table = make.finished_table([guest, boris])
    User.objects.update(last_seen_at=timezone.now() - timedelta(days=31))
    assert clean_up_idle_guests() == 1
    guest.refresh_from_db()
    assert guest.closed_at
    assert seat_names(table) == {guest.username, "Boris"}


@pytest.mark.parametrize("space", ["", "_", "-", "."])
def test_no_account_can_pass_for_a_house_bot(space):
    assert all(names.is_reserved(name.replace(" ", space)) for name in HOUSE_BOT_NAMES.values())
