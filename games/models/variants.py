from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from games.engine import Rules, RulesError
from games.engine.rules import MAX_HANDS, MAX_TOP_RANK, MIN_PLAYERS, MIN_TOP_RANK


class Variant(models.Model):
    slug = models.SlugField(_("slug"), max_length=40, unique=True)
    name = models.CharField(_("name"), max_length=60)
    description = models.TextField(_("description"), max_length=500, blank=True)
    name_sr = models.CharField(_("name in Serbian"), max_length=60, blank=True)
    description_sr = models.TextField(_("description in Serbian"), max_length=500, blank=True)
    rated = models.BooleanField(_("rated"), default=True, help_text=_("Whether its games can be rated."))
    archived = models.BooleanField(
        _("archived"), default=False, help_text=_("No new tables or tournaments. Its games stay.")
    )
    # Never yet offered. A draft is archived too, which is what keeps it from players.
    draft = models.BooleanField(_("draft"), default=False, db_default=False, editable=False)

    class Meta:
        ordering = ("id",)
        verbose_name = _("variant")
        verbose_name_plural = _("variants")

    def __str__(self) -> str:
        return self.local_name

    @property
    def local_name(self) -> str:
        return self.name_in(get_language())

    @property
    def local_description(self) -> str:
        return in_language(get_language(), self.description, self.description_sr)

    def name_in(self, language: str | None) -> str:
        return in_language(language, self.name, self.name_sr)

    def rules_by_players(self) -> dict[int, Rules]:
        return {row.players: row.to_rules() for row in self.rules.all()}


def in_language(language: str | None, text: str, serbian: str) -> str:
    """Of an admin's text and its optional Serbian form, the one for this reader."""
    return serbian if serbian and (language or "").startswith("sr") else text


class VariantRules(models.Model):
    """A variant's values for one player count."""

    variant = models.ForeignKey(Variant, models.CASCADE, related_name="rules")
    players = models.PositiveSmallIntegerField(
        _("players"), validators=[MinValueValidator(MIN_PLAYERS), MaxValueValidator(MAX_HANDS)]
    )
    dummy = models.BooleanField(_("dummy"), default=False)
    top_rank = models.PositiveSmallIntegerField(
        _("top rank"),
        default=7,
        validators=[MinValueValidator(MIN_TOP_RANK), MaxValueValidator(MAX_TOP_RANK)],
    )
    target = models.PositiveSmallIntegerField(
        _("target"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1)],
        help_text=_("Empty plays every round."),
    )
    max_keep = models.PositiveSmallIntegerField(
        _("most cards kept"),
        null=True,
        blank=True,
        help_text=_("Empty is no limit. With 0 there is no keep turn."),
    )
    open_discards = models.BooleanField(_("open discards"), default=True)

    class Meta:
        ordering = ("players",)
        verbose_name = _("player count")
        verbose_name_plural = _("player counts")
        constraints = (
            # Deferred, since rows are saved one by one, and one may take the count that the next gives up.
            models.UniqueConstraint(
                fields=["variant", "players"],
                name="one_row_a_player_count",
                deferrable=models.Deferrable.DEFERRED,
            ),
        )

    def __str__(self) -> str:
        return f"{self.variant}: {self.players}"

    def to_rules(self) -> Rules:
        return Rules(self.players, self.dummy, self.top_rank, self.target, self.max_keep, self.open_discards)

    def clean(self) -> None:
        try:
            self.to_rules()
        except RulesError as error:
            # Each other fault is in one field alone, whose validators have named it.
            if error.key == "dummy":
                message = _("A table has at most ten hands, so ten players can't have a dummy.")
                raise ValidationError({"dummy": message}) from None


class VariantTrial(models.Model):
    """What came of bots playing a variant, for the admin who asked."""

    variant = models.OneToOneField(Variant, models.CASCADE, primary_key=True, related_name="trial")
    asked_at = models.DateTimeField()
    finished_at = models.DateTimeField(null=True)
    report = models.JSONField(default=list)

    def __str__(self) -> str:
        return str(self.variant)
