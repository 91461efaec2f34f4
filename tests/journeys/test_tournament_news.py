"""A player is told what happens in a tournament, on whichever page they are."""

import re
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.sites import wait_for


def test_check_in_and_the_way_back_from_a_time_out(site, open_page, axe):
    organiser, player = site.sign_up(), site.sign_up()
    start = datetime.now(UTC) + timedelta(hours=1)
    settings = {
        "name": "News cup",
        "format": "swiss",
        "rounds": 2,
        "bots": {"easy": 3},
        "check_in_minutes": 10,
    }
    times = {"starts_at": start.isoformat(), "round_times": [(start + timedelta(days=7)).isoformat()]}
    event = organiser.post(
        "tournaments/", json={"variant": "standard", "table_size": 4, **settings, **times}
    ).json()["id"]
    phone = open_page(f"/tournaments/{event}/", phone=True, user=player.username)
    phone.get_by_role("button", name="Join").click()
    expect(phone.get_by_text("Come back to check in")).to_be_visible()

    def starts_in(span):
        change = "starts_at = now() + %s::interval, due_at = now()"
        site.sql(f"update tournaments_tournament set {change} where id = %s", [span, event])

    starts_in("5 minutes")
    phone.get_by_role("button", name="Check in").click()
    expect(phone.get_by_text("Checked in")).to_be_visible()
    starts_in("0 minutes")
    phone.wait_for_url(re.compile(r"/tables/\w+/$"))
    table = phone.url.split("/")[-2]

    def timed_out():
        late = "clock_starts_at = now() - interval '1 hour', due_at = now() - interval '1 minute'"
        site.sql(f"update games_livegame set {late} where table_id = %s", [table])
        return player.get(f"tables/{table}/").json()["status"] == "finished"

    wait_for(timed_out, 60, "the game to end", step=0.3)
    back = phone.locator("#table").get_by_role("button", name="Return to play")
    expect(back).to_be_visible()
    assert (
        organiser.post(f"tournaments/{event}/announcements/", json={"text": "See you next week"}).status_code
        == 201
    )
    expect(phone.locator("#table").get_by_text("See you next week")).to_be_visible()
    axe(phone)
    back.click()
    expect(phone.get_by_text("You're in.")).to_be_visible()
