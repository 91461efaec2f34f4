import pytest
from django.utils import timezone

from ratings.models import Rating
from ratings.services import leaderboard
from tests import factories as make
from tests.ratings.games import listed

pytestmark = pytest.mark.django_db

ORDER = ["Top", "Bot Spike", "Bot Riff", "Level", "Middle", "Bot Pogo", "Bottom"]


@pytest.fixture
def owner(monkeypatch):
    monkeypatch.setattr(leaderboard, "RATINGS", {"easy": 1400.0, "normal": 1500.0, "strong": 1600.0})
    owner = listed("Person", 1700, "bots").user
    for name, points in {"Top": 1650, "Level": 1500, "Middle": 1450, "Bottom": 1300, "Fresh": 1480}.items():
        Rating.objects.create(
            user=make.user(name, kind="bot", owner=owner),
            ladder="bots",
            rating=points,
            games=12,
            provisional=name == "Fresh",
            played_at=timezone.now(),
        )
    return owner


def test_the_api_ranks_bots_among_the_house_bots_and_the_ladder_is_as_it_was(owner):
    def rows(path):
        return make.api().get(f"/api/v1/{path}").json()["results"]

    ranked = rows("bot-ranking/")
    assert [(row["rank"], row["name"]) for row in ranked] == list(enumerate(ORDER, 1))
    assert [(row["bot"], row["owner"], row["games"]) for row in ranked[:2]] == [
        (None, "Person", 12),
        ("strong", None, None),
    ]
    assert [(row["rank"], row["name"]) for row in rows("bot-ranking/?group=provisional")] == [(None, "Fresh")]
    assert [row["username"] for row in rows("leaderboards/bots/")] == [
        "Person",
        "Top",
        "Level",
        "Middle",
        "Bottom",
    ]


@pytest.mark.parametrize("size", [1, 2, 3])
def test_pages_go_forward_and_back_past_the_house_bots(owner, size):
    board, start, seen = leaderboard.ranking_of_bots(), None, []
    while True:
        page = board.page(start, size)
        seen += [(rank, getattr(each, "name", None) or each.user.username) for rank, each in page.rows]
        if not (start := page.next):
            break
        assert board.page(board.step_back(start, size), size) == page
    assert seen == list(enumerate(ORDER, 1))


def test_the_page_lists_and_finds_only_bots(owner, client):
    page = client.get("/leaderboard/bots/").text
    assert sorted(ORDER, key=lambda name: page.index(f">{name}")) == ORDER
    assert "/players/Person/" not in page
    assert 'class="you"' not in page
    assert "Nobody called" in client.get("/leaderboard/bots/?around=Person").text
    assert 'id="found"' in client.get("/leaderboard/bots/?around=fresh").text
    client.force_login(owner)
    own = client.get("/leaderboard/bots/").context["own_bots"]
    assert [rank for _rating, rank, _url in own] == [1, 4, None, 5, 7]
