"""Second taps on a slow link, a second tab, the back button and a reload."""

import re

import pytest
from playwright.sync_api import expect

_TABLE = re.compile(r"/tables/\w{10}/")


def guests(site):
    return site.sql("SELECT count(*) FROM accounts_user WHERE kind = 'guest'")[0][0]


def open_table(site):
    body = {"variant": "standard", "players": 3, "move_seconds": 86400}
    table = site.api(site.sign_up().token).post("tables/", json=body).json()
    return table["id"], f"/tables/{table['id']}/"


def seats(site, table_id):
    return len(site.api().get(f"tables/{table_id}/").json()["seats"])


def tap_twice(page, name, gap_ms):
    """Every answer takes 300 ms, so a later tap has the first answer's cookies and an earlier one doesn't."""
    link, posts = page.context.new_cdp_session(page), []
    page.on("request", lambda request: request.method == "POST" and posts.append(request))
    link.send("Network.enable")
    slow = {"offline": False, "latency": 300, "downloadThroughput": -1, "uploadThroughput": -1}
    link.send("Network.emulateNetworkConditions", slow)
    button = page.get_by_role("button", name=name)
    with page.expect_event("load"):
        button.evaluate("(button, gap) => { button.click(); setTimeout(() => button.click(), gap); }", gap_ms)
        page.wait_for_event("framenavigated")
        link.send("Network.emulateNetworkConditions", slow | {"latency": 0})
    assert len(posts) == 2


@pytest.mark.parametrize("gap_ms", [150, 400])
def test_two_taps_seat_one_guest(open_page, site, gap_ms):
    table_id, address = open_table(site)
    page, before = open_page(address, phone=True), guests(site)
    tap_twice(page, "Join as a guest", gap_ms)
    expect(page.get_by_role("button", name="Leave the table")).to_be_visible()
    assert (guests(site), seats(site, table_id)) == (before + 1, 2)


def test_a_guest_from_another_tab_can_join_and_the_back_button_gives_a_new_action(open_page, site):
    table_id, address = open_table(site)
    invited, before = open_page(address), guests(site)
    page = invited.context.new_page()
    page.goto("/tables/new/")
    page.get_by_label("Slow game").check()
    page.locator("main form button").last.click()
    page.wait_for_url(_TABLE)
    first = page.url

    invited.get_by_role("button", name="Join as a guest").click()
    expect(invited.get_by_role("button", name="Leave the table")).to_be_visible()
    assert (guests(site), seats(site, table_id)) == (before + 1, 2)

    page.go_back()
    page.get_by_label("Slow game").check()
    page.locator("main form button").last.click()
    page.wait_for_url(_TABLE)
    assert page.url != first


def test_a_reload_shows_the_same_token_and_a_script_s_retry_opens_no_second_table(open_page, site):
    account = site.sign_up()
    page = open_page("/accounts/tokens/", user=account.username, allow=("ERR_FAILED",))
    page.get_by_label("What is it for?").fill("laptop")
    page.get_by_role("button", name="Make a token").click()
    secret = page.locator("#secret").inner_text()
    page.reload()
    expect(page.locator("#secret")).to_have_text(secret)
    assert len(site.api(secret).get("account/tokens/").json()["results"]) == 2  # With the sign-up's.

    # The site gets the first request, but its answer is lost.
    page.route("**/api/v1/tables/", lambda route: (route.fetch(), route.abort()), times=1)
    opened = page.evaluate("""async () => {
        const { post } = await import("/static/site/js/api.js");
        const open = () => post("tables/", { variant: "standard", players: 3, move_seconds: 86400 });
        const lost = await open().catch((error) => error.code);
        return [lost, ...(await Promise.all([open(), open()])).map((table) => table.id)];
    }""")
    [table] = site.api(secret).get("tables/?mine=true").json()["results"]
    assert opened == ["offline", table["id"], table["id"]]
