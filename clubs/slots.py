"""Parts of a club's pages that other code fills, such as the coming events."""

from collections import defaultdict
from collections.abc import Callable
from typing import Literal

from django.http import HttpRequest

from clubs.services.access import Visit

# The first three are sections of the club's front page, and `actions` are buttons above them.
Slot = Literal["events", "games", "ladder", "actions"]
# Gives safe HTML, as from `render_to_string`, or "" to show nothing.
Filler = Callable[[HttpRequest, Visit], str]

_fillers: dict[Slot, list[Filler]] = defaultdict(list)


def register(slot: Slot, filler: Filler) -> None:
    _fillers[slot].append(filler)


def filled(request: HttpRequest, visit: Visit) -> dict[Slot, list[str]]:
    return {slot: [fill(request, visit) for fill in fillers] for slot, fillers in _fillers.items()}
