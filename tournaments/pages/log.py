"""Everything that the organisers have said and done."""

from typing import Any

from django.http import HttpRequest

from tournaments.models import Entry, Tournament
from tournaments.pages._support import link, number

_PAGE = 30


def context(request: HttpRequest, tournament: Tournament, own: Entry | None) -> dict[str, Any]:
    log = tournament.log.select_related("by", "user", "entry__user")
    if before := number(request, "before", 0):
        log = log.filter(id__lt=before)
    found = list(log[: _PAGE + 1])
    labels = {field.name: field.verbose_name for field in Tournament._meta.fields}
    return {
        "all_announcements": [] if before else tournament.announcements.select_related("by"),
        "log": [(line, [labels.get(name, name) for name in line.changed]) for line in found[:_PAGE]],
        "next_url": len(found) > _PAGE and link(request, before=found[_PAGE - 1].id),
    }
