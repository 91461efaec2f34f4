"""A club's first evening, on phones."""

import secrets
from pathlib import Path

from playwright.sync_api import expect

from ratings.cli import main as punk_rate
from tests.sites import PASSWORD

SHEET = Path(__file__).parents[1] / "ratings" / "sheets" / "column-per-player.csv"
SHEET_SEATS = 4 + 4 + 3 + 5
GAME = {"Đorđe": "22", "Ana": "9", "Miloš": "14"}


def follow(page, name):
    page.get_by_role("main").get_by_role("link", name=name, exact=True).first.tap()


def press(page, name):
    page.get_by_role("main").get_by_role("button", name=name, exact=True).tap()


def rated(download, capsys):
    """What `punk rate` prints for the file, as (name, rating, games)."""
    assert punk_rate([str(download)]) == 0
    rows = (line.split() for line in capsys.readouterr().out.splitlines()[1:])
    return [(name, float(rating), games) for _rank, name, rating, _deviation, games in rows]


def test_a_club_goes_from_a_spreadsheet_to_a_ladder_that_equals_punk_rate(
    site, open_page, axe, tmp_path, capsys
):
    ana = open_page("/clubs/", phone=True, user=site.sign_up().username, timezone_id="Europe/Belgrade")
    follow(ana, "Start a club")
    ana.get_by_label("Name of the club").fill("Kod Mačka")
    ana.get_by_label("Your name in the club").fill("Ana")
    expect(ana.get_by_label("I understand, make it public")).to_be_hidden()
    press(ana, "Start the club")
    expect(ana.get_by_text("Europe/Belgrade")).to_be_visible()
    club = ana.url

    follow(ana, "Import a score sheet")
    ana.locator("[type=file]").set_input_files(SHEET)
    press(ana, "Preview the import")
    press(ana, "Import")
    follow(ana, "See the ladder")
    expect(ana.locator(".ladder-table tbody tr")).to_have_count(8)

    follow(ana, "Đorđe")
    follow(ana, "Edit")
    press(ana, "Make a card")
    code = ana.locator(".claim-cards code").inner_text()
    axe(ana)

    djordje = open_page(club, phone=True, allow=("404",))
    expect(djordje.get_by_text("Kod Mačka")).to_have_count(0)
    djordje.goto("/clubs/")
    follow(djordje, "I have a code")
    djordje.get_by_label("The code on your card").fill(code.lower())
    press(djordje, "Continue")
    follow(djordje, "Sign up")
    djordje.get_by_label("Username").fill(f"djole{secrets.token_hex(3)}")
    djordje.get_by_label("Password").fill(PASSWORD)
    press(djordje, "Sign up")
    follow(djordje, "Continue")
    press(djordje, "That is me")
    expect(djordje.get_by_text("In this club you are Đorđe")).to_be_visible()
    axe(djordje)

    follow(djordje, "Enter a result")
    for name in GAME:
        press(djordje, name)
    for name, points in GAME.items():
        djordje.get_by_label(f"Points: {name}").fill(points)
    press(djordje, "Save")
    expect(djordje.get_by_text("Pending")).to_be_visible()

    ana.goto(djordje.url)
    press(ana, "Confirm the result")
    follow(ana, "Correct")
    ana.fill("[name=number1]", "19")
    ana.get_by_label("Reason").fill("A 10 was missed")
    press(ana, "Save the correction")
    expect(djordje.get_by_text("A 10 was missed")).to_be_visible()

    follow(djordje, "Ladder")
    with djordje.expect_download() as download:
        follow(djordje, "Download all games")
    download.value.save_as(file := tmp_path / "results.csv")
    expected = rated(file, capsys)
    assert sum(int(games) for _name, _rating, games in expected) == SHEET_SEATS + len(GAME)
    expect(djordje.get_by_text("are being counted")).to_have_count(0)
    shown = [row.split()[1:] for row in djordje.locator(".ladder-table tbody tr").all_inner_texts()]
    assert [(name, games) for name, _rating, games in shown] == [(name, games) for name, _, games in expected]
    # The page rounds to whole points, and the command to tenths.
    assert all(abs(int(row[1]) - rating) < 0.56 for row, (_, rating, _) in zip(shown, expected, strict=True))
