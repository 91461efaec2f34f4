"""Why one move is better than another, in the reader's language."""

from django.utils.translation import gettext as _

from coach.services.card_words import direct_object, listed
from games.engine import Move, View


def why(view: View, move: Move | None, better: Move) -> str:
    """One or two sentences, from what the seat can see. Without a `move`, they say why `better` is good."""
    if isinstance(better, int):
        return _("Best is to play %(card)s.") % {"card": direct_object(better)}
    if better:
        return _("Best is to keep %(cards)s.") % {"cards": listed(better)}
    return _("Best is to keep nothing.")
