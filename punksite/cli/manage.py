"""`punk manage`: Django's commands, with the embedded servers running for as long as one takes."""

import os
import signal
import sys

from django.core.management import execute_from_command_line

from punksite.launcher.folder import DataFolder
from punksite.launcher.process import run_punk
from punksite.launcher.servers import Servers

_NEED_NO_SERVERS = {
    *("help", "--help", "-h", "version", "--version", "collectstatic", "findstatic", "diffsettings"),
    *("makemessages", "compilemessages", "spectacular", "startapp", "test"),
}
_LEAVE_SCHEMA_ALONE = {"migrate", "makemigrations", "showmigrations", "sqlmigrate", "check", "dbshell"}


def main(argv: list[str]) -> int:
    data = None
    if argv[:1] == ["--data"] and len(argv) > 1:
        data, argv = argv[1], argv[2:]
    folder = DataFolder.open(data)
    command = argv[0] if argv else "help"
    if command in _NEED_NO_SERVERS or "--help" in argv:
        os.environ.update(Servers(folder).environment())
        execute_from_command_line(["manage.py", *argv])
        return 0
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    with Servers(folder) as servers:
        os.environ.update(servers.environment())
        if servers.postgres and command not in _LEAVE_SCHEMA_ALONE and servers.postgres.is_empty():
            run_punk("run", "migrate")
        # runserver's reloader starts this command again from sys.argv.
        sys.argv[1:] = argv if os.path.basename(sys.argv[0]) == "manage.py" else ["manage", *argv]
        execute_from_command_line(["manage.py", *argv])
    return 0
