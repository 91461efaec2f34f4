import io
import random
from datetime import timedelta

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Permission
from django.core.management import CommandError, call_command
from django.db.models import F
from django.utils import timezone

from games.bots.strength import RATINGS
from games.models import Table
from games.services.moderation import void_game
from ratings.models import Change, Rating
from ratings.services import rebuild, voids
from tests import factories as make
from tests.ratings.games import all_ratings, change, finished, rated, rating

pytestmark = pytest.mark.django_db


def command(*flags):
    out, bar = io.StringIO(), io.StringIO()
    call_command("rebuild_ratings", *flags, stdout=out, stderr=bar)
    assert "game" in bar.getvalue()
    return out.getvalue()


def ledger_rows():
    return list(Change.objects.order_by("pk").values())


@pytest.fixture
def season(monkeypatch):
    """Ties, forfeits, bots, absences and games rated late, over several of the rebuild's batches."""
    monkeypatch.setattr(rebuild, "_BATCH_GAMES", 7)
    rng, users = random.Random(1), make.users(7)
    field = [*users, make.user(kind="bot", owner=users[0]), "easy", "strong"]
    for game in range(30):
        players = rng.sample(field, rng.randint(2, 5))
        at = timezone.now() - timedelta(days=600 - 20 * game + rng.randint(0, 30))
        if game % 4 == 0 and not isinstance(players[-1], str):
            rated(*players, forfeits=players[-1:], at=at)
        else:
            rated(*players, places=sorted(rng.randint(1, 4) for _ in players), at=at)
    return users


def test_a_rebuild_from_the_inputs_alone_gives_exactly_the_same_numbers(season, monkeypatch):
    ratings, rows = all_ratings(), ledger_rows()
    monkeypatch.setitem(RATINGS, "strong", 2000.0)  # measured again since
    assert "Games replayed: 30. The stored ratings equal a rebuild." in command("--check")
    Rating.objects.all().delete()
    Change.objects.update(before=0, after=0, deviation_after=0, expected=0, refund=9, formula_version=0)
    command()
    assert (all_ratings(), ledger_rows()) == (ratings, rows)


@pytest.mark.parametrize(
    "damage",
    [
        lambda user: Rating.objects.filter(user=user).update(rating=F("rating") + 1e-9),
        lambda user: Rating.objects.filter(user=user).update(provisional=False),
        lambda user: Rating.objects.filter(user=user).delete(),
        lambda user: Rating.objects.create(user=user, ladder="bots"),
        lambda user: Change.objects.filter(user=user).update(after=F("after") + 1e-9),
        lambda user: Table.objects.update(voided_at=timezone.now()),
    ],
)
def test_the_check_notices_any_difference_and_changes_nothing(damage):
    ana, bob = make.users(2)
    rated(ana, bob)
    damage(ana)
    damaged = all_ratings(), ledger_rows()
    with pytest.raises(CommandError, match="differ from a rebuild"):
        command("--check")
    assert (all_ratings(), ledger_rows()) == damaged
    assert "Changed" in command()
    assert rebuild.check().same


def test_the_command_tells_of_waiting_games_and_a_rebuild_rates_them():
    finished(*make.users(2))
    assert "not yet rated: 1" in command("--check")
    assert "rated afterwards: 1" in command()


def test_a_void_leaves_the_ratings_as_if_the_game_had_never_been(worker):
    ana, bob, cid, dan = make.users(4)
    eve, fay, gus = make.users(3)
    rated(ana, bob)
    bad = rated(bob, dan, ana, "easy")
    rated(cid, bob, ana)
    rated(eve, fay)
    rated(gus, fay, eve)
    void_game(bad.pk, "Shared hands")
    worker.drain()
    assert [rating(u).standing.skill for u in (ana, bob, cid)] == [
        rating(u).standing.skill for u in (eve, fay, gus)
    ]
    assert rating(dan) is rating(bob, "bots") is None
    assert change(bad, dan).voided
    assert rebuild.check() == rebuild.Report(games=4)


def test_the_sweep_finds_a_void_whose_task_was_lost(worker):
    void_game(rated(*make.users(2)).pk, "Shared hands")
    worker.lose_tasks()
    worker.run("ratings.sweep")
    worker.drain()
    assert all_ratings() == {}


