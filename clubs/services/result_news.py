"""Who is told about a result. `clubs.result_kinds` has the words."""

from collections.abc import Iterable

from accounts.models import User
from clubs.models import Member, Result
from clubs.services import access
from notifications.services.sending import notify, withdraw


def accounts_of(member_ids: Iterable[int | None]) -> list[int]:
    """The accounts of those who are still members, and can sign in."""
    members = Member.objects.present().filter(pk__in=[pk for pk in member_ids if pk], user__is_active=True)
    return list(members.values_list("user", flat=True))


def ask_players(result: Result) -> bool:
    """Asks the other players to confirm it. Gives whether any could be asked."""
    others = accounts_of(set(result.outcome.places) - {result.author_id})
    return bool(notify(others, "result_to_confirm", subject=_subject(result), key=""))


def ask_organisers(result: Result) -> None:
    notify(access.organisers(result.club), "result_to_confirm", subject=_subject(result), key="")


def revised(result: Result, kind: str | None, by: Member | None, also: Iterable[User | int] = ()) -> None:
    """Takes back what was said of earlier versions. With a `kind`, tells its players and its author."""
    withdraw(_subject(result))
    if kind:
        readers = {reader if isinstance(reader, int) else reader.pk for reader in also}
        readers.update(accounts_of([*result.outcome.places, result.author_id]))
        notify(readers - {by.user_id if by else None}, kind, subject=_subject(result), key=result.version)


def _subject(result: Result) -> str:
    return f"club_result:{result.pk}"
