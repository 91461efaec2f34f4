from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from clubs import limits
from punkbase.ids import short_id


def new_joining_code() -> str:
    return short_id(16)


class Club(models.Model):
    """People who play together. Its row lock orders every change to it, its members and its results."""

    id = models.CharField(primary_key=True, max_length=10, default=short_id, editable=False, db_collation="C")
    name = models.CharField(_("name"), max_length=limits.MOST_NAME_LETTERS)
    description = models.TextField(_("description"), max_length=limits.MOST_DESCRIPTION_LETTERS, blank=True)
    private = models.BooleanField(_("private"), default=True)
    time_zone = models.CharField(_("time zone"), max_length=64, default="UTC")
    # Whoever knows it can join, so only organisers may see it.
    code = models.CharField(max_length=16, default=new_joining_code, unique=True, editable=False)
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)

    class Meta:
        verbose_name = _("club")
        verbose_name_plural = _("clubs")
        indexes = (models.Index(fields=["name", "id"], name="public_clubs", condition=Q(private=False)),)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"/clubs/{self.pk}/"

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def topic(self) -> str:
        """Its name both as a live topic and as the subject of a notification."""
        return f"club:{self.pk}"


class Announcement(models.Model):
    club = models.ForeignKey(Club, models.CASCADE, related_name="announcements", verbose_name=_("club"))
    author = models.ForeignKey(
        "Member", models.SET_NULL, null=True, related_name="+", verbose_name=_("author")
    )
    text = models.TextField(_("text"), max_length=limits.MOST_ANNOUNCEMENT_LETTERS)
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)

    class Meta:
        verbose_name = _("announcement")
        verbose_name_plural = _("announcements")

    def __str__(self) -> str:
        return self.text[:60]


class ClubReport(models.Model):
    """A complaint about a club. It names no account, since an outsider may not learn who runs the club."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="reports", verbose_name=_("club"))
    reporter = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, related_name="club_reports", verbose_name=_("reported by")
    )
    details = models.TextField(_("details"), max_length=limits.MOST_REPORT_LETTERS)
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    settled_at = models.DateTimeField(_("settled"), null=True, blank=True)
    verdict = models.TextField(_("verdict"), blank=True)

    class Meta:
        verbose_name = _("report on a club")
        verbose_name_plural = _("reports on clubs")

    def __str__(self) -> str:
        return _("Report %(number)s") % {"number": self.pk}
