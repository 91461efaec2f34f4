"""Everything that the organisers have said and done."""

from typing import Any

from django.http import HttpRequest

from punkbase import paging
from tournaments.models import Entry, Tournament

_PAGE = 30


def context(request: HttpRequest, tournament: Tournament, own: Entry | None) -> dict[str, Any]:
    page = paging.page(
        request, tournament.log.select_related("by", "user", "entry__user", "entry__member"), _PAGE
    )
    labels = {field.name: field.verbose_name for field in Tournament._meta.fields}
    return {
        "all_announcements": [] if page.previous_url else tournament.announcements.select_related("by"),
        "log": [(line, [labels.get(name, name) for name in line.changed]) for line in page.rows],
        **page.links,
    }
