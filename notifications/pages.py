from typing import cast

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts.models import User
from notifications.services import inbox
from notifications.services.wording import word
from punkbase import paging

_PAGE_SIZE = 30


@never_cache
@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def inbox_page(request: HttpRequest) -> HttpResponse:
    reader = cast(User, request.user)
    if request.method == "POST":
        # What arrived after the page was drawn stays unread.
        inbox.mark_read(reader, up_to=paging.number(request, "up_to", 0))
        return redirect("notifications:inbox")
    page = paging.page(request, inbox.rows(reader), _PAGE_SIZE)
    unread = inbox.unread(reader)
    context = {"notices": word(reader, page.rows), "newest_unread": unread[0].id if unread else None}
    return render(request, "notifications/inbox.html", {**context, **page.links})
