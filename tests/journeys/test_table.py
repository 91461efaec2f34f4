"""The table page in real browsers, against a real site with real workers."""

import json
import re
from datetime import UTC, datetime

from playwright.sync_api import expect

from tests.sites import wait_for

OFFLINE = ("ERR_INTERNET_DISCONNECTED", "ERR_NETWORK_CHANGED")

# A reveal is over in two seconds, so the page itself notes what it showed.
WATCH_REVEAL = """() => new MutationObserver(() => {
    if (!document.querySelector(".board-caption .loud")) return;
    window.revealed ??= Object.fromEntries([...document.querySelectorAll(".seat")].map(seat => {
        const card = seat.querySelector(".seat-slot .card");
        const states = [".struck", ".winner"].map(state => card.matches(state));
        return [seat.dataset.seat, [Number(card.dataset.rank), ...states]];
    }));
}).observe(document.getElementById("board"), {subtree: true, childList: true})"""


def open_table(client, players, bots=(), **options):
    wanted = {"variant": "standard", "players": players, "bots": bots, "move_seconds": 600, **options}
    answer = client.post("tables/", json=wanted)
    assert answer.status_code == 201, answer.text
    return answer.json()["id"]


def view_of(client, table):
    return client.get(f"tables/{table}/").json()["view"]


def view_after(client, table, turn):
    def later():
        view = view_of(client, table)
        return view if view["turn"] > turn or view["phase"] == "over" else None

    return wait_for(later, what=f"turn {turn} to resolve")


def hand_for(page, turn):
    """The ranks in hand, once the page takes a move for `turn`."""
    page.locator(f"#table[data-turn='{turn}'] .hand[data-open=true]").wait_for()
    return page.locator(".hand-card").evaluate_all("cards => cards.map(card => Number(card.dataset.rank))")


def move_by_touch(page, turn):
    rank = hand_for(page, turn)[0]
    page.locator(".hand-card").first.tap()
    page.locator(".hand-confirm[aria-disabled=false]").tap()
    return rank


def move_by_keyboard(page, turn):
    rank = hand_for(page, turn)[-1]
    page.keyboard.press(str(rank))
    expect(page.locator(".hand-confirm[aria-disabled=false]")).to_be_focused()
    page.keyboard.press("Enter")
    return rank


def tab_to(page, selector):
    for _ in range(60):
        page.keyboard.press("Tab")
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
    raise AssertionError(f"the Tab key never reaches {selector}")


