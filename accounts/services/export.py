"""Everything that the site holds about a player, as one JSON document."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from accounts.models import User

Section = Callable[[User], Iterable[Mapping[str, Any]]]

_sections: dict[str, Section] = {}


def register_section(name: str, rows: Section) -> None:
    """Add a list to the export. Call it from `AppConfig.ready`, and yield rows lazily."""
    _sections[name] = rows
