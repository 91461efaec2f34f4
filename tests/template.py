"""A migrated, empty data folder. It is made once for a whole run, and each new site starts from a copy."""

import os
import shutil
from unittest import mock

from punksite.launcher import schema
from punksite.launcher.folder import DataFolder
from punksite.launcher.locks import locked
from punksite.launcher.servers import Servers

_STAMP = "run/migrated"


def make(path, environment):
    """Unless another test process has."""
    with locked(path.with_suffix(".lock")), mock.patch.dict(os.environ, environment, clear=True):
        if not (path / _STAMP).exists():
            folder = DataFolder.open(path)
            with Servers(folder, throwaway=True) as servers:
                os.environ.update(servers.environment())
                schema.migrate(folder, servers)
    return path


def copy(template, data):
    DataFolder.open(data)
    shutil.copytree(template / "postgres", data / "postgres")
    shutil.copy(template / _STAMP, data / _STAMP)
