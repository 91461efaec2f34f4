"""What clubs tell their members."""

from django.urls import reverse
from django.utils.text import Truncator
from django.utils.translation import gettext, gettext_lazy

from accounts.models import User
from clubs.models import Club
from clubs.services import access
from notifications import kinds
from notifications.kinds import Facts, Kind


def _clubs(reader: User, ids: set[str]) -> dict[str, Club]:
    """Only members hear from a club, even a public one."""
    return access.own_clubs(reader).in_bulk(ids)


def _club_url(facts: Facts) -> str:
    return str(facts.subject.get_absolute_url())


def _member_url(facts: Facts) -> str:
    return reverse("clubs:edit_member", args=[facts.subject.pk, facts.data["member"]])


def _reader_organises(facts: Facts) -> bool:
    return access.organisers(facts.subject).filter(pk=facts.reader.pk).exists()


def _newcomer(facts: Facts) -> dict[str, str]:
    member = facts.subject.members.filter(pk=facts.data["member"]).first()
    return {"account": facts.names.get("by", ""), "club": facts.subject.name, "name": str(member or "")}


def _newcomer_stays(facts: Facts) -> bool:
    stayed = facts.subject.members.present().filter(pk=facts.data["member"], user__isnull=False)
    return stayed.exists() and _reader_organises(facts)


def _announced(facts: Facts) -> str:
    text = facts.subject.announcements.filter(pk=facts.data["id"]).values_list("text", flat=True).first()
    return f"{facts.subject.name}: {Truncator(' '.join((text or '').split())).chars(120)}"


def _removed(facts: Facts) -> str:
    if club := access.visible_clubs(facts.reader).filter(pk=facts.data["club"]).first():
        return gettext("You are no longer a member of %(club)s.") % {"club": club.name}
    return gettext("An organiser has removed you from one of your clubs.")


kinds.register_subject("club", _clubs)
for kind in (
    Kind(
        name="club_announcement",
        label=gettext_lazy("A club's announcement"),
        text=_announced,
        url=_club_url,
        read_on_arrival=True,
        still_true=lambda facts: facts.subject.announcements.filter(pk=facts.data["id"]).exists(),
    ),
    Kind(
        name="club_joined",
        label=gettext_lazy("Someone joins a club that you organise"),
        text=lambda facts: gettext("%(account)s has joined %(club)s as %(name)s.") % _newcomer(facts),
        url=_member_url,
        still_true=_newcomer_stays,
    ),
    Kind(
        name="club_claimed",
        label=gettext_lazy("Someone claims a name in a club that you organise"),
        text=lambda facts: (
            gettext("%(account)s has claimed the name %(name)s in %(club)s.") % _newcomer(facts)
        ),
        url=_member_url,
        still_true=_newcomer_stays,
    ),
    Kind(
        name="club_organiser",
        label=gettext_lazy("You become a club's organiser"),
        text=lambda facts: gettext("You are now an organiser of %(club)s.") % {"club": facts.subject.name},
        url=_club_url,
        read_on_arrival=True,
        still_true=_reader_organises,
    ),
    Kind(
        name="club_public",
        label=gettext_lazy("Your club goes public"),
        text=lambda facts: (
            gettext("%(club)s is now public: anyone can see its members' names and results.")
            % {"club": facts.subject.name}
        ),
        url=_club_url,
        still_true=lambda facts: not facts.subject.private,
    ),
    # These two have no subject, which their readers could no longer see.
    Kind(
        name="club_removed",
        label=gettext_lazy("You are removed from a club"),
        text=_removed,
        url=lambda facts: "",
    ),
    Kind(
        name="club_deleted",
        label=gettext_lazy("Your club is deleted"),
        text=lambda facts: gettext("The club %(club)s has been deleted.") % facts.data,
        url=lambda facts: "",
    ),
    Kind(
        name="club_report_settled",
        label=gettext_lazy("Your report on a club is settled"),
        text=lambda facts: gettext("Your report about a club has been looked into. Thank you."),
        url=lambda facts: "",
    ),
):
    kinds.register(kind)
