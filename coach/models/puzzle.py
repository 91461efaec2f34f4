from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _


class Puzzle(models.Model):
    """A position with one clearly best move. It holds one seat's view, and so no hidden card."""

    # A digest of the view, so that a position is stocked once.
    digest = models.CharField(max_length=64, unique=True)
    view = models.JSONField()
    # Every legal `move` with its `value`. The first is the answer.
    choices = models.JSONField()
    playouts = models.PositiveIntegerField(_("playouts for each move"))
    shipped = models.BooleanField(_("came with the site"), default=False)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)
    withdrawn = models.BooleanField(_("withdrawn"), default=False)

    class Meta:
        verbose_name = _("puzzle")
        verbose_name_plural = _("puzzles")

    def __str__(self) -> str:
        return f"#{self.pk}"


class PuzzleDay(models.Model):
    """A day in UTC with its puzzle. A puzzle comes round again when the stock is empty."""

    # Without gaps, so a day on which the site was down breaks no streak.
    number = models.PositiveIntegerField(primary_key=True)
    date = models.DateField(unique=True)
    puzzle = models.ForeignKey(Puzzle, models.PROTECT, related_name="days")

    def __str__(self) -> str:
        return self.date.isoformat()

    def get_absolute_url(self) -> str:
        return reverse("coach:puzzle_day", args=[self.number])


class PuzzleAttempt(models.Model):
    """A player's first answer to a day's puzzle."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    day = models.ForeignKey(PuzzleDay, models.PROTECT, related_name="attempts")
    # The day gets another if this one is withdrawn.
    puzzle = models.ForeignKey(Puzzle, models.PROTECT, related_name="attempts")
    move = models.JSONField()
    solved = models.BooleanField()
    # Made on its day or the next, and so part of a streak.
    in_time = models.BooleanField()
    made_at = models.DateTimeField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["user", "day"], name="one_attempt_at_a_puzzle"),)

    def __str__(self) -> str:
        return f"{self.day_id}: {self.user_id}"
