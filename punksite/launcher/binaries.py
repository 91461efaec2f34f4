"""Where PostgreSQL and Valkey come from: conda-forge, once for each user, or else the machine's own."""

import glob
import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from punksite.launcher.errors import LaunchError, say
from punksite.launcher.locks import locked

# A data folder can be read only by the major version that made it.
POSTGRES_MAJOR = 17
_PACKAGES = (f"postgresql {POSTGRES_MAJOR}.*", "valkey-server >=8")
_INSTALLED_POSTGRES = (
    "/usr/lib/postgresql/*/bin",
    "/usr/pgsql-*/bin",
    "/opt/homebrew/opt/postgresql@*/bin",
    "/usr/local/opt/postgresql@*/bin",
)


def _cache_folder() -> Path:
    if chosen := os.environ.get("PUNK_CACHE"):
        return Path(chosen).expanduser().resolve()
    if os.geteuid() == 0:
        # PostgreSQL won't run as root, and nobody else can reach programs under root's home.
        return Path("/var/cache/punk")
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "punk"


def _prefix() -> Path:
    return _cache_folder() / f"servers-{POSTGRES_MAJOR}"


def _download(prefix: Path) -> None:
    say("Downloading PostgreSQL and Valkey (once; about 55 MB) ...")
    shutil.rmtree(prefix, ignore_errors=True)
    # In a process of its own: the solver's memory and threads should not stay in the launcher.
    script = str(Path(__file__).with_name("download.py"))
    done = subprocess.run(
        [sys.executable, "-P", script, str(prefix), *_PACKAGES], capture_output=True, text=True
    )
    if done.returncode:
        raise OSError((done.stderr.strip().splitlines() or ["the download failed"])[-1])
    (prefix / "complete").touch()


@cache
def _embedded() -> Path | None:
    prefix = _prefix()
    if (prefix / "complete").exists():
        return prefix / "bin"
    mask = os.umask(0o022)
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with locked(prefix.parent / "download.lock"):
            if not (prefix / "complete").exists():
                _download(prefix)
    except OSError as error:
        say(f"Could not get the servers from conda-forge ({error}). Looking for installed ones.")
        return None
    finally:
        os.umask(mask)
    return prefix / "bin"


def installed_postgres_program(name: str, major: int | None = None) -> str | None:
    """The machine's own copy: of that major version if there is one, else the newest."""
    found = [path for folder in _INSTALLED_POSTGRES for path in glob.glob(f"{folder}/{name}")]
    by_major = {int("".join(filter(str.isdigit, path)) or 0): path for path in found}
    return by_major.get(major or max(by_major, default=0)) or shutil.which(name)


def postgres_program(name: str, major: int | None = None) -> str:
    if major in (None, POSTGRES_MAJOR) and (folder := _embedded()):
        return str(folder / name)
    if found := installed_postgres_program(name, major):
        return found
    raise LaunchError(
        f"PostgreSQL {major or POSTGRES_MAJOR} ({name}) was not found. Install it, or set DATABASE_URL."
    )


def valkey_program() -> str:
    if folder := _embedded():
        return str(folder / "valkey-server")
    if found := shutil.which("valkey-server") or shutil.which("redis-server"):
        return found
    raise LaunchError("neither Valkey nor Redis was found. Install one, or set REDIS_URL.")
