"""Which kinds a player wants by push, and which by mail."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.services.locks import lock_user
from accounts.services.preferences import set_preferences
from notifications.kinds import KINDS, Kind
from notifications.models import Choice
from punkbase.errors import Invalid

# Mail for this kind is the account's `remind_by_email`, which is also the default of some others.
_REMINDER = "your_move"


def offered() -> list[Kind]:
    """The kinds that can leave the site: those about tables first."""
    found = [kind for kind in KINDS.values() if kind.push_for]
    return sorted(found, key=lambda kind: (kind.name.startswith("tournament_"), kind.name != _REMINDER))


def wants_push(user: User, kind: str) -> bool:
    return not Choice.objects.filter(user=user, kind=kind, push=False).exists()


def wants_mail(user: User, kind: Kind) -> bool:
    return _mail(user, kind, Choice.objects.filter(user=user, kind=kind.name).first())


def _mail(user: User, kind: Kind, choice: Choice | None) -> bool:
    if choice and choice.mail is not None:
        return choice.mail
    return bool(kind.wants_mail and kind.wants_mail(user))


def of(user: User) -> list[dict[str, Any]]:
    chosen = {choice.kind: choice for choice in Choice.objects.filter(user=user)}
    return [
        {
            "kind": kind.name,
            "label": str(kind.label),
            "push": kind.name not in chosen or chosen[kind.name].push,
            "mail": _mail(user, kind, chosen.get(kind.name)),
        }
        for kind in offered()
    ]


@transaction.atomic
def choose(user: User, wishes: Mapping[str, Mapping[str, bool]]) -> None:
    """`wishes` has `push`, `mail` or both for each kind that is to change."""
    if wishes.keys() - {kind.name for kind in offered()}:
        raise Invalid(_("That kind of notification can't be sent by push or mail."), code="unknown_kind")
    lock_user(user)
    if "mail" in wishes.get(_REMINDER, {}):
        set_preferences(user, remind_by_email=wishes[_REMINDER]["mail"])
    for name, wish in wishes.items():
        changes: dict[str, bool | None] = dict(wish)
        # A wish that is also the default goes on following it.
        if wish.get("mail") == _mail(user, KINDS[name], None):
            changes["mail"] = None
        if changes:
            Choice.objects.update_or_create(user=user, kind=name, defaults=changes)


def forget(user: User, **_signal: Any) -> None:
    Choice.objects.filter(user=user).delete()