def test_two_people_and_two_bots_finish_a_game(site, open_page, axe, tmp_path):
    ana, bora = site.sign_up(), site.sign_up()
    table = open_table(ana, 4, ["easy", "strong"], private=True)
    phone = open_page(f"/tables/{table}/", user=ana.username, phone=True, color_scheme="dark")
    expect(phone.get_by_role("heading", name="Waiting for 1 more player")).to_be_visible()
    axe(phone)
    invitation = phone.get_by_label("Invitation link").input_value()
    keys = open_page(invitation, user=bora.username, allow=OFFLINE, reduced_motion="reduce")
    expect(keys.get_by_role("button", name="Take a seat")).to_be_visible()
    tab_to(keys, "#join button")
    keys.keyboard.press("Enter")

    # One tap only chooses a card.
    hand_for(phone, 1)
    expect(phone).to_have_title(re.compile("Your move"))
    phone.locator(".hand-card").last.tap()
    assert view_of(ana, table)["move"] is None

    phone.evaluate(WATCH_REVEAL)
    view, played = view_of(ana, table), []
    while view["phase"] != "over":
        turn = view["turn"]
        if turn == 3:
            keys.context.set_offline(True)
        by_keys = move_by_keyboard(keys, turn)
        if turn == 2:
            keys.reload()
            expect(keys.locator(".hand-card[aria-pressed=true]")).to_have_attribute("data-rank", str(by_keys))
        by_touch = move_by_touch(phone, turn)
        if turn == 3:
            expect(keys.locator("#connection")).to_contain_text("Offline")
            assert view_of(bora, table)["move"] is None
            keys.context.set_offline(False)
            expect(keys.locator("#connection")).to_have_text("Live")
        if view["phase"] == "play":
            played.append((by_touch, by_keys))
        view = view_after(ana, table, turn)
        if turn == 1:
            expect(keys.get_by_role("log")).to_contain_text(
                f"{ana.username}: {'Ace' if by_touch == 1 else by_touch}."
            )
            expect(phone.locator("#last-trick .card")).to_have_count(4)
            axe(phone)
            trick = view["history"][0]["tricks"][0]
            assert phone.evaluate("window.revealed") == {
                str(seat): [rank, trick["cards"].count(rank) > 1, seat == trick["winner"]]
                for seat, rank in enumerate(trick["cards"])
            }

    record = ana.get(f"tables/{table}/record/").json()
    (tmp_path / "game.json").write_text(json.dumps(record))
    site.punk("verify", tmp_path / "game.json")
    names = [seat["name"] for seat in record["seats"]]
    seats = [names.index(ana.username), names.index(bora.username)]
    tricks = [trick["cards"] for round in record["rounds"] for trick in round["tricks"]]
    assert [tuple(cards[seat] for seat in seats) for cards in tricks] == played

    for page, seat in zip((phone, keys), seats, strict=True):
        cells = page.locator("#places tr.you td")
        expect(cells.nth(0)).to_have_text(str(record["places"][seat]))
        expect(cells.nth(1)).to_have_text(str(record["scores"][seat]))
        expect(page.locator("#result .reason strong").nth(1)).to_have_text(re.compile(r"\d\.\d"))
    expect(keys.locator("#result-title")).to_be_focused()
    axe(keys)

    phone.get_by_role("button", name="Rematch").tap()
    expect(keys.locator("#rematch")).to_have_text("Join the rematch")
    tab_to(keys, "#rematch")
    keys.keyboard.press("Enter")
    assert len(hand_for(phone, 1)) == len(hand_for(keys, 1)) == 7
    assert table not in keys.url


def test_a_game_goes_on_without_sockets_on_a_device_with_a_wrong_clock(site, open_page):
    player = site.sign_up()
    table = open_table(player, 2, ["easy"], rated=False)
    page = open_page("/healthz", user=player.username, phone=True, allow=("favicon",))
    page.route_web_socket(re.compile("/ws/"), lambda socket: None)
    page.clock.set_system_time(datetime(2001, 1, 1, tzinfo=UTC))
    page.goto(f"/tables/{table}/")
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"^9:\d\d$"))
    move_by_touch(page, 1)

    hand_for(page, 2)
    usual = page.viewport_size
    page.set_viewport_size({"width": 360, "height": 600})
    page.get_by_role("button", name="Hint").tap()
    expect(page.locator(".hand-card[aria-pressed=true]")).to_have_count(1)
    expect(page.locator("#advice")).to_be_in_viewport(ratio=0.98)
    page.set_viewport_size(usual)

    site.sql(
        "UPDATE games_livegame SET clock_starts_at = now() - interval '601 s', due_at = now()"
        " WHERE table_id = %s",
        [table],
    )
    expect(page.locator("#advice")).to_contain_text("Your time ran out")

    page.get_by_role("button", name="Resign", exact=True).tap()
    page.get_by_role("button", name="Yes, resign").tap()
    expect(page.locator("#places tr.you")).to_contain_text("Forfeit")


