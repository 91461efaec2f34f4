"""A newcomer's way in: the lesson, one click to a game, and finding other people."""

import re

from playwright.sync_api import expect


def play(page, card):
    page.locator(f'.hand-card[data-rank="{card}"]').first.click()
    page.locator(".hand-confirm").click()


def test_a_newcomer_takes_the_lesson_and_is_seated_with_bots(open_page, axe):
    page = open_page("/", phone=True, reduced_motion="reduce")
    page.get_by_role("link", name="Learn in a minute").click()

    play(page, 7)
    page.get_by_role("button", name="Try again").click()
    play(page, 4)
    expect(page.locator("#verdict")).to_contain_text("your 4 scores 4 points")
    axe(page)
    page.get_by_role("button", name="Next").click()
    play(page, 6)
    expect(page.locator("#verdict")).to_contain_text("the trick is neutral")
    page.get_by_role("button", name="Next").click()
    play(page, 4)
    page.get_by_role("button", name="Next").click()
    page.get_by_role("button", name="Play now").click()

    expect(page).to_have_url(re.compile(r"/tables/\w+/$"))
    expect(page.locator(".hand-card")).to_have_count(7)


def test_the_lobby_shows_a_new_table_at_once_and_quick_match_fills_it(open_page, site):
    name = site.sign_up().username
    watcher, host = open_page("/lobby/"), open_page("/lobby/", user=name, phone=True)

    host.get_by_text("choose how many play").click()
    host.get_by_role("button", name="2 players").click()
    expect(watcher.get_by_role("listitem").filter(has_text=name)).to_contain_text("1 of 2")
    watcher.get_by_role("button", name="Find a game").click()

    for page in (host, watcher):
        expect(page.locator(".hand-card")).to_have_count(7)
    assert host.url == watcher.url
