"""Queueing mail, and working through the queue."""

import logging
import threading
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from punkbase import batches
from punkbase.errors import Conflict
from punkbase.host import site
from punkbase.mail import smtp
from punkbase.mail.smtp import Letter
from punkbase.models import Mail
from punkbase.tasks import enqueue, task

log = logging.getLogger(__name__)

# The pause after each failed attempt. Together they last a little over a day.
RETRY_SECONDS = (20, 60, 300, 900, 1800, 3600, 7200, 14400, 28800, 36000)
KEPT_FOR = timedelta(days=14)
# Longer than any attempt. If the worker dies in one, the mail is tried again after this.
_CLAIM = timedelta(minutes=5)
_RUN_SECONDS = 20

# Runs at each attempt, in the mail's language. It gives None if the mail is no longer called for.
Composer = Callable[[Mail], Letter | None]

_composers: dict[str, Composer] = {}
# A slow mail server may hold one of a worker's threads, and no more.
_sending = threading.Lock()


def register(kind: str, compose: Composer) -> None:
    _composers[kind] = compose


def queue(
    kind: str, user_id: int, address: str, language: str, *, awaited: bool = False, **data: Any
) -> None:
    """Owes a mail, if the current transaction commits. `data` is stored as it is, so it holds no secret."""
    if kind not in _composers:
        raise LookupError(f"No kind of mail is named {kind}.")
    Mail.objects.create(
        kind=kind, user_id=user_id, address=address, language=language, awaited=awaited, data=data
    )
    if awaited:
        enqueue("punkbase.send_mail")


def link(path: str) -> str:
    # Never from a request's Host header, which its sender chooses.
    return f"{settings.PUNK_URL}{path}"


@task("punkbase.send_mail", every=10)
def send_due() -> None:
    if not settings.PUNK_MAIL or not _sending.acquire(blocking=False):
        return
    try:
        stop_at = time.monotonic() + _RUN_SECONDS
        while time.monotonic() < stop_at and (mail := _next_due()):
            # Of two workers that read the same row, only one can move its time.
            row = Mail.objects.filter(pk=mail.pk, due_at=mail.due_at)
            mail.attempts += 1
            if row.update(due_at=timezone.now() + _CLAIM, attempts=mail.attempts):
                _attempt(mail)
    finally:
        _sending.release()


def _next_due() -> Mail | None:
    due = Mail.objects.filter(status=Mail.Status.WAITING, due_at__lte=timezone.now())
    return due.order_by("-awaited", "due_at").first()


def _attempt(mail: Mail) -> None:
    try:
        with translation.override(mail.language):
            letter = _composers[mail.kind](mail)
        if letter:
            smtp.send(mail.address, _signed(letter))
    except smtp.NotSent as refusal:
        _note_failure(mail, str(refusal), final=refusal.final)
    except Exception as error:
        log.exception("Mail %s could not be written", mail.pk)
        _note_failure(mail, type(error).__name__, final=False)
    else:
        status = Mail.Status.SENT if letter else Mail.Status.NEEDLESS
        Mail.objects.filter(pk=mail.pk).update(status=status, due_at=None)


def _signed(letter: Letter) -> Letter:
    """With the name and the contact that the host has given the site, if any."""
    host = site.current()
    if not (host.has_own_name or host.contact):
        return letter
    subject = f"[{host.name}] {letter.subject}" if host.has_own_name else letter.subject
    return Letter(subject, f"{letter.body}\n\n-- \n{host.name}\n{host.contact}".rstrip())


def _note_failure(mail: Mail, error: str, *, final: bool) -> None:
    row = Mail.objects.filter(pk=mail.pk)
    if final or mail.attempts > len(RETRY_SECONDS):
        log.error("Mail %s was not delivered. The admin site has the server's answer.", mail.pk)
        row.update(status=Mail.Status.FAILED, due_at=None, error=error)
    else:
        log.warning("Mail %s will be tried again. The admin site has the server's answer.", mail.pk)
        row.update(due_at=timezone.now() + timedelta(seconds=RETRY_SECONDS[mail.attempts - 1]), error=error)


def try_again(mail: Mail) -> None:
    row = Mail.objects.filter(pk=mail.pk, status__in=[Mail.Status.WAITING, Mail.Status.FAILED])
    if not row.update(status=Mail.Status.WAITING, due_at=timezone.now(), attempts=0):
        raise Conflict(_("This mail was sent, or is no longer needed."))
    enqueue("punkbase.send_mail")


def forget(user_id: int) -> None:
    Mail.objects.filter(user_id=user_id).delete()


@task("punkbase.clear_old_mail", every=3600)
def clear_old() -> None:
    batches.delete(Mail.objects.filter(created_at__lt=timezone.now() - KEPT_FOR))
