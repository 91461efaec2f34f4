from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.models import Table


class StudiedGame(models.Model):
    """What one finished game says about one player's habits. It can always be made again from the record."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", db_index=False, verbose_name=_("player")
    )
    table = models.ForeignKey(Table, models.CASCADE, related_name="+", verbose_name=_("table"))
    # The judge that it was studied with. See `coach.habits.house.edition`.
    edition = models.CharField(max_length=20)
    studied_at = models.DateTimeField(_("studied"), default=timezone.now)
    # See `coach.habits.notes`. Null if the player never had a choice, or the game could not be read.
    notes = models.JSONField(null=True)

    class Meta:
        verbose_name = _("studied game")
        verbose_name_plural = _("studied games")
        constraints = (models.UniqueConstraint(fields=["user", "table"], name="game_studied_once"),)

    def __str__(self) -> str:
        return f"#{self.pk}"
