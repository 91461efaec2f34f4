from django.db import models
from django.utils import timezone

from accounts.models.user import User


class Token(models.Model):
    """An API token. Only its digest is kept, and revoking it deletes the row."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    # Enough of the secret's start for its holder to tell tokens apart.
    prefix = models.CharField(max_length=12, editable=False)
    label = models.CharField(max_length=60, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    last_used_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.prefix}…"
