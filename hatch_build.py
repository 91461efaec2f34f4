"""Puts every app in the wheel, so that pyproject.toml needs no list of them."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class EveryApp(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install puts the whole checkout on the path instead.
        if version == "standard":
            apps = runpy.run_path(str(Path(self.root, "punksite", "layers.py")))["APPS"]
            build_data["force_include"].update({app: app for app in apps if app != "punksite"})
