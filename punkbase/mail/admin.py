from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from punkbase.admin import FastAdmin
from punkbase.errors import Conflict
from punkbase.mail import outbox
from punkbase.models import Mail


@admin.register(Mail)
class MailAdmin(FastAdmin):
    list_display = ("created_at", "kind", "address", "status", "attempts", "due_at", "error")
    fields = readonly_fields = list_display
    list_filter = ("status",)
    search_fields = ("=address",)
    ordering = ("-id",)
    actions = ("try_again",)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    @admin.action(description=_("Try again now"), permissions=["change"])
    def try_again(self, request: HttpRequest, queryset: QuerySet[Mail]) -> None:
        for mail in queryset:
            try:
                outbox.try_again(mail)
            except Conflict as refusal:
                messages.error(request, f"{mail}: {refusal.detail}")
            else:
                self.log_change(request, mail, str(_("Try again now")))
