"""The daily backup: when it is due, making it, keeping the newest, and telling staff when it fails."""

import logging
import os
import shutil
import time
from datetime import datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from accounts.models import User
from notifications.services.sending import notify, withdraw
from punkbase import jobs, sql
from punkbase.host import site
from punkbase.host.models import Backup
from punksite.launcher.backups import Database, dated_name
from punksite.launcher.errors import LaunchError
from punksite.launcher.folder import default_path

log = logging.getLogger(__name__)

_PREFIX = "daily"
_RETRY_AFTER = timedelta(hours=1)
_HISTORY = timedelta(days=400)
# The database may share the disk, and must not be left without room.
_SPARE_BYTES = 200 * 2**20


def folder() -> Path:
    return Path(os.environ.get("PUNK_BACKUPS") or default_path() / "backups").expanduser()


def last_success() -> Backup | None:
    return Backup.objects.filter(error="").first()


def missed_since() -> datetime | None:
    """The latest daily hour, unless it has had its backup or the site had no players yet."""
    chosen, now = site.stored(), timezone.now()
    hour = now.replace(hour=chosen.backup_hour, minute=0, second=0, microsecond=0)
    hour -= timedelta(days=hour > now)
    if not chosen.backups_kept or Backup.objects.filter(error="", at__gte=hour).exists():
        return None
    return hour if User.objects.filter(date_joined__lt=hour).exists() else None


def order_if_due() -> None:
    if jobs.ordered_at("site.back_up") or not missed_since():
        return
    if not Backup.objects.exclude(error="").filter(at__gt=timezone.now() - _RETRY_AFTER).exists():
        order()


def order() -> None:
    jobs.order("site.back_up", owner="backups")


def back_up() -> None:
    try:
        path = _save()
        size = path.stat().st_size
        _delete_old(path)
    except (LaunchError, OSError) as error:
        log.error("The backup failed: %s", error)
        with transaction.atomic():
            failure = Backup.objects.create(error=str(error)[:2000] or type(error).__name__)
            staff = User.objects.filter(is_staff=True, is_active=True)
            notify(staff, "backup_failed", subject="site:backups", key=str(failure.at.date()), replace=True)
        return
    with transaction.atomic():
        Backup.objects.create(file=str(path), size=size)
        Backup.objects.filter(at__lt=timezone.now() - _HISTORY).delete()
        withdraw("site:backups")


def _save() -> Path:
    folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    _delete_drafts()
    database_bytes = sql.run("SELECT pg_database_size(current_database())", [])[0][0]
    last = last_success()
    needed = _SPARE_BYTES + (2 * last.size if last and last.size else database_bytes // 2)
    if (free := shutil.disk_usage(folder()).free) < needed:
        raise LaunchError(f"{folder()} has {free >> 20} MB free, and a backup needs {needed >> 20} MB.")
    path = folder() / dated_name(_PREFIX)
    Database(settings.DATABASE_URL).save(path)
    return path


def _delete_old(newest: Path) -> None:
    """Only files that the site named itself, and never the one just made, whatever the clock says."""
    older = sorted(set(folder().glob(f"{_PREFIX}-????????-??????.dump")) - {newest}, reverse=True)
    if kept := site.stored().backups_kept:
        for path in older[kept - 1 :]:
            path.unlink(missing_ok=True)


def _delete_drafts() -> None:
    """Those that a killed worker left."""
    for draft in folder().glob(".punk-backup-*"):
        if draft.stat().st_mtime < time.time() - 12 * 3600:
            shutil.rmtree(draft, ignore_errors=True)
