import pytest

from games.engine import verify_record
from tests import factories as make

pytestmark = pytest.mark.django_db


def test_a_finished_game_has_a_page_with_its_record(client, django_assert_max_num_queries):
    table = make.finished_table(1, bots=["easy"])
    player = table.creator
    with django_assert_max_num_queries(5):
        page = client.get(f"/replays/{table.id}/")
    data = page.context["data"]
    assert verify_record(data["record"]).seed == table.seed
    assert (data["steps"][-1]["kind"], data["you"]) == ("end", None)
    client.force_login(player)
    assert client.get(f"/replays/{table.id}/").context["data"]["you"] == make.seated(table).index(player)


def test_a_running_game_leads_to_its_table(client):
    table = make.table(2)
    assert client.get(f"/replays/{table.id}/").url == f"/tables/{table.id}/"


def test_a_private_game_needs_a_seat_or_the_key(client):
    table = make.finished_table(1, bots=["easy"], private=True)
    address = f"/replays/{table.id}/"
    client.force_login(make.user(is_staff=True, is_superuser=True))
    assert client.get(address).status_code == client.get(address, {"key": "wrong"}).status_code == 404
    assert f"/record/?key={table.key}" in client.get(address, {"key": table.key}).text
    client.force_login(table.creator)
    assert client.get(address).status_code == 200
