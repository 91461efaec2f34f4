from django.db import models
from django.utils import timezone

from games.models import Table


class QuickTable(models.Model):
    """A table at which quick match has seated someone. The row goes when the table stops waiting."""

    table = models.OneToOneField(Table, models.CASCADE, primary_key=True, related_name="+")
    # Nobody at it has asked for a size, so its number of seats may still change.
    any_size = models.BooleanField(default=False)
    # How many players it had when that last changed, and when that was.
    people = models.PositiveSmallIntegerField(default=0)
    changed_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.table_id
