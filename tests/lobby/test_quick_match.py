from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from accounts.models import Block
from games.models import Seat, Table
from games.services import hosting, tables
from games.services.state import load_table
from lobby import quick_tables
from lobby.matching import play_now, quick_match
from lobby.models import QuickTable
from notifications.models import Notification
from tests import factories as make

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _variant(db):
    make.variant()


def _stands(table):
    table = Table.objects.get(pk=table.pk)
    assert table.to_rules().players == table.players
    return table.status, table.seats.count(), table.players


def _wait(seconds):
    QuickTable.objects.update(changed_at=F("changed_at") - timedelta(seconds=seconds))
    quick_tables.sweep()


def _gather(*wishes):
    return [quick_match(make.user(), wish) for wish in wishes]


@pytest.mark.parametrize(
    ("wishes", "stands"),
    [
        ((None, None, None, None), ("playing", 4, 4)),
        ((2, None), ("playing", 2, 2)),
        ((None, 2), ("playing", 2, 2)),
        ((None, None, 3), ("playing", 3, 3)),
        ((None, 5, None, 5), ("waiting", 4, 5)),
    ],
)
def test_those_who_take_any_size_are_matched_with_those_who_chose(wishes, stands):
    (table,) = set(_gather(*wishes))

    assert _stands(table) == stands


def test_a_chosen_size_is_kept():
    table, _same, other = _gather(None, 5, 3)
    _wait(600)

    assert (_stands(table), _stands(other)) == (("waiting", 2, 5), ("waiting", 1, 3))


def test_any_size_goes_to_the_table_nearest_its_start():
    _six, three, _second, last = _gather(6, 3, 3, None)

    assert last == three


@pytest.mark.parametrize(("people", "seconds"), [(3, 20), (2, 60)])
def test_after_a_wait_the_game_starts_with_those_who_came(people, seconds):
    table = _gather(*[None] * people)[0]

    _wait(seconds - 5)
    assert _stands(table) == ("waiting", people, 4)
    _wait(5)
    assert _stands(table) == ("playing", people, people)
    quick_tables.sweep()
    assert not QuickTable.objects.exists()
    make.finish(table)


def test_someone_who_joins_from_the_list_starts_the_wait_again():
    table = _gather(None, None)[0]
    _wait(55)

    tables.join_table(table.id, make.user())
    quick_tables.sweep()
    _wait(15)

    assert _stands(table) == ("waiting", 3, 4)


@pytest.mark.parametrize(("people", "stands"), [(3, ("playing", 2, 2)), (2, ("waiting", 2, 4))])
def test_nobody_is_started_against_someone_who_has_gone(people, stands):
    table = _gather(*[None] * people)[0]
    Seat.objects.filter(user=table.creator).update(in_browser=True, here_until=None)

    _wait(60)

    assert _stands(table) == stands


def test_an_invitation_settles_the_size():
    table = _gather(None, None)[0]
    hosting.invite(table.id, table.creator, [make.user().username])

    _wait(60)

    assert _stands(table) == ("waiting", 2, 4)


@pytest.mark.parametrize("gone", ["removed", "declined"])
def test_a_table_stays_in_the_queue_when_someone_is_removed_or_declines(gone):
    table, other = _gather(None)[0], make.user()
    if gone == "removed":
        quick_match(other)
        hosting.remove(table.id, table.creator, other.username)
        assert quick_match(other, 6) != table
    else:
        hosting.invite(table.id, table.creator, [other.username])
        hosting.decline(table.id, other)

    assert quick_match(make.user(), 2) == table
    assert _stands(table) == ("playing", 2, 2)


def test_it_passes_over_tables_for_later_for_the_invited_and_for_a_crowd():
    make.table(1, empty=3, starts_at=timezone.now() + timedelta(hours=1))
    make.table(1, empty=3, invite=[make.user().username])
    make.table(1, empty=8)

    assert quick_match(seeker := make.user()).creator == seeker


def test_a_blocked_player_neither_joins_a_table_nor_sizes_it():
    table, seeker = _gather(None)[0], make.user()
    Block.objects.create(blocker=table.creator, blocked=seeker)

    assert quick_match(seeker, 2) != table
    assert _stands(table) == ("waiting", 1, 4) and quick_tables.of_any_size().filter(table=table).exists()


def test_asking_again_keeps_the_seat_and_a_change_of_mind_moves_it():
    me = make.user()
    pair, five = _gather(3)[0], quick_match(me, 5)

    assert quick_match(me, 5) == five
    assert quick_match(me) == quick_match(me) == pair
    assert _stands(five)[0] == "cancelled"


def test_someone_who_plays_bots_meanwhile_is_called_and_their_game_waits(client):
    client.force_login(me := make.user())
    address = client.post("/play/any/").url
    assert "Play bots meanwhile" in client.get(address).text
    meanwhile = play_now(me)

    table = quick_match(make.user())
    assert list(Notification.objects.values_list("user", "kind")) == [(me.pk, "player_came")]
    assert "starts with those who are here" in client.get(f"{address}size/").text
    _wait(60)

    assert _stands(table) == ("playing", 2, 2)
    assert load_table(meanwhile.id).running.clock_starts > timezone.now().timestamp() + 500


def test_the_api_takes_any_size_or_one():
    def ask(**body):
        return make.api(make.user()).post("/api/v1/quick-match/", body, format="json")

    assert (ask().json()["status"], ask(players=2).json()["status"]) == ("waiting", "playing")
    assert [ask(players=players).status_code for players in (1, "2", 11)] == [400] * 3
