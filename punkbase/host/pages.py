"""The pages that the host writes. Each exists once it has a text."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from punkbase.host import site


@require_safe
def terms(request: HttpRequest) -> HttpResponse:
    return _page(request, _("Terms of use"), site.current().local_terms)


@require_safe
def privacy(request: HttpRequest) -> HttpResponse:
    return _page(request, _("Privacy"), site.current().local_privacy)


def _page(request: HttpRequest, title: str, text: str) -> HttpResponse:
    if not text:
        raise Http404
    return render(request, "host/page.html", {"title": title, "text": text})
