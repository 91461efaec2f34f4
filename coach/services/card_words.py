"""Cards by name, in the forms that a sentence needs: other languages decline them."""

from collections.abc import Sequence

from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

_MASCULINE = (1, 11, 13)  # Ace, jack and king, in Serbian.


def subject(card: int) -> str:
    return (
        pgettext("subject", "the ace"),
        pgettext("subject", "the 2"),
        pgettext("subject", "the 3"),
        pgettext("subject", "the 4"),
        pgettext("subject", "the 5"),
        pgettext("subject", "the 6"),
        pgettext("subject", "the 7"),
        pgettext("subject", "the 8"),
        pgettext("subject", "the 9"),
        pgettext("subject", "the 10"),
        pgettext("subject", "the jack"),
        pgettext("subject", "the queen"),
        pgettext("subject", "the king"),
    )[card - 1]


def direct_object(card: int) -> str:
    return (
        pgettext("object", "the ace"),
        pgettext("object", "the 2"),
        pgettext("object", "the 3"),
        pgettext("object", "the 4"),
        pgettext("object", "the 5"),
        pgettext("object", "the 6"),
        pgettext("object", "the 7"),
        pgettext("object", "the 8"),
        pgettext("object", "the 9"),
        pgettext("object", "the 10"),
        pgettext("object", "the jack"),
        pgettext("object", "the queen"),
        pgettext("object", "the king"),
    )[card - 1]


def counted(card: int, count: int) -> str:
    """Such as "two aces", as the object of a verb."""
    name = (
        ngettext("%(number)s ace", "%(number)s aces", count),
        ngettext("%(number)s 2", "%(number)s 2s", count),
        ngettext("%(number)s 3", "%(number)s 3s", count),
        ngettext("%(number)s 4", "%(number)s 4s", count),
        ngettext("%(number)s 5", "%(number)s 5s", count),
        ngettext("%(number)s 6", "%(number)s 6s", count),
        ngettext("%(number)s 7", "%(number)s 7s", count),
        ngettext("%(number)s 8", "%(number)s 8s", count),
        ngettext("%(number)s 9", "%(number)s 9s", count),
        ngettext("%(number)s 10", "%(number)s 10s", count),
        ngettext("%(number)s jack", "%(number)s jacks", count),
        ngettext("%(number)s queen", "%(number)s queens", count),
        ngettext("%(number)s king", "%(number)s kings", count),
    )[card - 1]
    return name % {"number": _number(count, card)}


def listed(cards: Sequence[int]) -> str:
    """Such as "the ace and two 4s", as the object of a verb."""
    *first, last = (
        direct_object(card) if cards.count(card) == 1 else counted(card, cards.count(card))
        for card in sorted(set(cards))
    )
    return _("%(first)s and %(last)s") % {"first": ", ".join(first), "last": last} if first else last


def _number(count: int, card: int) -> str:
    if card in _MASCULINE:
        few = pgettext("aces, jacks or kings", "one"), pgettext("aces, jacks or kings", "two")
    else:
        few = pgettext("cards", "one"), pgettext("cards", "two")
    return (
        *few,
        pgettext("cards", "three"),
        pgettext("cards", "four"),
        pgettext("cards", "five"),
        pgettext("cards", "six"),
        pgettext("cards", "seven"),
        pgettext("cards", "eight"),
        pgettext("cards", "nine"),
        pgettext("cards", "ten"),
    )[count - 1]
