"""An organiser sets a tournament up and walks away; a person finds it, joins, and is taken to each table."""

import re
import secrets

from playwright.sync_api import expect

from tests.sites import wait_for

TABLE = re.compile(r"/tables/(\w+)/$")


def play_out(player, table_id):
    def over():
        table = player.get(f"tables/{table_id}/").json()
        view = table["view"]
        if table["status"] == "playing" and view["seat"] in view["waiting"]:
            move = {"card": view["hand"][0]} if view["phase"] == "play" else {"keep": []}
            answer = player.post(f"tables/{table_id}/moves/", json={"turn": view["turn"], **move})
            assert answer.status_code in (200, 409)  # On a slow machine the clock may move first.
        return table["status"] == "finished"

    wait_for(over, 120, "the game to end", step=0.05)


def test_a_scheduled_tournament_runs_itself(site, open_page, axe):
    organiser, player, name = site.sign_up(), site.sign_up(), f"Friday {secrets.token_hex(3)}"

    desk = open_page("/tournaments/new/", user=organiser.username)
    desk.get_by_label("Name", exact=True).fill(name)
    desk.get_by_label("Rounds", exact=True).fill("2")
    desk.get_by_label("Easy", exact=True).fill("7")
    desk.get_by_label("Variant").select_option(index=1)
    axe(desk)
    desk.get_by_role("button", name="Create the tournament").click()
    expect(desk.get_by_text("7 bots")).to_be_visible()

    phone = open_page("/tournaments/", phone=True, user=player.username, timezone_id="Asia/Tokyo")
    expect(phone.get_by_text("Time zone: Asia/Tokyo.")).to_be_visible()
    phone.get_by_role("link", name=name).click()
    phone.get_by_role("button", name="Join").click()
    expect(phone.get_by_text("You're in.")).to_be_visible()
    expect(desk.get_by_role("link", name=player.username)).to_be_visible()

    # The half hour passes. Only beat can notice.
    site.sql("update tournaments_tournament set starts_at = now(), due_at = now() where name = %s", [name])
    played = []
    for _ in range(2):
        phone.wait_for_url(
            lambda url: (table := TABLE.search(url)) and table[1] not in played, timeout=60_000
        )
        played.append(TABLE.search(phone.url)[1])
        expect(desk.locator(f'a[href="/tables/{played[-1]}/"]')).to_have_text("Watch")
        play_out(player, played[-1])

    expect(desk.get_by_role("heading", name="Final standings")).to_be_visible()
    expect(desk.locator(".standings tbody tr")).to_have_count(8)
    phone.get_by_role("link", name="Back to the tournament").click()
    expect(phone.get_by_text("Your place:")).to_be_visible()
    assert phone.evaluate("document.documentElement.scrollWidth") <= 360
    axe(phone)
    phone.get_by_role("link", name="Cross-table").click()
    phone.locator("tr.you td a").first.click()
    expect(phone).to_have_url(re.compile(f"/replays/{played[0]}/"))

    def rating():
        return player.get(f"users/{player.username}/").json()["ratings"]["bots"]

    wait_for(lambda: rating()["games"] == 2, what="both games to be rated")
    moved = site.sql(
        "select before <> after from ratings_change c join ratings_ratedgame g on g.order = c.game_id"
        " where table_id = any(%s)",
        [played],
    )
    assert (True,) in moved