def test_a_lost_move_is_sent_again_and_a_second_tab_follows(site, open_page):
    player, other = site.sign_up(), site.sign_up()
    table = open_table(player, 2)
    other.post(f"tables/{table}/join/")
    second = open_page(f"/tables/{table}/", user=player.username, phone=True)
    expect(second.locator(".seat.away")).to_contain_text(other.username)

    lost = []

    def lose_moves(socket):
        server = socket.connect_to_server()
        socket.on_message(lambda text: lost.append(text) if '"move"' in text else server.send(text))

    first = second.context.new_page()
    first.route_web_socket(re.compile("/ws/v1/tables/"), lose_moves)
    first.goto(second.url)
    expect(first.locator("#connection")).to_have_text("Live")
    rank = move_by_touch(first, 1)
    expect(first.locator("#prompt")).to_have_text(f"Waiting for {other.username}")
    assert lost
    assert view_of(player, table)["move"] == {"card": rank}
    expect(second.locator(".seat.you .seat-slot .card")).to_have_attribute("data-rank", str(rank))

    second.get_by_label("Mute table messages").check()
    first.get_by_role("button", name="Good luck!").tap()
    expect(first.get_by_role("log")).to_contain_text("says: Good luck!")
    expect(second.get_by_role("log")).not_to_contain_text("Good luck!")


def test_a_move_that_a_reload_cut_off_is_sent_by_the_new_page(site, open_page):
    player, other = site.sign_up(), site.sign_up()
    table = open_table(player, 2)
    other.post(f"tables/{table}/join/")
    page = open_page("/healthz", user=player.username, phone=True, allow=("favicon", "ERR_FAILED"))
    page.route_web_socket(re.compile("/ws/"), lambda socket: None)
    page.route("**/moves/", lambda route: route.abort())
    page.goto(f"/tables/{table}/")
    rank = move_by_touch(page, 1)
    expect(page.locator("#prompt")).to_have_text("Sending your move…")

    page.goto("/healthz")
    page.unroute("**/moves/")
    assert view_of(player, table)["move"] is None
    page.goto(f"/tables/{table}/")
    expect(page.locator("#prompt")).to_have_text(f"Waiting for {other.username}")
    assert view_of(player, table)["move"] == {"card": rank}


def test_ten_seats_fit_a_phone_and_load_under_150_kb(site, open_page):
    player = site.sign_up()
    table = open_table(player, 10, ["easy"] * 9)
    page = open_page(f"/tables/{table}/", user=player.username, phone=True, locale="sr-Latn")
    assert len(hand_for(page, 1)) == 13
    expect(page.locator(".seat .card.back")).to_have_count(9)
    for part in [*page.locator(".seat").all(), page.locator(".hand-confirm")]:
        expect(part).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    page.wait_for_load_state("networkidle")
    sizes = page.evaluate("performance.getEntries().filter(e => e.transferSize).map(e => e.transferSize)")
    assert len(sizes) > 20
    assert sum(sizes) < 150_000


def test_a_player_is_taken_to_their_table_once_but_not_from_a_form(site, open_page):
    player, other = site.sign_up(), site.sign_up()
    first, second = open_table(player, 2), open_table(player, 2)
    page = open_page("/tournaments/new/", user=player.username, phone=True)
    other.post(f"tables/{first}/join/")
    page.wait_for_url(f"**/tables/{first}/")
    hand_for(page, 1)

    page.goto("/tournaments/new/")
    expect(page.locator(".toast p")).to_have_text("It is your move in a running game.")
    page.get_by_role("button", name="Menu").tap()  # The message is not in its way.
    page.get_by_role("button", name="Not now").click()
    page.locator("main input[name=name]").fill("Half a na")
    other.post(f"tables/{first}/resign/")  # Nobody is seated at two fast tables.
    other.post(f"tables/{second}/join/")
    expect(page.locator(".toast p")).to_have_text("Your table is ready.")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Go to the table").click()
    opened.value.wait_for_url(f"**/tables/{second}/")
    expect(page.locator("main input[name=name]")).to_have_value("Half a na")


def test_a_live_list_changes_under_the_keyboard_without_taking_its_focus(site, open_page):
    host, latecomer = site.sign_up(), site.sign_up()
    table = open_table(host, 3)
    page = open_page("/lobby/")
    link = page.locator(
        f"[data-live-url] a[href='/tables/{table}/'], [data-live-url] [action*='{table}'] button"
    ).first
    link.focus()
    open_table(latecomer, 3)
    expect(page.locator("main")).to_contain_text(latecomer.username)
    expect(link).to_be_focused()
