import re

import pytest

from tests import factories as make
from tests.ratings.games import rated

pytestmark = pytest.mark.django_db


def test_friends_see_their_order_before_anyone_has_a_rank(client):
    ana, boris, vera = (make.user(name) for name in ("Ana", "Boris", "Vera"))
    for _ in range(3):
        rated(vera, ana, boris)
    page = client.get("/leaderboard/").text
    rows = re.findall(r'<span>(\d)</span></td>\s*<th scope="row">\s*<a [^>]*>(\w+)', page)
    assert rows == [("1", "Vera"), ("2", "Ana"), ("3", "Boris")]
    assert "Find a game" not in page


def test_a_player_lands_on_a_ladder_that_they_are_on(client):
    rated(*make.users(2))
    loner = make.user()
    rated(loner, "easy")
    assert client.get("/leaderboard/").context["board"].ladder == "main"
    client.force_login(loner)
    page = client.get("/leaderboard/")
    assert page.context["board"].ladder == "bots"
    assert "Bot Spike" in page.text


def test_a_game_that_everyone_forfeited_has_no_places(client):
    ana, boris = make.users(2)
    rated(ana, boris, forfeits=(ana, boris))
    page = client.get(f"/players/{ana.username}/").text
    assert "Abandoned" in page and "Place 1 of 2" not in page


def test_times_are_labelled_until_the_visitor_s_zone_is_known(client):
    assert "are in UTC" in client.get("/replays/").text
    client.cookies["time_zone"] = "Europe/Belgrade"
    assert "are in UTC" not in client.get("/replays/").text
