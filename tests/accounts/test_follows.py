import orjson
import pytest

from accounts.models import Follow
from accounts.services import blocks, closing, export, follows, limits
from tests import factories as make

pytestmark = pytest.mark.django_db

_PATH = "/api/v1/account/follows/"


def _follow(user, name):
    return make.api(user).post(_PATH, {"username": name}, format="json")


def _followed(user):
    return [row["username"] for row in make.api(user).get(_PATH).json()["results"]]


def test_following_and_unfollowing_can_be_repeated():
    ana, boris = make.user("Ana"), make.user("Boris")

    assert [_follow(ana, name).status_code for name in ("boris", "Boris", "Ana", "No")] == [
        200,
        200,
        400,
        404,
    ]
    assert (_followed(ana), _followed(boris)) == (["Boris"], [])
    assert [make.api(ana).delete(f"{_PATH}Boris/").status_code for _ in range(2)] == [204, 204]
    assert _followed(ana) == []


def test_the_list_has_a_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_FOLLOWS", 1)
    ana, first, second = make.users(3)
    follows.follow(ana, first)

    assert "Unfollow someone" in _follow(ana, second.username).json()["detail"]
    assert _follow(ana, first.username).status_code == 200


def test_a_block_ends_the_blockers_follow_and_is_not_given_away():
    ana, boris = make.user("Ana"), make.user("Boris")
    follows.follow(ana, boris), follows.follow(boris, ana)

    blocks.block(ana, boris)

    assert (_followed(ana), _followed(boris)) == ([], ["Ana"])
    assert (_follow(ana, "Boris").status_code, _follow(boris, "Ana").status_code) == (409, 200)


def test_follows_are_exported_shown_to_admins_and_go_with_the_account(admin_client):
    ana, boris, vera = make.user("Ana"), make.user("Boris"), make.user("Vera")
    follows.follow(ana, boris), follows.follow(vera, ana)

    assert [row["username"] for row in orjson.loads(b"".join(export.export(ana)))["follows"]] == ["Boris"]
    assert admin_client.get("/admin/accounts/follow/?q=vera").context["cl"].result_list.count() == 1
    closing.close_account(ana)
    assert not Follow.objects.exists()


def test_someone_who_takes_invitations_from_followed_players_takes_no_others():
    make.variant()
    ana, friend, admirer = make.user("Ana", chosen_inviters="followed"), *make.users(2)
    follows.follow(ana, friend), follows.follow(admirer, ana)
    table = {"variant": "standard", "players": 2, "invite": ["Ana"]}

    answers = [make.api(host).post("/api/v1/tables/", table, format="json") for host in (friend, admirer)]

    assert [answer.status_code for answer in answers] == [201, 403]
