from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Mail(models.Model):
    """A message that is owed, or was. Its words and links are made at each attempt, and never stored."""

    class Status(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        SENT = "sent", _("Sent")
        NEEDLESS = "needless", _("No longer needed")
        FAILED = "failed", _("Not delivered")

    kind = models.CharField(_("kind"), max_length=60)
    # Not a foreign key: accounts are a layer above.
    user_id = models.BigIntegerField(db_index=True)
    address = models.EmailField(_("email address"))
    language = models.CharField(_("language"), max_length=12)
    data = models.JSONField(default=dict)
    # Someone is waiting for it, so it goes ahead of a crowd's notices.
    awaited = models.BooleanField(default=False)

    status = models.CharField(_("status"), max_length=8, choices=Status, default=Status.WAITING)
    created_at = models.DateTimeField(_("created"), default=timezone.now, db_index=True)
    due_at = models.DateTimeField(_("next attempt"), default=timezone.now, null=True, blank=True)
    attempts = models.PositiveSmallIntegerField(_("attempts"), default=0)
    error = models.CharField(_("last error"), max_length=300, blank=True)

    class Meta:
        verbose_name = _("outgoing mail")
        verbose_name_plural = _("outgoing mail")
        indexes = (
            models.Index(fields=["-awaited", "due_at"], name="mail_to_send", condition=Q(status="waiting")),
            models.Index(fields=["-id"], name="failed_mail", condition=Q(status="failed")),
        )

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"
