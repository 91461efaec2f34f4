import random
from datetime import UTC, datetime, timedelta

import pytest
from django.db import transaction

from clubs.services import ladder, merging, store
from games.results import by_places
from ratings import cli
from ratings.plain import Ladder
from tests import factories as make
from tests.clubs import factories as clubs

pytestmark = pytest.mark.django_db
EVENING = datetime(2025, 3, 4, 19, tzinfo=UTC)


@pytest.fixture
def club(client):
    club = clubs.club(time_zone="Europe/Belgrade")
    client.force_login(clubs.organiser(club).user)
    return club


def rows(client, club):
    return client.get(f"/api/v1/clubs/{club.pk}/ladder/").json()["results"]


def test_late_entries_corrections_and_voids_give_what_a_fresh_calculation_does(client, club, worker):
    rng, members, results = random.Random(1), clubs.members(club, 7), []
    for _ in range(25):
        at = EVENING + timedelta(days=rng.randrange(5))
        if results and rng.random() < 0.4:
            places = by_places({each.pk: rng.randint(1, 3) for each in rng.sample(members, 3)}, at=at)
            with transaction.atomic():
                store.revise(rng.choice(results), rng.choice(["confirmed", "void"]), places)
        else:
            status = rng.choice(["confirmed", "confirmed", "pending"])
            results.append(clubs.result(club, rng.sample(members, 4), at=at, status=status))
        worker.drain()

        fresh = Ladder()
        for result in club.results.filter(status="confirmed").order_by("played_at", "pk"):
            fresh.rate(result.outcome.places)
        shown = {row["member"]: (row["rank"], row["rating"], row["games"]) for row in rows(client, club)}
        assert shown == {who: (rank, skill.rating, skill.games) for rank, who, skill in fresh.ranking()}


@pytest.mark.parametrize("language", ["en", "sr-Latn"])
def test_the_download_rates_to_the_ladder_and_imports_as_nothing(
    client, club, worker, tmp_path, capsys, language
):
    names = ["Marko", "Marko.", "Марко", "=1+1", "'=1+1", 'Ana "A", mlađa; II', "Total", "007", "-", "Igrač"]
    rng, members = random.Random(2), [clubs.member(club, name) for name in names]
    for _ in range(30):
        scores = {member: rng.randrange(4) for member in rng.sample(members, rng.randint(3, 6))}
        clubs.result(club, scores, at=EVENING + timedelta(hours=4 * rng.randrange(9)))
    clubs.result(club, members[:3], status="pending")
    worker.drain()

    sheet = client.get(f"/clubs/{club.pk}/results.csv", headers={"Accept-Language": language}).getvalue()
    (tmp_path / "club.csv").write_bytes(sheet)
    assert cli.main([str(tmp_path / "club.csv")]) == 0
    printed = [line.split() for line in capsys.readouterr().out.splitlines()[1:]]
    written = {"=1+1": "''=1+1", "007": "'007", "-": "'-"}
    assert [(" ".join(line[1:-3]), line[-3], line[-1]) for line in printed] == [
        (written.get(row["name"], row["name"]), f"{row['rating']:.1f}", str(row["games"]))
        for row in rows(client, club)
    ]
    preview = client.post(f"/api/v1/clubs/{club.pk}/imports/", sheet, "text/csv").json()
    assert (preview["games"], preview["new_members"]) == (0, [])


def test_a_merged_member_has_one_row(client, club, worker):
    ana, twin, ivan, lena = clubs.members(club, 4)
    clubs.result(club, [ana, ivan, lena])
    clubs.result(club, [twin, ivan, lena])
    worker.drain()
    merging.merge(club, clubs.organiser(club).user, ana.pk, twin.pk)
    worker.drain()
    assert [(row["member"], row["games"]) for row in rows(client, club)] == [
        (m.pk, 2) for m in (ana, ivan, lena)
    ]


def test_a_members_page_has_their_graph_games_and_head_to_heads(client, club, worker, monkeypatch):
    monkeypatch.setattr(ladder, "GRAPH_GAMES", 2)
    ana, ivan, lena, mila = clubs.members(club, 4)
    clubs.result(club, [ana, ivan, lena])
    clubs.result(club, {ana: 5, ivan: 5, mila: 9})
    clubs.result(club, [ivan, ana, lena])
    clubs.result(club, [ivan, ana, lena], status="pending")
    worker.drain()

    page = client.get(ana.get_absolute_url()).context
    met = {row["member"]: (row["ahead"], row["level"], row["behind"]) for row in page["rivals"]}
    assert met == {ivan.pk: (1, 1, 1), lena.pk: (2, 0, 0), mila.pk: (0, 0, 1)}
    changes = [change for _result, _place, change in page["games"]]
    assert [change is None for change in changes] == [True, False, False, True]
    assert page["graph"].first + changes[1] + changes[2] == pytest.approx(ana.standing.rating, abs=0.01)
    assert len(client.get(f"{ana.get_absolute_url()}?opponent={mila.pk}").context["games"]) == 1
    for path in ("", "ladder/", "ladder/?part=rows&page=9"):
        assert ana.get_absolute_url() in client.get(f"/clubs/{club.pk}/{path}").text


def test_outsiders_get_a_public_ladder_but_no_online_game_and_no_download(client, worker):
    club = clubs.club(private=False)
    ana, *others = clubs.members(club, 3)
    clubs.result(club, [ana, *others], source="table")
    worker.drain()
    client.force_login(make.user())
    page = client.get(ana.get_absolute_url()).context
    assert (len(rows(client, club)), page["games"], page["rivals"]) == (3, [], [])
    assert client.get(f"/clubs/{club.pk}/results.csv").status_code == 403
    assert client.get(f"/api/v1/clubs/{club.pk}/sheet/").status_code == 403
