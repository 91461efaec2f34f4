import re

import pytest

from notifications.services import inbox
from notifications.services.sending import notify
from tests import factories as make
from tests.accounts.helpers import browser, program

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("circles")]

LIST, READ = "/api/v1/notifications/", "/api/v1/notifications/read/"


def badge(page):
    return re.search(r'id="unread">(.*?)<', page.text)[1]


def test_the_api_lists_newest_first_and_marks_only_the_callers(client):
    ana, bo = make.user(), make.user()
    for word in "abc":
        notify([ana, bo], "wave", data={"word": word})
    script = program(ana)
    rows = script.get(LIST).json()["results"]
    assert set(rows[0]) == {"id", "kind", "text", "url", "created_at", "read"}
    assert [row["text"][-1] for row in rows] == ["c", "b", "a"]

    assert script.post(READ, {"ids": []}).json() == {"unread": 3}
    assert script.post(READ, {"ids": [rows[1]["id"], inbox.unread(bo)[0].id]}).json() == {"unread": 2}
    assert [row["read"] for row in script.get(LIST).json()["results"]] == [False, True, False]
    assert script.post(READ).json() == {"unread": 0}

    assert len(inbox.unread(bo)) == 3
    assert {script.post(READ, {"ids": bad}).status_code for bad in ("1", ["1"], [2**70], [1] * 1001)} == {400}
    assert client.get(LIST).status_code == 401


def test_the_page_keeps_text_as_text_and_marks_only_what_it_showed():
    ana = make.user()
    here = browser(ana)
    notify(ana, "wave", data={"word": "<b>hi</b>"})
    page = here.get("/notifications/")
    assert "&lt;b&gt;hi" in page.text
    assert badge(page) == "1"
    notify(ana, "wave", data={"word": "later"})

    here.post("/notifications/" + re.search(r'action="(\?up_to=\d+)"', page.text)[1])

    assert [notice.text for notice in inbox.unread(ana)] == ["Rules:  later"]


def test_a_row_that_cannot_be_worded_takes_no_page_down():
    ana = make.user()
    notify(ana, "wave")
    notify(ana, "your_move")

    assert badge(browser(ana).get("/rules/")) == "1"


def test_staff_find_a_players_notifications_but_not_their_words(admin_client):
    ana = make.user()
    notify(ana, "wave", subject="day:7", data={"word": "private-word"})
    notify(make.user(), "wave", subject="day:8")

    found = admin_client.get("/admin/notifications/notification/", {"q": ana.username}).text
    detail = admin_client.get(f"/admin/notifications/notification/{inbox.unread(ana)[0].id}/change/").text

    assert ("day:7" in found, "day:8" in found) == (True, False)
    assert ("day:7" in detail, "private-word" in detail) == (True, False)