def act(client, url, action, row, **data):
    return client.post(url, {"action": action, "_selected_action": row.pk, **data}, follow=True)


def test_an_admin_voids_a_game_from_the_ledger_with_a_logged_reason(admin_client, worker):
    ana, bob = make.users(2)
    table = rated(ana, bob)
    url, row = "/admin/ratings/change/", change(table, ana)
    assert act(admin_client, url, "void_game", row, reason="").context["form"].errors
    assert "Being taken out: Collusion" in act(admin_client, url, "void_game", row, reason="Collusion").text
    worker.drain()
    assert all_ratings() == {}
    assert LogEntry.objects.get(object_id=table.pk).change_message == "Void the game: Collusion"
    assert "Voided: Collusion" in admin_client.get(f"{url}{row.pk}/change/").text


@pytest.mark.parametrize("url", ["/admin/accounts/user/", "/admin/ratings/rating/"])
def test_an_admin_voids_all_of_an_accounts_games_for_one_rebuild(url, admin_client, worker, monkeypatch):
    cheat, ana, bob = make.users(3)
    theirs = {rated(cheat, ana), rated(cheat, bob, "easy"), finished(cheat, ana)}
    rated(ana, bob)
    monkeypatch.setattr(voids, "_BATCH", 1)
    rebuilds, real = [], rebuild.rebuild
    monkeypatch.setattr(rebuild, "rebuild", lambda: rebuilds.append(real()))
    act(admin_client, url, "void_all_games", cheat if "user" in url else rating(cheat), reason="Farming")
    worker.drain()
    assert set(Table.objects.filter(reason="Farming", voided_at__isnull=False)) == theirs
    assert LogEntry.objects.filter(change_message__endswith=": Farming").count() == 4
    assert len(rebuilds) == 1
    assert sorted(Rating.objects.values_list("user", "games")) == [(ana.pk, 1), (bob.pk, 1)]


def test_an_accounts_games_are_voided_outside_the_request_even_if_tasks_are_lost(worker, monkeypatch):
    cheat, ana, admin = make.users(3)
    theirs = {rated(cheat, ana) for _ in range(3)}
    voided = Table.objects.exclude(voided_at=None)
    monkeypatch.setattr(voids, "_BATCH", 2)
    assert voids.void_games_of(cheat, "Farming", by=admin) == 3
    assert not voided.exists()
    rated(cheat, ana)
    worker.run("ratings.void_accounts")
    assert voided.count() == 2
    worker.lose_tasks()
    worker.run("ratings.sweep")
    worker.drain()
    assert set(voided) == theirs
    assert rating(cheat).games == 1


def test_staff_who_may_only_change_users_cannot_void(client):
    staff, ana = make.user(is_staff=True), make.user()
    staff.user_permissions.add(Permission.objects.get(codename="change_user"))
    client.force_login(staff)
    rated(ana, "easy")
    page = act(client, "/admin/accounts/user/", "void_all_games", ana, reason="Because")
    assert "takes the permission" in page.text
    assert not Table.objects.filter(voided_at__isnull=False).exists()


def test_the_admin_lists_search_in_a_fixed_number_of_queries_and_edit_nothing(
    admin_client, django_assert_max_num_queries
):
    users = make.users(5)
    table = rated(*users)
    rated(*users[:2])
    url = "/admin/ratings/change/"
    for query, rows in [("", 7), (f"q={users[0].username.upper()}", 2), (f"q={table.pk}", 5), ("q=no", 0)]:
        with django_assert_max_num_queries(7):
            assert admin_client.get(f"{url}?{query}").context["cl"].result_count == rows
    with django_assert_max_num_queries(6):
        assert admin_client.get("/admin/ratings/rating/").context["cl"].result_count == 5
    assert admin_client.get(f"{url}?user={users[4].pk}&ladder__exact=main").context["cl"].result_count == 1
    detail = f"/admin/ratings/rating/{rating(users[0]).pk}/change/"
    assert admin_client.get(detail).status_code == 200
    assert admin_client.post(detail, {"rating": 3000}).status_code == 403
