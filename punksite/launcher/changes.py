"""Notices edits to the site's source, for `punk serve --reload`."""

import os
from contextlib import suppress
from pathlib import Path

from punksite.layers import APPS

_ROOT = Path(__file__).resolve().parents[2]
_SUFFIXES = (".py", ".html", ".txt", ".js", ".css", ".svg", ".mo", ".npz")


def _snapshot(root: Path) -> dict[str, int]:
    found = {}
    for package in APPS:
        for folder, _, names in os.walk(root / package):
            for path in (os.path.join(folder, name) for name in names if name.endswith(_SUFFIXES)):
                with suppress(FileNotFoundError):
                    found[path] = os.stat(path).st_mtime_ns
    return found


class Changes:
    def __init__(self, root: Path = _ROOT) -> None:
        self._root = root
        self._seen = _snapshot(root)

    def happened(self) -> bool:
        """Since the last call."""
        before, self._seen = self._seen, _snapshot(self._root)
        return before != self._seen
