import json
import re

import pytest

from accounts.models import User
from games.models import Table
from games.services.state import load_table
from tests import factories as make

pytestmark = pytest.mark.django_db


def address(table):
    return f"/tables/{table.id}/"


def carried(response):
    assert response.status_code == 200
    return json.loads(re.search(r'<script id="table-data"[^>]*>(.*?)</script>', response.text)[1])


def test_a_player_gets_their_own_hand_and_no_seed(client):
    table = make.table(3)
    game = load_table(table.id).game
    client.force_login(make.seated(table)[1])
    response = client.get(address(table))
    assert carried(response)["view"]["hand"] == list(game.hands[1])
    assert game.seed not in response.text
    assert "no-store" in response["Cache-Control"]


def test_a_spectator_gets_no_hand(client):
    shown = carried(client.get(address(make.table(3))))
    assert (shown["you"], shown["view"]["hand"]) == (None, None)


def test_a_private_table_needs_its_key_or_a_seat(client):
    host = make.user()
    table = make.table([host], empty=2, private=True)
    assert client.get(address(table)).status_code == 404
    assert client.get(address(table), {"key": "wrong"}).status_code == 404
    assert client.post(address(table)).status_code == 404
    assert client.get(address(table), {"key": table.key}).status_code == 200
    client.force_login(host)
    assert f'value="http://testserver{address(table)}?key={table.key}"' in client.get(address(table)).text


@pytest.mark.parametrize("table_id", ["nothing", "x" * 500, "đ"])
def test_an_unknown_table_is_not_found(client, table_id):
    assert client.get(f"/tables/{table_id}/").status_code == 404


def test_a_visitor_with_the_link_joins_as_a_guest_once(client):
    table = make.table(1, empty=2, private=True)
    for _ in range(2):
        shown = carried(client.post(f"{address(table)}?key={table.key}", follow=True))
    assert [seat["kind"] for seat in shown["seats"]] == ["person", "guest"]
    assert shown["you"] == 1


@pytest.mark.parametrize("signed_in", [False, True])
def test_someone_too_late_is_told_and_watches(client, signed_in):
    table = make.table(2)
    if signed_in:
        client.force_login(make.user())
    response = client.post(address(table), follow=True)
    assert carried(response)["you"] is None
    assert [message.level_tag for message in response.context["messages"]] == ["error"]
    assert not User.objects.filter(kind=User.Kind.GUEST).exists()


def test_a_tournament_name_stays_text(client):
    table = make.table(2)
    name = "</script><b>Cup"
    Table.objects.filter(pk=table.pk).update(event="abcdefghij", event_name=name)
    response = client.get(address(table))
    assert name not in response.text
    assert carried(response)["tournament"]["name"] == name


def test_the_page_names_its_clock(client):
    assert "2 hours" in client.get(address(make.table(2, move_seconds=7200))).text


@pytest.mark.parametrize("players", [2, 10])
def test_queries_do_not_grow_with_the_seats(client, django_assert_num_queries, players):
    table = make.table(players)
    with django_assert_num_queries(1):
        client.get(address(table))
