"""The new-table form's invitations and times, and the links that lead to it."""

from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from accounts.services import blocks
from accounts.services.preferences import set_preferences
from clubs.services import tables as club_tables
from games.models import Table
from punkbase.errors import Forbidden
from tests import factories as make
from tests.clubs import factories as clubs
from tests.lobby.test_lobby import FORM

pytestmark = pytest.mark.django_db
PLAIN = FORM | {"bots": 0, "players": 4, "move_seconds": 30}


@pytest.fixture
def host(client):
    make.variant()
    client.force_login(user := make.user(time_zone="Europe/Belgrade"))
    return user


def test_names_are_read_as_people_type_them_and_a_slow_game_gets_a_slow_clock(client, host):
    make.user("Đorđe"), make.user("Ana")
    client.post("/tables/new/", PLAIN | {"invite": " đorđe;ANA, ana ,", "when": "slow", "starts_at": "junk"})
    table = Table.objects.get()
    assert sorted(table.invitations.values_list("user__username", flat=True)) == ["Ana", "Đorđe"]
    assert (table.move_seconds, table.starts_at) == (86400, None)


def test_a_set_time_is_in_the_players_zone(client, host):
    evening = (timezone.now() + timedelta(days=2)).astimezone(ZoneInfo("Europe/Belgrade"))
    evening = evening.replace(hour=20, minute=0, second=0, microsecond=0)
    table_page = client.post(
        "/tables/new/", PLAIN | {"when": "later", "starts_at": f"{evening:%Y-%m-%dT%H:%M}"}, follow=True
    )
    assert Table.objects.get().starts_at == evening
    assert f"{evening:%A}, 20:00" in table_page.text
    client.force_login(make.user(time_zone="Europe/London"))
    lobby = client.get("/lobby/").text
    assert f"{evening:%A}, 19:00" in lobby
    assert "Put my name down" in lobby


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        ({"invite": "Nobody"}, "invite"),
        ({"invite": " ".join("abcdefghijk")}, "invite"),
        ({"when": "later"}, "starts_at"),
        ({"when": "later", "starts_at": "0001-01-01T00:00"}, "starts_at"),
    ],
)
def test_a_refusal_is_shown_at_its_field(client, host, typed, field):
    assert list(client.post("/tables/new/", PLAIN | typed).context["form"].errors) == [field]
    assert not Table.objects.exists()


def test_profiles_and_the_form_offer_those_who_can_be_invited(client, host):
    ana, shy, blocked = make.users(3)
    make.finished_table([host, ana, shy, blocked], slug="short")
    set_preferences(shy, invitations_from="nobody")
    blocks.block(host, blocked)
    assert client.get("/tables/new/").context["suggested"] == [ana]
    link = f"/tables/new/?invite={ana.username}"
    assert link in client.get(f"/players/{ana.username}/").text
    assert "?invite=" not in client.get(f"/players/{shy.username}/").text
    form = client.get(link).context["form"]
    assert [form[name].value() for name in ("invite", "players", "private")] == [ana.username, 2, True]


def test_a_clubs_table_invites_only_those_who_are_members(client):
    club = clubs.club()
    organiser, member = clubs.organiser(club).user, clubs.member(club, user=True)
    client.force_login(organiser)
    assert client.get(f"/clubs/{club.pk}/tables/new/").context["suggested"] == [member.user]
    with pytest.raises(Forbidden, match="not a member"):
        club_tables.open_table(club, organiser, make.variant(), 3, invite=[make.user().username])
    table = club_tables.open_table(club, organiser, make.variant(), 3, invite=[member.user.username])
    assert make.api(member.user).post(f"/api/v1/clubs/{club.pk}/leave/").status_code == 200
    assert table.invitations.get().status == "declined"
