"""Each habit of `coach.habits.patterns` in words, and each rule for guessing a card."""

from typing import NamedTuple

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _


class Words(NamedTuple):
    name: str | Promise
    advice: str | Promise


HABITS = {
    "plays_lowest": Words(
        _("Playing your lowest card"),
        _("Others reach for their low cards too. When those are likely to clash, try a higher one."),
    ),
    "plays_highest": Words(
        _("Playing your highest card"),
        _("A high card takes the trick only if every lower one clashes. Wait until that is likely."),
    ),
    "plays_middle": Words(
        _("Playing a card from the middle of your hand"),
        _("A middle card is often undercut. Ask first whether a lower one would take the trick."),
    ),
    "grabs_points": Words(
        _("Playing the card that promises most points at once"),
        _("The others can count too, and go for the same card. Think also of the tricks still to come."),
    ),
    "risks_clash": Words(
        _("Playing the card with most copies still unseen"),
        _("Look at the face-up cards first. The fewer copies of your card are left, the less it can clash."),
    ),
    "misses_finish": Words(
        _("Passing over a card that could win the game"),
        _("Near the target, count the points that you still need before you choose."),
    ),
    "keeps_nothing": Words(
        _("Keeping nothing"),
        _("Low cards take most tricks. One that you discard may be dealt to someone else."),
    ),
    "keeps_everything": Words(
        _("Keeping every card"),
        _("Each card that you discard is replaced. Let go of those that are unlikely to take a trick."),
    ),
    "keeps_high": Words(
        _("Keeping high cards"),
        _("High cards seldom take a trick. Discard them, and you may be dealt lower ones."),
    ),
    "discards_low": Words(
        _("Discarding low cards"),
        _("Low cards take most tricks. One that you discard may be dealt to someone else."),
    ),
}

GUESSES = {
    "favourite": _("The best guess at your card: the one that the strong bot plays most."),
    "lowest": _("The best guess at your card: your lowest."),
    "second_lowest": _("The best guess at your card: your second lowest."),
    "highest": _("The best guess at your card: your highest."),
    "richest": _("The best guess at your card: the one that promises most points at once."),
    "surest": _("The best guess at your card: the one most likely to take the trick."),
    "rarest": _("The best guess at your card: the one with fewest copies unseen."),
}
