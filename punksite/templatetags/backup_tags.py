from datetime import timedelta
from typing import Any

from django import template
from django.utils import timezone

from punkbase.host import site
from punkbase.host.models import Backup
from punksite import backups

register = template.Library()

_OVERDUE = timedelta(hours=26)


@register.simple_tag
def backup_status() -> dict[str, Any]:
    last, success, kept = Backup.objects.first(), backups.last_success(), site.stored().backups_kept
    return {
        "success": success,
        "failure": last if last and last.error else None,
        "kept": kept,
        # A worker that is down, or is killed each time, records no failure.
        "overdue": kept and success and timezone.now() - success.at > _OVERDUE,
        "running": backups.is_ordered(),
    }
