"""An import until it is applied: the upload, the reader's questions, and the organiser's choices."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User
from clubs.models import Club, Import, Member
from clubs.services import access, names
from clubs.services.imports import reading
from clubs.services.imports.plan import Plan
from clubs.services.locks import lock_club
from punkbase import batches
from punkbase.errors import Conflict, Invalid, NotFound
from punkbase.throttle import Limit
from ratings.sheets import OPTIONS, Question

Status = Import.Status
DRAFTS = (Status.QUESTION, Status.READY)
_READINGS = Limit("club-imports", 60, 3600)
_MOST_DRAFTS = 10
_DRAFT_LIFE = timedelta(days=1)


def of_club(club: Club) -> QuerySet[Import]:
    return club.imports.defer("sheet").order_by("-pk")


def find(club: Club, import_id: int) -> Import:
    if (upload := of_club(club).filter(pk=import_id).first()) is None:
        raise NotFound(_("There is no such import. A preview is kept for a day."))
    return upload


def start(
    club: Club, user: User, data: bytes, options: Mapping[str, str], *, may_ask: bool = False
) -> Import:
    """Reads a sheet. One that is ambiguous is refused, or with `may_ask` kept until `answer` settles it."""
    upload = Import(club=club, author=access.require_organiser(club, user))
    _read(upload, user, data, options, may_ask=may_ask)
    with transaction.atomic():
        upload.author = access.require_organiser(lock_club(club), user)
        upload.save()
        drafts = of_club(club).filter(status__in=DRAFTS)
        club.imports.filter(pk__in=drafts.values("pk")[_MOST_DRAFTS:]).delete()
    return upload


def answer(club: Club, user: User, import_id: int, options: Mapping[str, str]) -> Import:
    access.require_organiser(club, user)
    upload = find(club, import_id)
    if upload.status == Status.QUESTION:
        _read(upload, user, bytes(upload.sheet), {**upload.options, **options}, may_ask=True)
        save_if_still(Status.QUESTION, upload, user)
    return upload


def choose(
    club: Club, user: User, import_id: int, meanings: Mapping[str, str], *, add_unsure: bool
) -> Import:
    """Works the preview out again, with whom the look-alike names mean and what to do with unsure repeats."""
    access.require_organiser(club, user)
    upload = find(club, import_id)
    require_ready(upload)
    upload.meanings, upload.add_unsure, upload.problem = dict(meanings), add_unsure, ""
    Plan(upload, reading.Contents.unpack(upload.sheet))
    save_if_still(Status.READY, upload, user)
    return upload


def require_ready(upload: Import) -> None:
    if upload.status == Status.QUESTION:
        raise Conflict(_("Answer the question about this sheet first."), code="ambiguous_sheet")
    if upload.status in (Status.UNDOING, Status.UNDONE):
        raise Conflict(_("This import was undone. Upload the sheet again."), code="undone")
    if upload.status != Status.READY:
        raise Conflict(_("This sheet is already imported."), code="applied")


@transaction.atomic
def save_if_still(status: str, upload: Import, user: User) -> None:
    """The slow part runs without the club's lock, so another request may have moved the import on."""
    access.require_organiser(lock_club(upload.club), user)
    if find(upload.club, upload.pk).status == status:
        upload.save()
    else:
        upload.refresh_from_db()


def _read(upload: Import, user: User, data: bytes, options: Mapping[str, str], *, may_ask: bool) -> None:
    _READINGS.hit(user.pk)
    upload.options = {name: options[name] for name in OPTIONS if options.get(name)}
    try:
        contents, upload.warnings = reading.read(upload.club, data, upload.options)
    except Question as question:
        if not may_ask:
            choices = ", ".join(f"{question.option}={choice}" for choice in question.choices)
            advice = _("Add one of these to the query: %(choices)s.") % {"choices": choices}
            raise Invalid(f"{question.message.render(_)} {advice}", code="ambiguous_sheet") from None
        upload.status, upload.sheet = Status.QUESTION, data
        upload.question = {
            "option": question.option,
            "choices": question.choices,
            "message": question.message,
        }
    else:
        upload.status, upload.sheet, upload.question = Status.READY, contents.pack(), {}
        Plan(upload, contents)


def warnings(upload: Import) -> list[str]:
    """All that is unclear, as sentences."""
    sentences = [reading.sentence_of(each) for each in upload.warnings]
    for each in upload.look_alikes:
        if each["means"] == each["name"]:
            text = _("%(name)s looks like %(other)s, but is taken for a new member.")
            sentences.append(text % {"name": each["name"], "other": ", ".join(each["like"])})
        else:
            text = _("%(name)s is taken to be %(other)s.")
            sentences.append(text % {"name": each["name"], "other": each["means"]})
    if upload.unsure and not upload.add_unsure:
        sentences.append(unsure_warning(upload))
    return sentences


def unsure_warning(upload: Import) -> str:
    return ngettext(
        "%(count)d game has the players and places of one in the club, with no date or points to tell them "
        "apart. It is left out unless you add it.",
        "%(count)d games have the players and places of games in the club, with no dates or points to tell "
        "them apart. They are left out unless you add them.",
        upload.unsure,
    ) % {"count": upload.unsure}


def sweep() -> None:
    batches.delete(Import.objects.filter(status__in=DRAFTS, created_at__lt=timezone.now() - _DRAFT_LIFE))


def forget_names(member: Member, **_signal: Any) -> None:
    """Once a member is anonymous, no sheet may still say who they were."""
    if not member.anonymous:
        return
    imports = member.club.imports
    imports.filter(status__in=[*DRAFTS, Status.APPLYING]).delete()
    imports.update(warnings=[], meanings={}, options={}, new_members=[], look_alikes=[], sample=[])
    known = names.known(member.club)
    for upload in imports.exclude(added_keys=[]).only("club", "added_keys"):
        imports.filter(pk=upload.pk).update(added_keys=[key for key in upload.added_keys if key in known])
