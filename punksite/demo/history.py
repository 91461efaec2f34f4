"""Weeks of finished games, rated in the order of their dates."""

import random
from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet

from accounts.models import User
from coach.models import Analysis
from coach.services import analyses
from games.bots import LEVELS
from games.models import LoggedMove, Table, Variant
from games.services import endings
from games.services.start import HouseBot, start_table_with
from punksite.demo.cast import GROUP, HISTORY, Cast
from punksite.demo.play import nearest_size, play

_SIZES = (4, 4, 4, 3, 4, 5, 4, 6, 4, 2, 5)
_LENGTH = timedelta(minutes=5)


def played() -> QuerySet[Table]:
    """A table that a real player could join has a creator, and one of these has none."""
    tables = Table.objects.filter(seats__user__groups__name=GROUP, creator=None, event="")
    return tables.filter(status=Table.Status.FINISHED).distinct()


@transaction.atomic
def add_game(cast: Cast, variants: Sequence[Variant], number: int, total: int) -> None:
    """One transaction, so that a running site's workers first see the game dated and rated."""
    rng = random.Random(number)
    variant = rng.choice(variants) if number % 4 == 3 else variants[0]
    size = nearest_size(variant, _SIZES[number % len(_SIZES)])
    rules = variant.rules_by_players()[size]
    players = _company(cast, size, number, number / total, rng)
    table, _seats = start_table_with(players, variant=variant, rules=rules, rated=variant.rated)
    play(table.id, cast)
    _date_back(table, HISTORY * (total - number - rng.random() * 0.8) / total)
    endings.deliver(table.id)


def analysed_game(cast: Cast) -> str | None:
    """The id of a game that the coach has been through."""
    if known := Analysis.objects.filter(asked_by=cast.host, status=Analysis.Status.DONE).first():
        return known.pk
    latest = played().order_by("-finished_at")
    table = latest.filter(players=4, seats__user=cast.host).first() or latest.first()
    if table is None:
        return None
    with transaction.atomic():
        analyses.ask(table, cast.host)
        analyses.analyse(table.id)
    return table.id


def _company(
    cast: Cast, size: int, number: int, progress: float, rng: random.Random
) -> list[User | HouseBot]:
    players: list[User | HouseBot] = []
    if progress < 0.15:
        players.append(cast.retired)
    elif progress > 0.95:
        players.append(cast.newcomer)
    if number % 10 == 4:
        players.append(cast.robot)
    # Enough games against bots, among few enough people, for ranks on that ladder too.
    against_bots = number % 3 == 1
    if against_bots and len(players) + 1 < size:
        players.append(HouseBot(rng.choice(LEVELS)))
    regulars = cast.regulars[: max(8, size)] if against_bots else cast.regulars
    return players + rng.sample(regulars, size - len(players))


def _date_back(table: Table, by: timedelta) -> None:
    began = F("started_at") - by - _LENGTH
    Table.objects.filter(pk=table.pk).update(
        created_at=began, started_at=began, finished_at=F("finished_at") - by
    )
    table.seats.update(finished_at=F("finished_at") - by)
    LoggedMove.objects.filter(table=table).update(made_at=F("made_at") - by)
