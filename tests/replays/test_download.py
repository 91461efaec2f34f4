import io

import pytest

from games.engine import verify_record
from games.engine.files import read_records
from tests import factories as make

pytestmark = pytest.mark.django_db


def tables_in(response):
    assert response["Content-Type"] == "application/x-ndjson"
    records = [each.value for each in read_records(io.BytesIO(b"".join(response.streaming_content)))]
    assert all(verify_record(record) for record in records)
    return [record["table"] for record in records]


def test_a_players_games_come_oldest_first_and_private_ones_only_to_their_players(client, monkeypatch):
    monkeypatch.setattr("replays.services.download._BATCH", 2)
    ana = make.user("Đorđe")
    ids = [make.finished_table([ana], bots=["easy"] * (1 + n // 2), private=n == 1).id for n in range(3)]
    make.table([ana], bots=["easy"])

    assert tables_in(make.api(ana).get("/api/v1/users/đorđe/records/")) == ids
    assert tables_in(make.api(make.user()).get("/api/v1/users/đorđe/records/")) == ids[::2]
    assert tables_in(client.get("/replays/download/?player=Đorđe")) == ids[::2]
    assert tables_in(client.get("/replays/download/?player=Đorđe&size=3")) == ids[2:]
    client.force_login(ana)
    own = client.get("/replays/download/")
    assert own["Content-Disposition"] == "attachment; filename*=utf-8''punk-%C4%90or%C4%91e.jsonl"
    assert tables_in(own) == ids


def test_a_download_needs_a_player(client):
    assert client.get("/replays/download/").url.startswith("/accounts/sign-in/")
    assert client.get("/replays/download/?player=nobody").status_code == 404
    for name in ("nobody", "%20"):
        assert make.api().get(f"/api/v1/users/{name}/records/").status_code == 404
