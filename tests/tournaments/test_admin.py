import pytest
from django.contrib.admin.models import LogEntry
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests import factories as make
from tests.tournaments import events as ev
from tournaments.models import Schedule, Tournament

pytestmark = pytest.mark.django_db
TOURNAMENTS, SCHEDULES = "/admin/tournaments/tournament/", "/admin/tournaments/schedule/"


@pytest.fixture
def admin(client):
    client.force_login(make.user(is_staff=True, is_superuser=True))
    return client


def form(**values):
    numbers = {"table_size": 4, "rounds": 2, "games_per_match": 1, "move_seconds": 30, "check_in_minutes": 0}
    return {"name": "Open", "format": "swiss", "variant": make.variant().pk, **numbers, **values}


def test_search_and_filters_take_no_query_a_row(admin):
    def found(query):
        with CaptureQueriesContext(connection) as queries:
            rows = list(admin.get(TOURNAMENTS + query).context["cl"].result_list)
        return rows, len(queries)

    cup = ev.event(name="Winter Cup", organiser=make.user("Đorđe"))
    found("")
    few = found("")[1]
    for _ in range(3):
        ev.event(format="league")
    assert found("")[1] == few
    for query in ("?q=cup", f"?q={cup.id}", "?q=ĐORĐE", "?format__exact=swiss&status__exact=scheduled"):
        assert found(query)[0] == [cup]


def test_an_action_is_logged_for_admins_and_for_players(admin):
    tournament = ev.event()
    admin.post(TOURNAMENTS, {"action": "cancel", "_selected_action": tournament.id, "reason": "Spam"})
    assert (ev.fresh(tournament).status, tournament.log.get().reason) == ("cancelled", "Spam")
    assert "Spam" in LogEntry.objects.get(object_id=tournament.id).change_message
    page = f"{TOURNAMENTS}{tournament.id}/change/"
    assert "Spam" in admin.get(page).text
    assert admin.post(page, form()).status_code == 403


def test_an_admin_adds_an_official_event(admin):
    past = admin.post(TOURNAMENTS + "add/", form(starts_at_0="2001-01-01", starts_at_1="19:00"))
    assert list(past.context["adminform"].form.errors) == ["starts_at"]
    admin.post(TOURNAMENTS + "add/", form(starts_at_0="2101-01-01", starts_at_1="19:00", bots_strong=3))
    tournament = Tournament.objects.get()
    assert (tournament.official, tournament.entrants, tournament.due_at) == (True, 3, tournament.starts_at)


def test_an_admin_adds_and_deletes_a_schedule(admin, worker):
    Schedule.objects.all().delete()
    when = {"active": "on", "every": "weekly", "at": "19:30", "weekday": 4, "day": 1}
    bad = admin.post(SCHEDULES + "add/", form(**when, zone="Belgrade", rounds=""))
    assert set(bad.context["adminform"].form.errors) == {"zone", "rounds"}
    admin.post(SCHEDULES + "add/", form(**when, zone="Europe/Belgrade"))
    worker.drain()
    made = Schedule.objects.get()
    assert [tournament.starts_at.weekday() for tournament in made.occurrences.all()] == [4, 4, 4]
    assert "19:30 CE" in admin.get(f"{SCHEDULES}{made.pk}/change/").text
    assert "Europe/Belgrade" in admin.get(SCHEDULES).text
    admin.post(f"{SCHEDULES}{made.pk}/delete/", {"post": "yes"})
    assert not Tournament.objects.exists()
