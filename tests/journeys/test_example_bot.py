"""The example bot, as its own process, against the real site."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from games.engine import verify_record
from tests.sites import wait_for

BOT = [sys.executable, "-S", str(Path(__file__).parents[2] / "examples/bot.py")]


@pytest.fixture
def account(site):
    owner = site.sign_up()
    return owner.post("account/bots/", json={"username": f"b{owner.username}"[:20]}).raise_for_status().json()


def command(site, token, *arguments):
    env = {**os.environ, "PUNK_TOKEN": token, "no_proxy": "*"}
    return {"args": [*BOT, "--site", site.url, *arguments], "env": env, "text": True}


def test_it_plays_house_bots_and_joins_the_bots_ladder(site, account):
    run = command(site, account["token"], "--against", "easy", "normal", "strong")
    done = subprocess.run(**run, capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    api, table = site.api(account["token"]), re.search(r"/replays/(\w+)/", done.stdout)[1]
    record = api.get(f"tables/{table}/record/").json()
    assert verify_record(record).forfeits == ()
    assert account["username"] in [seat["name"] for seat in record["seats"]]
    wait_for(lambda: api.get(f"users/{account['username']}/").json()["ratings"]["bots"]["games"] == 1)


def test_it_finds_a_game_that_began_before_it_and_accepts_an_invitation(site, account):
    api = site.api(account["token"])

    host, body = site.sign_up(), {"variant": "short", "players": 3, "move_seconds": 600}
    earlier = api.post("tables/", json=body | {"bots": ["easy", "easy"]}).raise_for_status().json()["id"]
    with subprocess.Popen(**command(site, account["token"]), stdout=subprocess.PIPE) as bot:
        try:
            assert f"/replays/{earlier}/" in bot.stdout.readline()
            body |= {"bots": ["easy"], "invite": [account["username"]], "private": True}
            later = host.post("tables/", json=body).raise_for_status().json()["id"]
            wait_for(lambda: host.get(f"tables/{later}/").json()["status"] == "playing")
            host.post(f"tables/{later}/resign/").raise_for_status()
            assert f"/replays/{later}/" in bot.stdout.readline()
        finally:
            bot.terminate()


def test_a_wrong_token_gets_a_message(site):
    done = subprocess.run(**command(site, "wrong"), capture_output=True, timeout=60)
    assert done.returncode == 1
    assert done.stderr.startswith("The site said 401")


def test_it_enters_the_league_and_withdraws_when_it_is_stopped(site, account):
    api = site.api(account["token"])
    wait_for(lambda: api.get("tournaments/?bots_only=true&status=scheduled").json()["results"])
    with subprocess.Popen(**command(site, account["token"], "--league"), stdout=subprocess.PIPE) as bot:
        try:
            event = re.search(r"Entered .*/(tournaments/\w+/)", bot.stdout.readline())[1]
            assert api.get(event).json()["you"]["status"] == "active"
        finally:
            bot.terminate()
    entry = api.get(event).json()["you"]
    # It may have started meanwhile, and then the entry stays.
    assert entry is None or entry["status"] == "withdrawn"
