from typing import Any
from urllib.parse import urlsplit

from django import template

from tournaments.models import Tournament
from tournaments.services.room import keys, links

register = template.Library()


@register.simple_tag(takes_context=True)
def room_links(context: template.RequestContext, event: Tournament) -> dict[str, Any] | None:
    """For organisers' pages only. None once the key has ended."""
    if not keys.is_open(event):
        return None
    phone = context.request.build_absolute_uri(links.phone(event))
    return {
        "projector": context.request.build_absolute_uri(links.projector(event)),
        "phone": phone,
        "local": urlsplit(phone).hostname in ("localhost", "127.0.0.1", "::1"),
    }
