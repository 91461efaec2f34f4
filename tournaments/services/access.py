"""Finding a tournament, and who may do what to it."""

from django.contrib.auth.models import AnonymousUser
from django.utils.translation import gettext as _

from accounts.models import User
from punkbase.errors import Forbidden, NotFound
from punkbase.ids import is_short_id
from punkbase.once.access import rechecked
from tournaments.models import Tournament

Caller = User | AnonymousUser


def find(tournament_id: str) -> Tournament:
    tournaments = Tournament.objects.select_related("variant", "organiser").filter(pk=tournament_id)
    if not is_short_id(tournament_id) or (tournament := tournaments.first()) is None:
        raise no_such_tournament()
    return tournament


def no_such_tournament() -> NotFound:
    return NotFound(_("There is no such tournament. A recurring one that nobody joined is not kept."))


def may_appoint(tournament: Tournament, user: Caller) -> bool:
    """The organiser may name co-organisers, and so may staff who can change tournaments."""
    if not isinstance(user, User) or not user.is_active:
        return False
    return user.pk == tournament.organiser_id or (
        user.is_staff and user.has_perm("tournaments.change_tournament")
    )


def may_organise(tournament: Tournament, user: Caller) -> bool:
    if not isinstance(user, User) or not user.is_active:
        return False
    return may_appoint(tournament, user) or tournament.co_organisers.filter(pk=user.pk).exists()


def may_judge(tournament: Tournament, user: Caller) -> bool:
    """Whether they may remove players and adjust points: not if they or their bots are in the event."""
    return may_organise(tournament, user) and not tournament.entries.filter(household=user.pk).exists()


@rechecked
def require_organiser(tournament: Tournament, user: User) -> None:
    if not may_organise(tournament, user):
        raise Forbidden(_("Only the tournament's organisers can do this."), code="not_organiser")


@rechecked
def require_judge(tournament: Tournament, user: User) -> None:
    require_organiser(tournament, user)
    if not may_judge(tournament, user):
        detail = _("You or your bots play in this tournament, so you can't remove players or adjust points.")
        raise Forbidden(detail, code="organiser_plays")
