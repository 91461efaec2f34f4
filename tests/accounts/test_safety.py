from dataclasses import replace

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import AnonymousUser, Permission
from django.db import connection
from django.template.loader import render_to_string
from django.test.utils import CaptureQueriesContext

from accounts.models import Block, Report, User
from accounts.services import limits
from accounts.services.blocks import block, blocked_between
from accounts.services.bots import create_bot
from accounts.services.closing import close_account
from accounts.services.moderation import suspend, unsuspend
from accounts.services.reports import report
from tests.accounts.helpers import browser, news, person, program, refusal, signed_in_as, visitor_request

pytestmark = pytest.mark.django_db

USERS, REPORTS = "/admin/accounts/user/", "/admin/accounts/report/"


def act(client, url, action, *rows, reason="spam"):
    return client.post(
        url, {"action": action, "_selected_action": [row.pk for row in rows], "reason": reason}
    )


def listed(client, url, **query):
    return list(client.get(url, query).context["cl"].result_list)


def moderator(*codenames):
    user = person("Mod", is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__in=codenames))
    return browser(user)


def active_names():
    return set(User.objects.filter(is_active=True, is_staff=False).values_list("username", flat=True))


def test_a_block_holds_in_both_directions(ana, boris, guest):
    block(ana, boris)
    assert blocked_between(ana, [boris.pk, guest.pk]) == {boris.pk}
    assert blocked_between(boris, iter([ana.pk, guest.pk])) == {ana.pk}
    assert blocked_between(guest, [ana.pk, boris.pk]) == set()


