import pytest
from django.utils.translation import gettext

from notifications import kinds


@pytest.fixture
def circles(monkeypatch):
    """Registers the kind "wave", about "circle:NAME". Gives each circle's members, who alone may see it."""
    members = {}
    wave = kinds.Kind(
        name="wave",
        label="Waves",
        text=lambda facts: (
            f"{gettext('Rules')}: {facts.names.get('by', '')} {facts.data.get('word', '')}".strip()
        ),
        url=lambda facts: "/rules/",
        urgent=True,
    )
    monkeypatch.setitem(kinds.KINDS, "wave", wave)
    monkeypatch.setitem(
        kinds.LOADERS,
        "circle",
        lambda reader, ids: {key: key for key in ids if reader in members.get(key, ())},
    )
    return members
