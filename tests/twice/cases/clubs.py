from clubs.services import running
from tests import factories
from tests.clubs import factories as make
from tests.twice.cases import Visit, case


def _desk(path, values=None, club=None):
    club = club or make.club()
    return Visit(f"{club.get_absolute_url()}{path}", make.organiser(club).user, values or {})


def _on_member(values):
    member = make.member(make.club())
    return _desk(f"members/{member.pk}/edit/", values(member), member.club)


@case("clubs/new.html", "clubs:new")
def start():
    return Visit("/clubs/new/", factories.user(), {"name": "Thursdays"})


@case("clubs/join.html", "clubs:join")
def join():
    return Visit(f"/clubs/join/?code={make.club().code}", factories.user(), {"name": "Ana"})


@case("clubs/leave.html", "clubs:leave")
def leave():
    member = make.member(make.club(), user=True)
    return Visit(f"/clubs/{member.club_id}/leave/", member.user)


@case("clubs/report.html", "clubs:report_club")
def report():
    return Visit(f"/clubs/{make.club(private=False).pk}/report/", factories.user(), {"details": "Spam"})


@case("clubs/manage.html", "clubs:manage")
def settings():
    return _desk("manage/", {"name": "Fridays"})


@case("clubs/invite.html", "clubs:invite")
def replace_link():
    return _desk("invite/")


@case("clubs/announce.html", "clubs:announce")
def announce():
    return _desk("announcements/", {"text": "Bring snacks"})


@case("clubs/announce.html#2", "clubs:retract")
def retract():
    club = make.club()
    running.announce(club, make.organiser(club).user, "Bring snacks")
    return _desk("announcements/", club=club)


@case("clubs/delete.html", "clubs:delete")
def delete():
    return _desk("delete/", {"name": "Kod Mačka"})


@case("clubs/members.html", "clubs:members")
def add_members():
    return _desk("members/", {"names": "Ana\nMarko"})


@case("clubs/choose_cards.html", "clubs:cards")
def cards():
    return _desk("cards/", club=make.member(make.club()).club)


@case("clubs/edit_member.html", "clubs:edit_member")
def rename():
    return _on_member(lambda member: {"name": "Ana"})


@case("clubs/edit_member.html#2", "clubs:cards")
def card():
    return _on_member(lambda member: {"member": member.pk})


@case("clubs/edit_member.html#3", "clubs:change_member")
def remove():
    return _on_member(lambda member: {"action": "remove"})
