from datetime import timedelta

import pytest
from django.utils import timezone

from clubs.models import Result
from clubs.services import reporting, reviewing
from notifications.models import Notification
from ratings.models import Change
from tests import factories
from tests.clubs import factories as make

pytestmark = pytest.mark.django_db


class Evening:
    """Ana and Bo have accounts, and Cy has none. Dee has one, and doesn't play."""

    def __init__(self, **options):
        self.club = make.club(time_zone="Europe/Belgrade", **options)
        self.boss = make.organiser(self.club)
        self.ana, self.bo, self.dee = (
            make.member(self.club, name, user=True) for name in ("Ana", "Bo", "Dee")
        )
        self.cy = make.member(self.club, "Cy Petrović")
        self.url = f"/api/v1/clubs/{self.club.pk}/results/"

    def seats(self, *numbers, key="score", players=None):
        players = players or (self.ana, self.bo, self.cy)
        return [{"member": member.pk, key: number} for member, number in zip(players, numbers, strict=True)]

    def send(self, member, rest="", method="post", **body):
        return getattr(factories.api(member.user), method)(self.url + rest, body, format="json")

    def report(self, member, **body):
        answer = self.send(member, **{"seats": self.seats(22, 9, 14), **body})
        assert answer.status_code == 201, answer.json()
        return answer.json()

    def step(self, member, result, step, **body):
        answer = self.send(member, f"{result['id']}/{step}/", **body)
        return answer.json()["status"] if answer.status_code == 200 else answer.status_code


@pytest.fixture
def evening():
    return Evening()


def told(kind):
    return set(Notification.objects.filter(kind=kind, withdrawn=False).values_list("user", flat=True))


def a_day_passes():
    Result.objects.exclude(confirms_at=None).update(confirms_at=timezone.now() - timedelta(seconds=1))
    reviewing.confirm_undisputed()


def test_an_organisers_result_counts_at_once_and_touches_no_public_ladder(evening, worker):
    result = evening.report(evening.boss, seats=evening.seats(9, 21, 9), played_at="2025-06-01T20:00")
    worker.drain()
    assert (result["status"], result["played_at"]) == ("confirmed", "2025-06-01T18:00:00Z")
    assert [seat["place"] for seat in result["seats"]] == [2, 1, 2]
    assert not Change.objects.exists()
    assert factories.api(evening.ana.user).get("/api/v1/tables/?mine=true").json()["results"] == []


def test_places_alone_will_do(evening):
    result = evening.report(evening.ana, seats=evening.seats(1, 1, 2, key="place"))
    assert [(seat["place"], seat["score"]) for seat in result["seats"]] == [(1, None), (1, None), (3, None)]


def test_bad_seats_and_times_are_refused_and_store_nothing(evening):
    seats, stranger = evening.seats(22, 9, 14), make.member(make.club())
    gone = make.member(evening.club, left_at=timezone.now())
    for body in (
        {"seats": seats[:1]},
        {"seats": [*seats, seats[0]]},
        {"seats": [*seats, {"member": stranger.pk, "score": 1}]},
        {"seats": [*seats, {"member": gone.pk, "score": 1}]},
        {"seats": [*seats, {"member": evening.dee.pk, "place": 4}]},
        {"seats": [{**seat, "place": 1} for seat in seats]},
        {"seats": evening.seats(1, 2, 9, key="place")},
        {"seats": evening.seats(10**30, 2, 9)},
        {"seats": [None, None]},
        {"seats": seats, "played_at": (timezone.now() + timedelta(days=1)).isoformat()},
        {"seats": seats, "played_at": "0001-01-01T12:00:00Z"},
    ):
        assert evening.send(evening.ana, **body).status_code == 400, body
    assert not Result.objects.exists()


def test_a_program_is_told_of_odd_points_and_of_a_repeat(evening):
    first = evening.report(evening.ana, seats=evening.seats(22, 90, 14))
    second = evening.report(evening.bo, seats=evening.seats(22, 90, 14))
    assert "two can't both" in first["warnings"][0]
    assert (first["same_as"], second["same_as"]) == (None, first["id"])


def test_only_another_player_or_an_organiser_confirms(evening):
    result = evening.report(evening.ana)
    assert (result["status"], told("result_to_confirm")) == ("pending", {evening.bo.user_id})
    steps = [
        evening.step(member, result, "confirm")
        for member in (evening.ana, evening.dee, evening.bo, evening.boss)
    ]
    assert steps == [403, 403, "confirmed", "confirmed"]
    assert (Result.objects.get().version, told("result_to_confirm")) == (2, set())
    assert evening.step(evening.bo, result, "dispute") == 409


def test_a_day_of_silence_confirms_only_if_the_author_played_and_another_player_was_told(evening):
    alone = (evening.ana, evening.cy, make.member(evening.club))
    leaver = make.member(evening.club, user=True)
    results = [
        evening.report(evening.ana),
        evening.report(evening.dee),
        evening.report(evening.ana, seats=evening.seats(21, 3, 4, players=alone)),
        evening.report(evening.ana, seats=evening.seats(21, 3, players=(evening.ana, leaver))),
        evening.report(evening.ana),
    ]
    make.remove(leaver)
    evening.step(evening.bo, results[-1], "dispute")
    reviewing.confirm_undisputed()
    assert not Result.objects.filter(status="confirmed").exists()

    a_day_passes()

    statuses = list(Result.objects.order_by("pk").values_list("status", flat=True))
    assert statuses == ["confirmed", "pending", "pending", "pending", "disputed"]
    assert Notification.objects.filter(kind="result_to_confirm", user=evening.boss.user).count() == 3


