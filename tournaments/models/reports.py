from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.results import Outcome, Placing
from tournaments.models.rounds import Game


class TableReport(models.Model):
    """A room table's result as a player or a slip gave it. It counts only once an organiser confirms it."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="reports", verbose_name=_("game"))
    # Null if it came by the slip's code.
    by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", verbose_name=_("by")
    )
    # `[entry id, place, score, forfeit]` for each player, by entry id.
    seats = models.JSONField(_("seats"))
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        ordering = ("id",)
        verbose_name = _("reported result")
        verbose_name_plural = _("reported results")

    def __str__(self) -> str:
        return str(self.game)

    @property
    def outcome(self) -> Outcome[int]:
        """By entries' ids."""
        return Outcome(tuple(Placing(*seat) for seat in self.seats))
