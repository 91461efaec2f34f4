from collections.abc import Iterator
from datetime import datetime, time, timedelta

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from tournaments import limits
from tournaments.models.settings import validate_line


class Season(models.Model):
    """A span of a club's days. Its table is never stored, so it follows every correction."""

    club = models.ForeignKey("clubs.Club", models.CASCADE, related_name="seasons", verbose_name=_("club"))
    name = models.CharField(_("name"), max_length=limits.MOST_NAME_LETTERS, validators=[validate_line])
    first_day = models.DateField(_("first day"))
    last_day = models.DateField(_("last day"))
    best = models.PositiveSmallIntegerField(
        _("tournaments that count"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(limits.MOST_BEST_EVENTS)],
        help_text=_("Each member's best ones are added up. Leave it empty to count them all."),
    )

    class Meta:
        verbose_name = _("season")
        verbose_name_plural = _("seasons")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"/clubs/{self.club_id}/seasons/{self.pk}/"

    @property
    def begins_at(self) -> datetime:
        return datetime.combine(self.first_day, time(), self.club.zone)

    @property
    def ends_at(self) -> datetime:
        """The first moment that is no longer in it."""
        return datetime.combine(self.last_day + timedelta(days=1), time(), self.club.zone)

    def clean(self) -> None:
        if faults := dict(self._faults()):
            raise ValidationError(faults)

    def _faults(self) -> Iterator[tuple[str, str]]:
        years = {"first": limits.FIRST_SEASON_YEAR, "last": limits.LAST_YEAR}
        for name, day in ("first_day", self.first_day), ("last_day", self.last_day):
            if day and not years["first"] <= day.year <= years["last"]:
                yield name, gettext("Give a day from %(first)d to %(last)d.") % years
        if self.first_day and self.last_day and self.last_day < self.first_day:
            yield "last_day", gettext("The last day can't be before the first.")