def test_blocking_by_api(ana, boris, guest, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BLOCKS", 1)
    script, route = program(ana), "/api/v1/account/blocks/"
    assert [script.post(route, {"username": "boris"}).status_code for _ in range(2)] == [200, 200]
    assert [row["username"] for row in script.get(route).json()["results"]] == ["Boris"]
    assert refusal(script.post(route, {"username": guest.username})) == (429, "quota")
    assert refusal(script.post(route, {"username": "Ana"})) == (400, "own_account")
    assert refusal(script.post(route, {"username": "Nobody"})) == (404, "unknown_player")
    program(boris).delete(f"{route}Ana/")
    assert Block.objects.exists()
    assert script.delete(f"{route}BORIS/").status_code == 204
    assert not Block.objects.exists()


def test_the_profile_s_buttons(ana, boris):
    def buttons(viewer):
        return render_to_string(
            "accounts/_block_report.html", {"player": boris}, visitor_request(viewer)
        ).strip()

    assert buttons(AnonymousUser()) == buttons(boris) == ""
    client, form = browser(ana), {"username": "Boris", "next": "/players/Boris/"}
    for route in ("/accounts/blocks/", "/accounts/unblock/", "/accounts/blocks/"):
        assert f'action="{route}"' in buttons(ana)
        assert client.post(route, form).url == "/players/Boris/"


def test_more_on_the_same_matter_joins_the_open_report(ana, boris):
    for details in ("first", "first", "second\r\nline"):
        browser(ana).post("/accounts/report/boris/", {"reason": "cheating", "details": details})
    assert Report.objects.get().details == "first\n\nsecond\nline"

    def file(**body):
        return program(ana).post("/api/v1/reports/", {"username": "Boris", "reason": "cheating", **body})

    assert refusal(file(details="x" * 2000)) == (409, "report_full")
    assert refusal(file(reason="other")) == (400, "details_needed")
    assert refusal(file(username="Ana")) == (400, "own_account")
    assert file(reason="name").status_code == 204
    assert Report.objects.count() == 2


def test_guests_share_one_allowance_of_reports(ana, boris, guest, monkeypatch):
    monkeypatch.setattr(limits, "GUEST_REPORTS", replace(limits.GUEST_REPORTS, count=1))
    reporters = guest, User.objects.create_user("Guest-1", kind="guest"), ana
    answers = [browser(each).post("/accounts/report/Boris/", {"reason": "name"}) for each in reporters]
    assert [answer.status_code for answer in answers] == [302, 429, 302]


def test_suspending_covers_the_owner_s_bots_and_is_logged(office, chief, ana, heard):
    clients = [browser(ana), program(ana), program(token=create_bot(ana, "Robi")[1])]
    act(office, USERS, "suspend", ana, reason="")
    assert active_names() == {"Ana", "Robi"}
    act(office, USERS, "suspend", ana, reason="shares hands")
    assert [signed_in_as(client) for client in clients] == [None] * 3
    assert [name for signal, name in heard if signal == "account_suspended"] == ["Ana", "Robi"]
    assert [name for signal, name in heard if signal == "access_revoked"] == ["Ana", "Robi"]
    assert "already suspended" in news(act(office, USERS, "suspend", ana))
    assert LogEntry.objects.values_list("user", "change_message").get() == (chief.pk, "Suspend: shares hands")
    act(office, USERS, "unsuspend", ana)
    assert [signed_in_as(client) for client in clients[1:]] == ["Ana", "Robi"]


def test_a_bot_plays_only_when_neither_it_nor_its_owner_is_suspended(chief, ana):
    first, second, closed = (create_bot(ana, name)[0] for name in ("Robi", "Tobi", "Gone"))
    close_account(closed)
    for user in (first, second, ana):
        suspend(user, by=chief)
    unsuspend(first, by=chief)
    assert active_names() == set()
    unsuspend(ana, by=chief)
    assert active_names() == {"Ana", "Robi"}


def test_a_moderator_can_neither_gain_powers_nor_suspend_staff(office, chief, ana):
    client, powers = moderator("change_user"), {"is_staff": "on", "is_superuser": "on"}
    assert "Only a superuser" in news(act(client, USERS, "suspend", chief))
    assert "your own account" in news(act(office, USERS, "suspend", chief))
    client.post(f"{USERS}{ana.pk}/change/", powers)
    assert User.objects.get(is_superuser=True, is_active=True) == chief
    office.post(f"{USERS}{ana.pk}/change/", powers)
    assert User.objects.named("Ana").is_superuser


def test_closing_someone_s_account_takes_the_permission_to_delete(office, ana):
    assert "don't have permission" in news(act(moderator("change_user"), USERS, "close", ana))
    act(office, USERS, "close", ana, reason="asked by mail")
    ana.refresh_from_db()
    assert ana.closed_at
    assert LogEntry.objects.get().object_repr == ana.username != "Ana"


def test_the_user_admin_finds_people_and_shows_no_secret(office, ana):
    djordje = person("Đorđe", email="dj@example.org")
    bot, _secret = create_bot(djordje, "Robi")
    suspend(ana, by=User.objects.named("Chief"))
    assert listed(office, USERS, q="đOR") == listed(office, USERS, q=" DJ@example.org") == [djordje]
    assert listed(office, USERS, q="%") == []
    assert listed(office, USERS, standing="suspended") == [ana]
    assert listed(office, USERS, kind__exact="bot") == listed(office, USERS, owner=djordje.pk) == [bot]
    assert djordje.password[-20:] not in office.get(f"{USERS}{djordje.pk}/change/").text
    for lookup in ("password__startswith", "owner__password__startswith", "recovery_digest"):
        assert office.get(USERS, {lookup: "m"}).status_code == 400
    assert office.get(f"{USERS}{ana.pk}/delete/").status_code == 403


def test_the_report_queue(office, chief, ana, boris):
    idle, *true = (report(ana, boris, reason) for reason in ("name", "cheating", "stalling"))
    assert "don't have permission" in news(
        act(moderator("change_report"), REPORTS, "uphold_and_suspend", *true)
    )
    act(office, REPORTS, "dismiss", idle, reason="fine name")
    assert listed(office, REPORTS) == listed(office, REPORTS, q="BOR") == true
    act(office, REPORTS, "uphold_and_suspend", *true, reason="seen in replays")
    assert listed(office, REPORTS) == []
    assert [
        (each.status, each.settled_by) for each in listed(office, REPORTS, status="all", reported=boris.pk)
    ] == [(status, chief) for status in ("dismissed", "upheld", "upheld")]
    assert active_names() == {"Ana"}
    assert "Suspend: seen in replays" in office.get(f"{USERS}{boris.pk}/history/").text
    assert "fine name" in office.get(f"{REPORTS}{idle.pk}/change/").text
    assert report(ana, boris, "name") != idle


@pytest.mark.parametrize("url", [USERS, REPORTS])
def test_an_admin_list_takes_four_queries_however_long(office, ana, url):
    for number in range(5):
        report(ana, create_bot(ana, f"Robi{number}")[0], "name")
    with CaptureQueriesContext(connection) as queries:
        assert office.get(url).status_code == 200
    assert len(queries) == 4
