"""Sends a tournament's notifications. `tournaments.notification_kinds` words them."""

from typing import Any

from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from notifications.services.sending import notify, withdraw
from punkbase import broadcast
from tournaments.models import Entry, Tournament
from tournaments.services import _field


def tell(
    tournament: Tournament,
    what: str,
    entries: QuerySet[Entry] | None = None,
    *,
    key: str | int | None = None,
    but: int | None = None,
    **data: Any,
) -> None:
    """Tells the people among `entries`, or all who are still in, except the user `but`.

    It replaces what they were last told of this kind. With a `key`, nobody is told twice.
    """
    people = (_field.still_in(tournament) if entries is None else entries).filter(kind=Entry.Kind.PERSON)
    by_user = _by_account(people)
    by_user.pop(but, None)
    told = notify(by_user, f"tournament_{what}", subject=tournament.topic, key=key, data=data, replace=True)
    # Those who are on a table's page see it there.
    if entries is None:
        broadcast.nudge(tournament.news_topic)
    else:
        for user_id in told:
            broadcast.nudge(by_user[user_id].topic)


def take_back(tournament: Tournament, what: str, entries: QuerySet[Entry]) -> None:
    withdraw(tournament.topic, f"tournament_{what}", readers=list(_by_account(entries)))


def _by_account(entries: QuerySet[Entry]) -> dict[int | None, Entry]:
    """In a room an entry's account is its member's, and there may be none."""
    reachable = entries.annotate(account=Coalesce("user", "member__user")).exclude(account=None)
    return {entry.account: entry for entry in reachable.only("tournament")}


def call_to_check_in(tournament: Tournament) -> None:
    late = _field.active(tournament).filter(checked_in=False)
    tell(tournament, "check_in", late, key=int(tournament.starts_at.timestamp()))


def tell_moved(tournament: Tournament, round_: int) -> None:
    at = tournament.time_of_round(round_)
    tell(tournament, "moved", round=round_, at=at and at.isoformat())
