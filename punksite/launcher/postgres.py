"""The embedded PostgreSQL. It has no TCP port, only a socket in a private folder."""

import os
import pwd
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote

import psycopg

from punksite.launcher.binaries import major_of, postgres_program
from punksite.launcher.errors import LaunchError, say
from punksite.launcher.folder import DataFolder
from punksite.launcher.nameless import with_a_name
from punksite.launcher.process import Process, last_lines, wait_until

_SETTINGS = {
    "listen_addresses": "",
    "port": "5432",
    "unix_socket_permissions": "0700",
    # Not in /dev/shm, which systemd empties when the user logs out. No new connection would then work.
    "dynamic_shared_memory_type": "mmap",
}
# Written once into postgresql.conf, where an operator can change them.
_TUNING = """
max_connections = 200
shared_buffers = 128MB
random_page_cost = 1.1
jit = off
timezone = 'UTC'
log_timezone = 'UTC'
log_checkpoints = off
# A failed statement and its details can hold a seed or a hidden card.
log_min_error_statement = panic
log_error_verbosity = terse
"""
_NOBODY = 65534
_THROWAWAY = {"fsync": "off", "synchronous_commit": "off", "full_page_writes": "off"}


def _server_user() -> int:
    """For root, which PostgreSQL refuses: an id that no account has, so none can get at the server."""
    taken = {account.pw_uid for account in pwd.getpwall()}
    return next(uid for uid in range(65530, 60000, -1) if uid not in taken)


def _give(folder: Path, uid: int) -> None:
    try:
        if folder.stat().st_uid != uid:
            for path in [*folder.rglob("*"), folder]:  # the folder last: it marks the job as done
                os.chown(path, uid, uid, follow_symlinks=False)
    except OSError as error:
        raise LaunchError(
            f"PostgreSQL won't run as root, and {folder} can't be given to another user ({error.strerror}). "
            "Run punk as an ordinary user, or set DATABASE_URL."
        ) from error


@contextmanager
def _handed_over(uid: int, *folders: Path) -> Iterator[tuple[list[str], dict[str, Any]]]:
    """The folders' paths as the server should be told them, and the options that start it.

    Under root the server runs as `uid`, who may not be able to pass the folders' parents. It inherits them
    already open instead, so no permission has to be loosened.
    """
    environment = {key: value for key, value in os.environ.items() if key.endswith("PATH")}
    options: dict[str, Any] = {"cwd": "/", "env": {**environment, "LC_ALL": "C"}}
    if os.geteuid() != 0:
        yield [str(folder) for folder in folders], options
        return
    for folder in folders:
        _give(folder, uid)
    opened = [os.open(folder, os.O_RDONLY | os.O_DIRECTORY) for folder in folders]
    paths = [f"/proc/self/fd/{each}" for each in opened] if sys.platform == "linux" else map(str, folders)
    try:
        yield list(paths), {**options, "pass_fds": opened, "user": uid, "group": uid, "extra_groups": []}
    finally:
        for descriptor in opened:
            os.close(descriptor)


class Postgres:
    def __init__(self, folder: DataFolder, *, throwaway: bool = False) -> None:
        self.process = Process("postgres", folder.run, signal.SIGINT)
        self.cluster = folder.path / "postgres"
        self._sockets = folder.sockets / "pg"
        self._log = folder.logs / "postgres.log"
        self._throwaway = throwaway
        self.url = f"postgresql://punk@{quote(str(self._sockets), safe='')}:5432/punk"

    def program(self, name: str) -> str:
        version = self.cluster / "PG_VERSION"
        return postgres_program(name, int(version.read_text()) if version.exists() else None)

    def start(self) -> None:
        """Start it unless it is running, and return once it answers."""
        # A server that is on its way up or down gets the time to arrive.
        wait_until(lambda: not self.process.is_alive() or self._answers(), 60)
        if not self.process.is_alive():
            if not self.exists():
                self._create_cluster()
            self._launch()
        wait_until(lambda: not self.process.is_alive() or self._answers(), 600)
        if not self._answers():
            raise LaunchError(f"PostgreSQL did not start. The end of {self._log}:\n{last_lines(self._log)}")
        with self._connect("postgres") as connection:
            if not connection.execute("SELECT 1 FROM pg_database WHERE datname = 'punk'").fetchone():
                connection.execute("CREATE DATABASE punk")

    def exists(self) -> bool:
        return self.cluster.exists()

    def is_empty(self) -> bool:
        with self._connect("punk") as connection:
            return connection.execute("SELECT to_regclass('django_session')").fetchone() == (None,)

    def applied_migrations(self) -> list[Any]:
        if self.is_empty():
            return []
        with self._connect("punk") as connection:
            return connection.execute("SELECT app, name FROM django_migrations ORDER BY 1, 2").fetchall()

    def _connect(self, database: str) -> psycopg.Connection[Any]:
        return psycopg.connect(self.url, dbname=database, autocommit=True, connect_timeout=5)

    def _answers(self) -> bool:
        try:
            self._connect("postgres").close()
        except psycopg.OperationalError:
            return False
        return True

    def _create_cluster(self) -> None:
        initdb = self.program("initdb")
        if not self._throwaway:
            say("Creating the database ...")
        # Made aside and renamed, so that an interrupted first start leaves no half of a cluster.
        draft = self.cluster.with_name("postgres.new")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        command = [initdb, "--username=punk", "--auth=trust", "--encoding=UTF8", "--locale=C"]
        if major_of(initdb) >= 17:
            # Knows the case of Đ and Ш, and sorts alike on every machine.
            command += ["--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
        else:
            command[-1] = "--locale=en_US.UTF-8" if sys.platform == "darwin" else "--locale=C.UTF-8"
        if self._throwaway:
            command.append("--no-sync")
        uid = os.geteuid() or _NOBODY
        with _handed_over(uid, draft) as ([path], options), with_a_name(uid) as naming:
            options["env"] |= naming
            try:
                done = subprocess.run([*command, path], capture_output=True, text=True, **options)
            except OSError as error:
                raise LaunchError(f"can't run {initdb}: {error.strerror}.") from error
        if done.returncode:
            raise LaunchError(f"PostgreSQL could not create its data:\n{done.stderr.strip()}")
        with (draft / "postgresql.conf").open("a") as file:
            file.write(_TUNING)
        draft.rename(self.cluster)

    def _launch(self) -> None:
        self._sockets.mkdir(mode=0o700, exist_ok=True)
        # Our lock says that no server is alive. PostgreSQL's own check is fooled by a zombie or a reused pid.
        (self.cluster / "postmaster.pid").unlink(missing_ok=True)
        (self._sockets / ".s.PGSQL.5432.lock").unlink(missing_ok=True)
        program = self.program("postgres")
        with (
            _handed_over(_server_user(), self.cluster, self._sockets) as ([cluster, sockets], options),
            self._log.open("ab") as log,
        ):
            settings = {**_SETTINGS, "unix_socket_directories": sockets}
            settings |= _THROWAWAY if self._throwaway else {}
            command = [program, "-D", cluster, *(f"--{key}={value}" for key, value in settings.items())]
            self.process.start(command, tied=self._throwaway, stdout=log, stderr=log, **options)
