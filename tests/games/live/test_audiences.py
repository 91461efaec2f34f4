from clubs.models import Member
from games.live import hub
from tests import factories
from tests.clubs import factories as make
from tests.clubs.test_tables import open_table
from tests.games.live.test_table_socket import close_code


def test_a_removed_member_stops_watching_at_once_and_a_removed_player_plays_on(web):
    members = make.members(make.club(), 4, accounts=True)
    table = open_table(members[:2])
    player, removed, staying = (web.watch(table, member.user) for member in members[1:])

    make.remove(members[1])
    make.remove(members[2])

    assert close_code(removed) == 4404
    factories.move(table, 0)
    assert [each.next("moved")["seat"] for each in (player, staying)] == [0, 0]


def test_a_lost_message_about_a_removal_is_made_up_for(start_web, monkeypatch):
    monkeypatch.setattr(hub, "_ACCESS_SECONDS", 0.2)
    members = make.members(make.club(), 3, accounts=True)
    watcher = start_web().watch(open_table(members[:2]), members[2].user)
    Member.objects.filter(pk=members[2].pk).update(left_at=members[2].created_at)
    assert close_code(watcher) == 4404
