"""Clubs, members and confirmed results for tests."""

import itertools

from django.db import transaction

from clubs.models import Club, Member
from clubs.services import roster, store
from clubs.services.locks import lock_club
from games.results import by_scores
from ratings.sheets import name_key
from tests import factories

_numbers = itertools.count(1)


def club(organiser=None, *, name="Kod Mačka", private=True, **fields):
    """A club whose one member is its organiser."""
    made = Club.objects.create(name=name, private=private, **fields)
    member(made, user=organiser or factories.user(), role="organiser")
    return made


def organiser(club):
    """The club's first organiser, as a member. Their account is `.user`."""
    return club.members.filter(role="organiser").earliest("pk")


def member(club, name=None, *, user=None, **fields):
    """A member with no account, unless `user` is one or True."""
    name = name or f"Član Broj{next(_numbers)}"
    user = factories.user() if user is True else user
    return Member.objects.create(club=club, name=name, name_key=name_key(name), user=user, **fields)


def members(club, count, *, accounts=False):
    return [member(club, user=accounts or None) for _ in range(count)]


def result(club, scores, *, at=None, **options):
    """A confirmed game. `scores` maps members to points, or lists members from first to last."""
    if not isinstance(scores, dict):
        scores = {player: 30 - 5 * index for index, player in enumerate(scores)}
    outcome = by_scores({player.pk: score for player, score in scores.items()}, at=at)
    with transaction.atomic():
        return store.add(lock_club(club), [("", outcome)], **options)[0]


def remove(member):
    roster.remove(member.club, organiser(member.club).user, member.pk)
