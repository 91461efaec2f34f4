"""Members' names: what counts as one, and adding them to a club."""

import unicodedata
from collections.abc import Iterable

from django.utils.translation import gettext as _

from clubs import limits
from clubs.models import Club, Member
from punkbase import broadcast
from punkbase.errors import Invalid
from punkbase.throttle import check_quota
from ratings.sheets import name_key

# Control and format characters, and halves of a character. They are invisible, or reorder the text near them.
_UNSEEN = ("Cc", "Cf", "Cs")


def clean(name: str) -> str:
    """The name on one line, without what copying and pasting brings along."""
    letters = (c for c in name if c.isspace() or unicodedata.category(c) not in _UNSEEN)
    name = " ".join(unicodedata.normalize("NFC", "".join(letters)).split())
    if not name:
        raise Invalid(_("The name is empty."), code="bad_name")
    if len(name) > limits.MOST_NAME_LETTERS:
        detail = _("“%(name)s…” is too long for a name, which has at most %(most)d letters.")
        raise Invalid(detail % {"name": name[:30], "most": limits.MOST_NAME_LETTERS}, code="bad_name")
    return name


def find_or_add(club: Club, names: Iterable[str]) -> dict[str, Member]:
    """The member, present or former, for each name as given. Adds those who are new. Hold the club's lock."""
    cleaned = {name: clean(name) for name in names}
    keys = {name: name_key(cleaned[name]) for name in cleaned}
    members = {member.name_key: member for member in club.members.filter(name_key__in=keys.values())}
    new = []
    for name, key in keys.items():
        if key not in members:
            members[key] = Member(club=club, name=cleaned[name], name_key=key)
            new.append(members[key])
    if new:
        check_room(club, len(new))
        Member.objects.bulk_create(new)
        broadcast.nudge(club.topic)
    return {name: members[key] for name, key in keys.items()}


def check_room(club: Club, newcomers: int = 1) -> None:
    detail = _("A club can have at most %(most)d members, former ones included.")
    check_quota(
        club.members.count() + newcomers - 1, limits.MOST_MEMBERS, detail % {"most": limits.MOST_MEMBERS}
    )
