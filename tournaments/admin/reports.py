from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from punkbase.admin import FastAdmin
from tournaments.models import TableReport


class TableReportAdmin(FastAdmin):
    """The results that wait in rooms. Organisers settle them at their desks."""

    list_display = ("created_at", "tournament", "round", "table", "by")
    list_select_related = ("game__tournament", "by")
    fields = (*list_display, "seats")
    ordering = ("-id",)

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_add_permission

    @admin.display(description=_("tournament"))
    def tournament(self, report: TableReport) -> str:
        return str(report.game.tournament)

    @admin.display(description=_("round"))
    def round(self, report: TableReport) -> int:
        return report.game.round

    @admin.display(description=_("table"))
    def table(self, report: TableReport) -> int:
        return report.game.match