def test_a_dispute_is_settled_by_an_organiser_and_every_version_stays(evening):
    result = evening.report(evening.ana)
    assert evening.step(evening.dee, result, "dispute") == 403
    assert evening.step(evening.bo, result, "dispute", reason="I had 19") == "disputed"
    assert told("result_disputed") == {evening.ana.user_id, evening.boss.user_id}
    assert evening.step(evening.bo, result, "confirm") == 409
    fix = {"rest": f"{result['id']}/", "method": "patch", "seats": evening.seats(22, 19, 14)}
    assert evening.send(evening.ana, **fix, reason="Mine").status_code == 403
    assert evening.send(evening.boss, **fix, reason=" ").status_code == 400
    for _ in range(2):
        assert evening.send(evening.boss, **fix, reason="Misread").json()["seats"][1]["place"] == 2
    assert told("result_corrected") == {evening.ana.user_id, evening.bo.user_id}
    assert "Cy Petrović" in factories.api(evening.bo.user).get("/api/v1/notifications/").content.decode()

    assert [
        evening.step(member, result, "void", reason="Twice") for member in (evening.ana, evening.boss)
    ] == [403, "void"]
    assert evening.step(evening.boss, result, "confirm") == 409
    assert evening.step(evening.boss, result, "restore", reason="It wasn't") == "confirmed"

    versions = evening.send(evening.dee, f"{result['id']}/", "get").json()["versions"]
    assert [
        (each["status"], each["author"], each["reason"], each["seats"][1]["score"]) for each in versions
    ] == [
        ("pending", evening.ana.pk, "", 9),
        ("disputed", evening.bo.pk, "I had 19", 9),
        ("confirmed", evening.boss.pk, "Misread", 19),
        ("void", evening.boss.pk, "Twice", 19),
        ("confirmed", evening.boss.pk, "It wasn't", 19),
    ]


def test_outsiders_read_a_public_clubs_confirmed_games_and_change_nothing():
    evening = Evening(private=False)
    evening.report(evening.ana)
    counted, outsider = evening.report(evening.boss), factories.api(factories.user())
    assert [each["id"] for each in outsider.get(evening.url).json()["results"]] == [counted["id"]]
    assert outsider.get(f"{evening.url}{counted['id']}/").json()["versions"] == []
    assert outsider.post(evening.url, {"seats": evening.seats(22, 9, 14)}, format="json").status_code == 403


def test_a_member_can_keep_only_so_many_results_waiting(evening, monkeypatch):
    monkeypatch.setattr(reporting, "MOST_OPEN_RESULTS", 1)
    evening.report(evening.ana)
    assert evening.send(evening.ana, seats=evening.seats(22, 9, 14)).status_code == 429


def typed(*numbers, **more):
    names = {f"name{row}": name for row, name in enumerate(("ana", "Bo", "Cy Petrović"))}
    return {"by": "points", **names, **{f"number{row}": each for row, each in enumerate(numbers)}, **more}


@pytest.fixture
def enter(evening, client):
    def enter(member, values, page="new"):
        client.force_login(member.user)
        return client.post(f"/clubs/{evening.club.pk}/results/{page}/", values)

    return enter


def test_a_draft_that_is_sent_again_is_stored_once(evening, enter):
    answers = [enter(evening.ana, typed(22, 9, 14, draft="abc", waited=waited)) for waited in (3600, 3605)]
    assert timezone.now() - Result.objects.get().played_at >= timedelta(hours=1)
    assert [answer.url for answer in answers] == [Result.objects.get().get_absolute_url()] * 2
    assert reporting.last_draft(evening.ana) == "abc"
    assert "Is this the same game?" in enter(evening.ana, typed(22, 8, 14, draft="abc")).text
    assert enter(evening.ana, typed(22, 8, 14, draft="next")).status_code == 302


def test_the_form_names_each_fault_and_keeps_what_was_typed(evening, enter):
    page = enter(evening.ana, typed(22, "", 14, name2="Nobody")).text
    assert all(text in page for text in ("The points are missing.", "no member of this name", 'value="22"'))


def test_impossible_points_are_queried_and_then_accepted(evening, enter):
    page = enter(evening.ana, typed(220, 9, 14)).text
    assert "Are these points right?" in page
    assert 'name="checked" value="220,9,14"' in page
    assert enter(evening.ana, typed(221, 9, 14, checked="220,9,14")).status_code == 200
    assert not Result.objects.exists()
    assert enter(evening.ana, typed(220, 9, 14, checked="220,9,14")).status_code == 302


def test_a_second_person_is_asked_whether_it_is_the_same_game(evening, enter):
    first = evening.report(evening.ana)["id"]
    assert "Its figures differ" in enter(evening.bo, typed(22, 19, 14)).text
    enter(evening.bo, typed(22, 19, 14, same=first))
    assert Result.objects.get().status == "pending"
    assert "Is this the same game?" in enter(evening.bo, typed(1, 3, 2, by="places")).text
    enter(evening.bo, typed(22, 9, 14, same=first))
    assert Result.objects.get().status == "confirmed"
    enter(evening.bo, typed(22, 9, 14, another=first))
    assert Result.objects.count() == 2


def test_a_correction_from_a_stale_page_warns_and_an_untouched_time_keeps_its_seconds(evening, enter):
    result = evening.report(evening.ana, played_at="2025-06-01T20:00:42")
    evening.step(evening.bo, result, "confirm")
    values, page = (
        typed(22, 19, 14, played_at="2025-06-01T20:00", reason="Misread"),
        f"{result['id']}/correct",
    )
    assert "changed after you opened" in enter(evening.boss, {**values, "version": 1}, page).text
    assert enter(evening.boss, {**values, "version": 2}, page).status_code == 302
    stored = Result.objects.get()
    assert (stored.played_at.second, stored.outcome.places[evening.bo.pk]) == (42, 2)
