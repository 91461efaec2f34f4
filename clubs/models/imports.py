from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from clubs.models.clubs import Club
from clubs.models.members import Member
from clubs.models.results import Result


class Import(models.Model):
    """A score sheet on its way into a club. It changes only under the club's lock."""

    class Status(models.TextChoices):
        QUESTION = "question", pgettext_lazy("import", "Needs an answer")
        READY = "ready", pgettext_lazy("import", "Preview")
        APPLYING = "applying", pgettext_lazy("import", "Importing")
        APPLIED = "applied", pgettext_lazy("import", "Imported")
        UNDOING = "undoing", pgettext_lazy("import", "Undoing")
        UNDONE = "undone", pgettext_lazy("import", "Undone")

    club = models.ForeignKey(Club, models.CASCADE, related_name="imports", verbose_name=_("club"))
    author = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+", verbose_name=_("author"))
    status = models.CharField(_("status"), max_length=8, choices=Status)
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)

    # The file while there is a question about it, then its games, and nothing once they are stored.
    sheet = models.BinaryField(default=b"")
    # The answers so far, by the name of the reader's option.
    options = models.JSONField(default=dict, editable=False)
    # The open question: its option, its choices and its message.
    question = models.JSONField(default=dict, editable=False)
    # What the reader found unclear. Messages are kept as [code, values, row], to be shown in any language.
    warnings = models.JSONField(default=list, editable=False)
    # The organiser's choices: for a name in the sheet, the name of whom it means.
    meanings = models.JSONField(default=dict, editable=False)
    add_unsure = models.BooleanField(default=False, editable=False)

    # What applying it will do, or did.
    games = models.PositiveIntegerField(_("new games"), default=0)
    repeats = models.PositiveIntegerField(_("games already in the club"), default=0)
    # Games like one in the club, with neither dates nor points to settle it.
    unsure = models.PositiveIntegerField(default=0, editable=False)
    new_members = models.JSONField(default=list, editable=False)
    # Each has a `name`, the names that it is `like`, and the one that it `means`, which may be itself.
    look_alikes = models.JSONField(default=list, editable=False)
    # The first few new games, to check the reading by.
    sample = models.JSONField(default=list, editable=False)
    # Why the last attempt to apply it was refused, in `language`.
    problem = models.TextField(blank=True, editable=False)
    language = models.CharField(max_length=16, blank=True, editable=False)

    # What an undo takes back besides the games: members' ids, and the `other_keys` that members gained.
    added_members = models.JSONField(default=list, editable=False)
    added_keys = models.JSONField(default=list, editable=False)

    class Meta:
        verbose_name = _("imported sheet")
        verbose_name_plural = _("imported sheets")

    def __str__(self) -> str:
        return f"#{self.pk}"

    def get_absolute_url(self) -> str:
        return f"/clubs/{self.club_id}/imports/{self.pk}/"

    @property
    def is_busy(self) -> bool:
        return self.status in (self.Status.APPLYING, self.Status.UNDOING)

    @property
    def key_prefix(self) -> str:
        """What the `source_key` of each of its games starts with."""
        return f"{self.pk}:"

    @property
    def results(self) -> models.QuerySet[Result]:
        imported = Result.objects.filter(club=self.club_id, source=Result.Source.IMPORT)
        return imported.exclude(source_key="").filter(source_key__startswith=self.key_prefix)
