"""Machines unlike a developer's: a user with no name or home, and a Python that is too new."""

import os
import pwd
import runpy
import shutil
import sys

import pytest

from punksite.launcher import postgres
from punksite.launcher.errors import LaunchError
from punksite.launcher.folder import CHECKOUT, DataFolder, users_folder


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can become a user with no name")
def test_a_user_with_no_name_can_create_the_database(tmp_path, monkeypatch):
    monkeypatch.setattr(postgres, "_NOBODY", postgres._server_user())
    server = postgres.Postgres(DataFolder.open(tmp_path), throwaway=True)
    try:
        server.start()
        assert server.is_empty()
    finally:
        server.process.stop()


def test_a_user_with_no_home_is_told_what_to_set(monkeypatch):
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(pwd, "getpwuid", {}.__getitem__)
    with pytest.raises(LaunchError, match="Set HOME or PUNK_CACHE"):
        users_folder("XDG_CACHE_HOME", ".cache", instead="PUNK_CACHE")


def test_a_python_that_is_too_new_is_passed_over_or_named(monkeypatch):
    supported_python = runpy.run_path(str(CHECKOUT / "punk"))["supported_python"]
    with monkeypatch.context() as patch:
        patch.setattr(sys, "version_info", (3, 15, 0))
        patch.setattr(shutil, "which", {"python3.15": "/bin/false", "python3.13": "/bin/true"}.get)
        assert supported_python() == "/bin/true"
        patch.setattr(shutil, "which", {"python3.15": "/bin/true"}.get)
        with pytest.raises(SystemExit, match=r"3\.11 to 3\.14 is needed, and this is 3\.15"):
            supported_python()
