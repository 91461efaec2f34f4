"""`punk manage`: Django's commands, with the embedded servers running for as long as one takes."""

import os
from argparse import ArgumentParser

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from punksite.cli import serve, test
from punksite.launcher.errors import LaunchError
from punksite.launcher.folder import DataFolder, add_data_argument
from punksite.launcher.process import exit_on_signals, run_punk
from punksite.launcher.servers import Servers

_NEED_NO_SERVERS = {
    *("help", "--help", "-h", "version", "--version", "findstatic", "diffsettings", "startapp"),
    *("makemessages", "compilemessages", "spectacular", "translations"),
}
_LEAVE_SCHEMA_ALONE = {"migrate", "makemigrations", "showmigrations", "sqlmigrate", "check", "dbshell"}


def _serve_arguments(argv: list[str]) -> list[str]:
    """Django's own runserver has no sockets, bots or clocks, so its arguments go to `punk serve`."""
    parser = ArgumentParser("manage.py runserver", description="Run the whole site, and restart it on edits.")
    parser.add_argument("addrport", nargs="?", default="8000", help="a port, or HOST:PORT")
    parser.add_argument("--noreload", action="store_true")
    arguments = parser.parse_args(argv)
    host, _, port = arguments.addrport.rpartition(":")
    return ["--host", host or "127.0.0.1", "--port", port, *([] if arguments.noreload else ["--reload"])]


def _execute(argv: list[str]) -> None:
    try:
        execute_from_command_line(["manage.py", *argv])
    except ImproperlyConfigured as error:
        raise LaunchError(str(error)) from error


def main(argv: list[str]) -> int:
    # Wherever it stands: Django would take it for an abbreviation of --database.
    ours = ArgumentParser("punk manage", add_help=False, allow_abbrev=False)
    add_data_argument(ours)
    arguments, argv = ours.parse_known_args(argv)
    if arguments.data:
        os.environ["PUNK_DATA"] = arguments.data
    command = argv[0] if argv else "help"
    if command == "test":
        return test.main(argv[1:])
    if command == "runserver":
        return serve.main(_serve_arguments(argv[1:]))
    servers = Servers(DataFolder.open())
    os.environ.update(servers.environment())
    if command in _NEED_NO_SERVERS or "--help" in argv:
        _execute(argv)
        return 0
    exit_on_signals()
    with servers:
        if command == "dbshell" and servers.postgres:
            programs = os.path.dirname(servers.postgres.program("psql"))
            os.environ["PATH"] = f"{programs}{os.pathsep}{os.environ.get('PATH', os.defpath)}"
        if servers.postgres and command not in _LEAVE_SCHEMA_ALONE and servers.postgres.is_empty():
            run_punk("run", "migrate")
        _execute(argv)
    return 0
