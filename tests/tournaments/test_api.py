from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from tests import factories as make
from tests.tournaments import events as ev
from tournaments.models import Tournament

pytestmark = pytest.mark.django_db
URL = "/api/v1/tournaments/"


def body(**changes):
    starts_at = (timezone.now() + timedelta(hours=1)).isoformat()
    values = {"name": "Kup", "format": "swiss", "variant": "short", "table_size": 4, "rounds": 1}
    return {
        key: value for key, value in (values | {"starts_at": starts_at} | changes).items() if value != ...
    }


def test_the_contracts_routes_from_creating_to_the_standings(worker):
    organiser, player = make.api(make.user("Mira")), make.api(make.user("Đorđe"))
    created = organiser.post(URL, body(bots={"easy": 2}, fillers="easy"))
    assert created.status_code == 201
    shown = created.json()
    assert (shown["status"], shown["organiser"], shown["you"], shown["rated"]) == (
        "scheduled",
        "Mira",
        None,
        True,
    )
    url = f"{URL}{shown['id']}/"
    assert player.post(url + "join/").json()["entrants"] == 3
    assert player.post(url + "withdraw/").json()["entrants"] == 2
    entry = player.post(url + "join/").json()["you"]["entry"]

    tournament = ev.begin(Tournament.objects.get(pk=shown["id"]), worker)
    [table] = make.api().get(url + "tables/").json()["results"]
    assert player.get(url).json()["you"]["table"] == table["id"]
    assert (table["round"], table["points"]) == (1, None)
    ev.run_to_end(tournament, worker)

    lines = make.api().get(url + "standings/").json()["results"]
    [table] = make.api().get(url + "tables/?round=1").json()["results"]
    names = {line["entry"]: line["name"] for line in lines} | {None: "Bot Pogo A"}
    seats = make.api().get(f"/api/v1/tables/{table['id']}/").json()["seats"]
    assert [names[pk] for pk in table["entries"]] == [seat["name"] for seat in seats]
    assert names[entry] == "Đorđe"
    assert all(line["points"] == table["points"][table["entries"].index(line["entry"])] for line in lines)
    assert make.api().get(url + "rounds/").json()["results"][0]["tables"][0]["fillers"] == 1
    assert make.api().get(url).json()["status"] == "finished"


@pytest.mark.parametrize(
    "keys",
    [
        {"format": "swiss", "rounds": 2},
        {"format": "league", "rounds": 2},
        {"format": "knockout", "rounds": ..., "games_per_match": 2},
        {"format": "arena", "rounds": ..., "minutes": 1},
    ],
    ids=lambda keys: keys["format"],
)
def test_each_format_runs_on_the_contracts_keys_and_its_points_follow_from_records(worker, monkeypatch, keys):
    created = make.api(make.user()).post(URL, body(bots={"easy": 4}, **keys))
    tournament, reader = Tournament.objects.get(pk=created.json()["id"]), make.api()
    monkeypatch.setattr("tournaments.limits.HOUSE_BOT_ARENA_GAMES", 1)
    ev.pass_time(ev.begin(tournament, worker), worker, minutes=1)
    url, points = f"{URL}{tournament.id}/", Counter()
    assert reader.get(url).json()["status"] == "finished"
    for table in reader.get(url + "tables/").json()["results"]:
        places = reader.get(f"/api/v1/tables/{table['id']}/record/").json()["places"]
        for entry, place in zip(table["entries"], places, strict=True):
            points[entry] += 2 * sum(other > place for other in places) + places.count(place) - 1
    lines = reader.get(url + "standings/").json()["results"]
    assert {line["entry"]: line["points"] for line in lines} == dict(points)


def test_bad_settings_are_refused_by_name():
    client = make.api(make.user())
    for cause, changes in [
        ("starts_at", {"starts_at": "2001-01-01T00:00:00Z"}),
        ("starts_at", {"starts_at": "2030-01-01T00:00:00"}),
        ("starts_at", {"starts_at": "9999-12-31T23:59:59-23:00"}),
        ("starts_at", {"starts_at": "9999-01-01T00:00:00Z"}),
        ("starts_at", {"starts_at": 5}),
        ("rounds", {"rounds": ...}),
        ("rounds", {"rounds": 10**30}),
        ("rounds", {"rounds": True}),
        ("minutes", {"format": "arena"}),
        ("format", {"format": "ladder"}),
        ("name", {"name": " "}),
        ("name", {"name": "a\0b"}),
        ("name", {"name": "two\nlines"}),
        ("nope", {"variant": "nope"}),
        ("table_size", {"table_size": 10}),
        ("bots", {"bots": {"cunning": 2}}),
        ("bots", {"bots": {"easy": -1}}),
        ("bots", {"bots": ["easy"]}),
        ("bots", {"bots": {"easy": 5}, "max_entrants": 4}),
        ("bots", {"bots": {"easy": 2000}, "rounds": 50}),
        ("max_rating", {"min_rating": 1600, "max_rating": 1500}),
        ("round_times", {"rounds": 3, "round_times": ["2001-01-01T00:00:00Z"]}),
        ("round_times", {"round_times": ["2900-01-01T00:00:00Z"]}),
    ]:
        answer = client.post(URL, body(**changes))
        assert (answer.status_code, cause in answer.json()["detail"]) == (400, True), changes
    assert not Tournament.objects.exists()


