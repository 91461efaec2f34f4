"""Ratings as they are now, for other apps and for pages."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from accounts.models import User
from punkbase.errors import NotFound
from ratings.formula import NEWCOMER
from ratings.ladders import LADDERS, MAIN
from ratings.models import Rating


def known_ladder(name: str) -> str:
    if name not in LADDERS:
        raise NotFound(_("There is no such ladder. The ladders are “main” and “bots”."))
    return name


def current_ratings(user_ids: Iterable[int], ladder: str = MAIN) -> dict[int, float]:
    """Every one of these users' ratings, in one query. Without a game it is a newcomer's."""
    ratings = dict.fromkeys(user_ids, NEWCOMER.rating)
    stored = Rating.objects.filter(ladder=known_ladder(ladder), user__in=list(ratings))
    ratings.update(stored.values_list("user", "rating"))
    return ratings


def ratings_of(user: User) -> dict[str, Rating]:
    """By ladder. Where the user has no game, the rating is a newcomer's and unsaved."""
    stored = {rating.ladder: rating for rating in user.ratings.all()}
    return {ladder: stored.get(ladder) or Rating(user=user, ladder=ladder) for ladder in LADDERS}
