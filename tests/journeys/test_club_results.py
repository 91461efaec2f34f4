"""A club's evening on three phones, one of them on a poor connection and one without JavaScript."""

from playwright.sync_api import expect

NAMES = ("Ana Jovanović", "Đorđe Petrović", "Milica Ilić")


def make_club(site):
    boss, ana, djordje = (site.sign_up() for _ in range(3))
    club = boss.post("clubs/", json={"name": "Kod Mačka", "private": True}).json()
    for player, name in zip((ana, djordje), NAMES, strict=False):
        player.post(f"clubs/{club['id']}/join/", json={"code": club["code"], "name": name})
    for name in (NAMES[2], *(f"Zoran {letter}" for letter in "ABCDEFGHIJKL")):
        boss.post(f"clubs/{club['id']}/members/", json={"name": name})
    return f"clubs/{club['id']}/", boss, ana, djordje


def lose_the_answer(route):
    route.fetch()
    route.abort()


def test_a_result_survives_a_reload_and_a_lost_answer_and_is_confirmed_and_corrected(site, open_page, axe):
    club, boss, ana, djordje = make_club(site)
    page = open_page(f"/{club}", phone=True, user=ana.username, allow=("ERR_FAILED",))
    page.get_by_role("link", name="Enter a result").tap()
    for name, typed in zip(NAMES, ("", "djordje", "ilic"), strict=True):
        page.get_by_label("Find a member").fill(typed)
        page.get_by_role("button", name=name).tap()
    for name, points in zip(NAMES, ("220", "9", "14"), strict=True):
        page.get_by_label(f"Points: {name}").fill(points)
    page.reload()
    axe(page)
    page.get_by_role("button", name="Save").tap()
    expect(page.get_by_text("Are these points right?")).to_be_visible()

    page.get_by_label(f"Points: {NAMES[0]}").fill("22")
    page.route("**/results/new/", lose_the_answer, times=1)
    page.get_by_role("button", name="Save").tap()
    expect(page.get_by_text("No connection")).to_be_visible()
    expect(page.get_by_text("Pending")).to_be_visible()
    assert len(boss.get(club + "results/").json()["results"]) == 1

    plain = open_page(f"/{club}results/new/", phone=True, user=djordje.username, java_script_enabled=False)
    for row, (name, points) in enumerate(zip(NAMES, ("22", "9", "14"), strict=True)):
        plain.fill(f"[name=name{row}]", name)
        plain.fill(f"[name=number{row}]", points)
    plain.get_by_role("button", name="Save").click()
    plain.get_by_role("button", name="Yes, the same game").click()
    expect(page.locator(".badge.good")).to_have_text("Confirmed")

    desk = open_page(page.url, phone=True, user=boss.username)
    desk.get_by_role("link", name="Correct").tap()
    desk.fill("[name=number1]", "19")
    desk.get_by_label("Reason").fill("A 10 was missed")
    desk.get_by_role("button", name="Save the correction").tap()
    expect(page.get_by_text("A 10 was missed")).to_be_visible()
    axe(page)

    page.get_by_role("link", name="Enter the next game").tap()
    page.get_by_role("button", name="Same as last game").tap()
    expect(page.get_by_label(f"Points: {NAMES[0]}")).to_be_focused()
    expect(page.get_by_label(f"Points: {NAMES[0]}")).to_have_value("")