def test_only_registered_people_organise_and_within_a_quota(settings):
    person = make.user()
    assert make.api().post(URL, body()).status_code == 401
    assert make.api(make.user(kind="guest")).post(URL, body()).status_code == 403
    assert make.api(make.user(kind="bot", owner=person)).post(URL, body()).status_code == 403
    client = make.api(person)
    answers = [client.post(URL, body()) for _ in range(11)]
    assert [answer.status_code for answer in answers] == [201] * 10 + [429]
    assert "Retry-After" in answers[-1]
    settings.PUNK_THROTTLE = False
    assert client.post(URL, body()).status_code == 201


def test_only_organisers_ever_see_the_code():
    entrant = make.user()
    tournament = ev.event([entrant], code="first")
    url, organiser = f"{URL}{tournament.id}/", make.api(tournament.organiser)
    assert organiser.patch(url, {"code": "Sesame"}).json()["code"] == "Sesame"
    for client in (make.api(), make.api(make.user()), make.api(entrant)):
        for path in (URL, url, *(url + part for part in ("log/", "standings/", "tables/"))):
            assert "Sesame" not in client.get(path).text
        assert client.get(url).json()["needs_code"]
    stranger = make.api(make.user())
    assert stranger.post(url + "join/").json()["code"] == "code_needed"
    assert stranger.post(url + "join/", {"code": "šifra"}).json()["code"] == "wrong_code"
    joined = stranger.post(url + "join/", {"code": " sesame"})
    assert (joined.status_code, joined.json()["code"]) == (200, None)


def test_every_organisers_route_refuses_others_and_logs(worker):
    people = make.users(4)
    tournament = ev.event(people)
    url, entry = f"{URL}{tournament.id}/", ev.entry_of(tournament, people[0]).pk
    organiser, player, why = make.api(tournament.organiser), make.api(people[1]), {"reason": "Because"}
    helper = make.user().username
    for method, path, values in [
        ("patch", "", {"rounds": 3}),
        ("post", "co-organisers/", {"username": helper}),
        ("delete", f"co-organisers/{helper}/", None),
        ("post", "start/", why),
        ("post", "pause/", why),
        ("post", "resume/", {}),
        ("post", f"entries/{entry}/adjust/", {"points": -1.5, **why}),
        ("post", f"entries/{entry}/remove/", why),
        ("post", "cancel/", why),
    ]:
        assert getattr(player, method)(url + path, values).status_code == 403, path
        assert getattr(organiser, method)(url + path, values).status_code == 200, path
    log = make.api().get(url + "log/").json()["results"]
    actions = ["edit", "appoint", "dismiss", "start", "pause", "resume", "adjust", "remove", "cancel"]
    assert [line["action"] for line in reversed(log)] == actions
    assert (log[2]["points"], log[2]["subject"], log[2]["reason"]) == (-1.5, people[0].username, "Because")
    assert log[-1]["changed"] == ["rounds"]
    assert make.api().get(url).json()["reason"] == "Because"


def test_announcements():
    tournament = ev.event()
    url, organiser = f"{URL}{tournament.id}/announcements/", make.api(tournament.organiser)
    assert make.api(make.user()).post(url, {"text": "Hello"}).status_code == 403
    posted = organiser.post(url, {"text": "Hello"}).json()
    assert make.api().get(url).json()["results"] == [posted]
    assert make.api(make.user()).delete(f"{url}{posted['id']}/").status_code == 403
    assert [organiser.delete(f"{url}{posted['id']}/").status_code for _ in range(2)] == [204, 404]


def test_a_players_routes(worker):
    tournament = ev.event(2, check_in_minutes=30)
    url, player = f"{URL}{tournament.id}/", make.api(make.user())
    assert player.post(url + "check-in/").json()["code"] == "not_entered"
    player.post(url + "join/")
    assert player.post(url + "check-in/").json()["code"] == "too_early"
    assert player.post(url + "sit-out/").json()["code"] == "not_started"
    ev.pass_time(tournament, worker, minutes=31)
    assert player.post(url + "check-in/").json()["you"]["checked_in"]
    tournament.entries.update(checked_in=True)
    ev.begin(tournament, worker)
    assert player.post(url + "sit-out/").json()["you"]["status"] == "paused"
    assert player.post(url + "return/").json()["you"]["status"] == "active"


def test_odd_addresses_are_not_found():
    tournament = ev.event()
    client, huge = make.api(tournament.organiser), "9" * 40
    for path in ("nothing/", "š/standings/", "nothing/tables/"):
        assert client.get(URL + path).status_code == 404
    assert client.post(f"{URL}{tournament.id}/entries/{huge}/remove/", {"reason": "x"}).status_code == 404
    assert client.delete(f"{URL}{tournament.id}/announcements/{huge}/").status_code == 404


def test_lists_filter_and_page_with_a_fixed_number_of_queries(worker, django_assert_num_queries):
    person = make.user()
    big = ev.event([person], bots={"easy": 120})
    own = ev.event(organiser=person, starts_at=timezone.now() + timedelta(hours=2))
    played = ev.begin(ev.event(bots={"easy": 6}, rounds=1, slug="short"), worker)

    def ids(query):
        return [row["id"] for row in make.api(person).get(URL + query).json()["results"]]

    assert ids("") == [own.id, big.id, played.id]
    assert ids("?status=scheduled") == [big.id, own.id]
    assert (ids("?mine=entered"), ids("?mine=organised")) == ([big.id], [own.id])
    assert make.api().get(URL + "?mine=entered").status_code == 401

    with django_assert_num_queries(1):
        make.api().get(URL)
    with django_assert_num_queries(3):
        make.api().get(f"{URL}{played.id}/tables/")
    with django_assert_num_queries(2):
        first = make.api().get(f"{URL}{big.id}/standings/").json()
    rest = make.api().get(first["next"]).json()
    assert len({line["entry"] for line in first["results"] + rest["results"]}) == 121
    assert rest["next"] is None
