from django.db import models
from django.utils.translation import gettext_lazy as _

from clubs.models.clubs import Club
from clubs.models.members import Member


class Standing(models.Model):
    """A member's place on their club's ladder. All of it follows from the confirmed results."""

    member = models.OneToOneField(
        Member, models.CASCADE, primary_key=True, related_name="standing", verbose_name=_("member")
    )
    club = models.ForeignKey(Club, models.CASCADE, related_name="standings", verbose_name=_("club"))
    rating = models.FloatField(_("rating"))
    deviation = models.FloatField(_("deviation"))
    games = models.PositiveIntegerField(_("games"))
    # The latest games, oldest first, each as [result id, Unix time, rating after it].
    steps = models.JSONField(editable=False)
    # The rating before the first of those.
    start = models.FloatField(editable=False)
    # Of `steps`, so that a fresh calculation can tell which rows to write without reading them.
    checksum = models.BigIntegerField(editable=False)

    class Meta:
        verbose_name = _("club rating")
        verbose_name_plural = _("club ratings")

    def __str__(self) -> str:
        return str(self.member)
