"""A club's first evening on phones: from last year's sheet to a ladder that `punk rate` agrees with."""

from pathlib import Path

from playwright.sync_api import expect

from tests.sites import wait_for

SHEET = Path(__file__).parents[1] / "ratings/sheets/workbook.xlsx"


def test_a_club_imports_its_sheet_and_its_ladder_equals_punk_rate(site, open_page, axe, tmp_path):
    boss, ana = site.sign_up(), site.sign_up()
    page = open_page("/clubs/new/", phone=True, user=boss.username)
    page.get_by_label("Name of the club").fill("Kod Mačka")
    page.get_by_label("Your name in the club").fill("Djordje")
    page.get_by_role("button", name="Start the club").tap()

    page.get_by_role("link", name="Import a score sheet").tap()
    page.get_by_label("Score sheet").set_input_files(SHEET)
    page.get_by_role("button", name="Preview the import").tap()
    page.get_by_label("The same person as Djordje").check()
    axe(page)
    page.get_by_role("button", name="Import", exact=True).tap()
    page.get_by_role("link", name="See the ladder").tap()
    expect(page.locator(".ladder-table tbody tr")).to_have_count(8)
    club = "clubs/{}/".format(page.url.split("/")[-3])

    members = {each["name"]: each["id"] for each in boss.get(club + "members/").json()["results"]}
    code = boss.post(f"{club}members/{members['Ana']}/claim-code/").json()["code"]
    phone = open_page(f"/clubs/join/?code={code}", phone=True, user=ana.username)
    phone.get_by_role("button", name="That is me").tap()
    phone.get_by_role("link", name="Enter a result").tap()
    for name, points in (("Ana", "22"), ("Djordje", "9"), ("Lena", "14")):
        phone.get_by_role("button", name=name, exact=True).tap()
        phone.get_by_label(f"Points: {name}").fill(points)
    phone.get_by_role("button", name="Save").tap()
    expect(phone.get_by_text("Pending")).to_be_visible()

    desk = open_page(phone.url, phone=True, user=boss.username)
    desk.get_by_role("button", name="Confirm").tap()
    desk.get_by_role("link", name="Correct").tap()
    desk.fill("[name=number1]", "23")
    desk.get_by_label("Reason").fill("Two tricks were missed")
    desk.get_by_role("button", name="Save the correction").tap()
    expect(desk.get_by_text("Two tricks were missed")).to_be_visible()

    with page.expect_download() as download:
        page.get_by_role("link", name="Download all games").tap()
    download.value.save_as(tmp_path / "club.csv")
    printed = [line.split() for line in site.punk("rate", tmp_path / "club.csv").stdout.splitlines()[1:]]
    assert sum(int(line[-1]) for line in printed) == 16 + 3

    def ladder():
        rows = boss.get(club + "ladder/").json()["results"]
        return [(row["name"], f"{row['rating']:.1f}") for row in rows]

    wait_for(lambda: ladder() == [(line[1], line[2]) for line in printed], what="the ladder")
    page.bring_to_front()
    expect(page.locator(".ladder-table tbody th")).to_have_text([line[1] for line in printed])
    page.get_by_role("link", name="Ana").tap()
    expect(page.locator(".recent-games > li")).to_have_count(3)
    axe(page)
