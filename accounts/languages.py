"""Which of the site's languages a browser is asking for."""

import re

from django.http import HttpRequest
from django.utils import translation

# Readers of Croatian, Bosnian, Montenegrin and Serbo-Croatian are better served by Serbian than by English.
_NEIGHBOURS = re.compile(r"(?<![^,\s])(?:hr|bs|cnr|sh|hbs)(?:-[a-z0-9-]*)?(?![^,;\s])", re.IGNORECASE)


def browser_language(request: HttpRequest) -> str:
    """By the language cookie, or else by Accept-Language."""
    asking = HttpRequest()
    asking.COOKIES = request.COOKIES
    asking.META["HTTP_ACCEPT_LANGUAGE"] = _NEIGHBOURS.sub("sr", request.META.get("HTTP_ACCEPT_LANGUAGE", ""))
    return translation.get_language_from_request(asking)
