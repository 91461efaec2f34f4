"""A tournament run by the real beat and workers."""

import time
from datetime import UTC, datetime, timedelta

from games.engine import verify_record
from tests.sites import wait_for


def move_if_waited_for(player, url):
    table = player.get(url).json()["you"]["table"]
    view = player.get(f"tables/{table}/").json()["view"] if table else None
    if view and view["seat"] in view["waiting"]:
        move = {"card": view["hand"][0]} if view["phase"] == "play" else {"keep": []}
        assert player.post(f"tables/{table}/moves/", json={"turn": view["turn"], **move}).status_code == 200


def test_a_swiss_starts_by_itself_runs_to_its_end_and_changes_ratings(site):
    organiser, *players = (site.sign_up() for _ in range(3))
    settings = {"format": "swiss", "variant": "short", "table_size": 4, "rounds": 2, "bots": {"easy": 2}}
    later = datetime.now(UTC) + timedelta(hours=1)
    made = organiser.post("tournaments/", json={"name": "Cup", "starts_at": later.isoformat(), **settings})
    url = f"tournaments/{made.json()['id']}/"
    for player in players:
        assert player.post(url + "join/").status_code == 200
    soon = datetime.now(UTC) + timedelta(seconds=3)
    assert organiser.patch(url, json={"starts_at": soon.isoformat()}).status_code == 200

    deadline = time.monotonic() + 200
    while (status := organiser.get(url).json()["status"]) != "finished":
        assert status != "cancelled" and time.monotonic() < deadline
        for player in players:
            move_if_waited_for(player, url)
        time.sleep(0.2)

    tables = organiser.get(url + "tables/").json()["results"]
    assert [table["round"] for table in tables] == [1, 2]
    for table in tables:
        verify_record(organiser.get(f"tables/{table['id']}/record/").json())
    assert sum(line["points"] for line in organiser.get(url + "standings/").json()["results"]) == 24
    profile = f"users/{players[0].username}/"
    wait_for(lambda: organiser.get(profile).json()["ratings"]["main"]["games"] == 2, what="the ratings")
