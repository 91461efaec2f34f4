"""A program runs a season in a room by the API alone, and counts the season and the ladder for itself."""

from datetime import timedelta

import pytest
from django.utils import timezone

from ratings.plain import rate_in_order
from tests import factories as make

pytestmark = pytest.mark.django_db


def listed(client, address):
    page = client.get(address).json()
    return page["results"] + (listed(client, page["next"]) if page["next"] else [])


def by_place(entries):
    """The last two share a place."""
    return [{"entry": entry, "place": min(place, len(entries) - 1)} for place, entry in enumerate(entries, 1)]


def test_three_formats_add_up_to_a_season_and_a_ladder_that_follow_a_correction(worker):
    boss, member, outsider = map(make.api, make.users(3))
    made = boss.post("/api/v1/clubs/", {"name": "Kod Mačka", "private": True, "time_zone": "UTC"}).json()
    club, now = f"/api/v1/clubs/{made['id']}/", timezone.now()
    member.post(club + "join/", {"code": made["code"]})
    names = "Ana", "Bojan", "Ceca", "Dule", "Ema", "Filip", "Goca", "Hana", "Ivan"
    ids = {name: boss.post(club + "members/", {"name": name}).json()["id"] for name in names}

    def organisers_only(address, body=None):
        assert [client.post(address, body).status_code for client in (outsider, member)] == [404, 403]
        return boss.post(address, body)

    events, games = [], {}
    # Nine at tables of three have a known timetable, which spares the league its search.
    for format_, more in (
        ("knockout", {}),
        ("league", {"rounds": 2, "table_size": 3}),
        ("swiss", {"rounds": 2}),
    ):
        settings = {"name": format_, "format": format_, "variant": "standard", "table_size": 4, **more}
        settings |= {"starts_at": now + timedelta(days=30), "club": made["id"], "venue": "room"}
        at = f"/api/v1/tournaments/{organisers_only('/api/v1/tournaments/', settings).json()['id']}/"
        who = {boss.post(at + "entries/", {"member": pk}).json()["entry"]: pk for pk in ids.values()}
        assert organisers_only(at + "entries/", {"member": ids["Ana"]}).status_code == 201
        drawn = organisers_only(at + "start/")
        while drawn.status_code == 200:
            assert boss.post(at + "next-round/").status_code == 409
            for table in listed(member, f"{at}tables/?round={drawn.json()['round']}"):
                result, seats = f"{at}tables/{table['id']}/result/", by_place(table["entries"])
                assert organisers_only(result, {"seats": seats}).json()["status"] == "confirmed"
                games[result] = {who[seat["entry"]]: seat["place"] for seat in seats}
            drawn = organisers_only(at + "next-round/")
        assert (drawn.status_code, member.get(at).json()["status"]) == (409, "finished")
        assert {outsider.get(at + route).status_code for route in ("", "tables/", "standings/")} == {404}
        events.append(at)

    days = {"first_day": (now - timedelta(days=1)).date(), "last_day": (now + timedelta(days=1)).date()}
    season = organisers_only(club + "seasons/", {"name": "Liga", "best": 2, **days}).json()["id"]

    def recount():
        given = {name: [] for name in names}
        for event in events:
            ranks = {line["name"]: line["rank"] for line in listed(member, event + "standings/")}
            for name, rank in ranks.items():
                others = [theirs for other, theirs in ranks.items() if other != name]
                given[name].append(100 * sum((rank < each) + (rank == each) / 2 for each in others) / 8)
        totals = {ids[name]: sum(sorted(points)[-2:]) for name, points in given.items()}
        lines = listed(member, f"{club}seasons/{season}/standings/")
        assert {line["member"]: line["points"] for line in lines} == pytest.approx(totals)
        worker.drain()
        ratings = {pk: skill.rating for after in rate_in_order(games.values()) for pk, skill in after.items()}
        ladder = listed(member, club + "ladder/")
        assert {line["member"]: line["rating"] for line in ladder} == pytest.approx(ratings, abs=0.51)
        return totals

    before, first = recount(), listed(boss, at + "tables/")[0]
    result, seats = f"{at}tables/{first['id']}/result/", by_place(first["entries"][::-1])
    assert organisers_only(result, {"seats": seats, "reason": "Upside down"}).status_code == 200
    games[result] = {who[seat["entry"]]: seat["place"] for seat in seats}
    assert recount() != before
