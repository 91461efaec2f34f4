from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Notification(models.Model):
    """Something that one player should know. It holds facts, and its kind words them when it is read."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        related_name="notifications",
        db_index=False,
        verbose_name=_("user"),
    )
    kind = models.CharField(_("kind"), max_length=40)
    # What it is about, such as "table:ID".
    subject = models.CharField(_("subject"), max_length=80, blank=True)
    # Tells apart the occasions for one kind and subject, such as turns.
    key = models.CharField(max_length=80, blank=True)
    data = models.JSONField(default=dict)
    # Role to user id. Names are looked up on reading, so a closed account's name is nowhere left behind.
    people = models.JSONField(default=dict)

    created_at = models.DateTimeField(_("created"), default=timezone.now, db_index=True)
    read_at = models.DateTimeField(_("read"), null=True, blank=True)
    # A withdrawn row is kept, so that a repeated task can't bring it back.
    withdrawn = models.BooleanField(_("withdrawn"), default=False)
    # When it is to be sent to a reader who hasn't seen it on the site. Empty once that is dealt with.
    deliver_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name = _("notification")
        verbose_name_plural = _("notifications")
        constraints = (
            models.UniqueConstraint(fields=["subject", "kind", "user", "key"], name="one_notification"),
        )
        indexes = (
            models.Index(fields=["user", "-id"], name="inbox"),
            models.Index(
                fields=["user", "-id"], name="unread_inbox", condition=Q(read_at=None, withdrawn=False)
            ),
            models.Index(
                fields=["deliver_at"], name="notifications_to_deliver", condition=Q(deliver_at__isnull=False)
            ),
        )

    def __str__(self) -> str:
        return f"{self.kind} {self.subject}".strip()
