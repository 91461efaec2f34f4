"""Lists the Python names that a release promises. `make_backup.py` runs this inside the first release."""

import inspect
import json
import pkgutil
from pathlib import Path

MODULES = (
    *("games.engine", "games.bots", "games.bots.strong", "games.bots.playouts", "ratings.formula"),
    *("tournaments.formats", "tournaments.scoring", "tournaments.recurrence"),
)
# What its docs name besides.
DOCUMENTED = (
    *("accounts", "coach", "games", "lobby", "punkbase", "punksite", "ratings", "replays", "tournaments"),
    *("accounts.services.export.register_section", "accounts.signals", "games.live"),
    *("games.models.LiveGame", "games.models.LiveGame.position", "games.models.LoggedMove"),
    *("games.models.Seat", "games.models.Table", "games.services.endings"),
    *("games.services.play.make_move", "games.services.turns.locked"),
    *("punkbase.errors.Refusal", "punkbase.publisher", "punkbase.sql"),
    *(f"accounts.signals.account_{change}" for change in ("closing", "suspended", "renamed")),
    "accounts.signals.access_revoked",
)


def parameters(thing):
    """Each parameter as "name", "name=" if it is optional, and with a "*" in front if it is keyword-only."""
    try:
        found = inspect.signature(thing).parameters.values()
    except (TypeError, ValueError):
        return []
    return [
        "*" * (each.kind == each.KEYWORD_ONLY) + each.name + "=" * (each.default is not each.empty)
        for each in found
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]


def _public(module):
    if hasattr(module, "__all__"):
        return module.__all__
    source = Path(module.__file__).read_text()
    return [
        name
        for name, thing in vars(module).items()
        if not name.startswith("_")
        and (
            getattr(thing, "__module__", None) == module.__name__
            or f"\n{name} " in source
            or f"\n{name}:" in source
        )
    ]


def main():
    names = [*MODULES, *DOCUMENTED]
    for module in MODULES:
        for name in _public(pkgutil.resolve_name(module)):
            names.append(f"{module}.{name}")
            if inspect.isclass(thing := pkgutil.resolve_name(names[-1])):
                names += [f"{module}.{name}.{member}" for member in vars(thing) if not member.startswith("_")]
    lines = [
        f"{json.dumps(name)}: {json.dumps(parameters(pkgutil.resolve_name(name)))}"
        for name in sorted(set(names))
    ]
    (Path(__file__).parent / "first_release/names.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
