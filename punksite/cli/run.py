"""`punk run`: one part of the site in this process, on the servers that the environment names."""

import os
import resource
import socket
from argparse import SUPPRESS, ArgumentParser
from contextlib import suppress
from importlib import import_module

import django
from django.core.exceptions import ImproperlyConfigured

from punksite.launcher import network
from punksite.launcher.errors import LaunchError
from punksite.launcher.folder import DataFolder
from punksite.roles import BACKGROUND


def _allow_many_sockets() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        wanted = 65536 if hard == resource.RLIM_INFINITY else hard
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def main(argv: list[str]) -> int:
    parser = ArgumentParser(
        "punk run", description="Run one part of the site. Needs DATABASE_URL, REDIS_URL and PUNK_SECRET_KEY."
    )
    parser.add_argument("part", choices=["migrate", "web", *BACKGROUND])
    parser.add_argument("--check", action="store_true", help="only say whether this part is alive")
    network.add_address_arguments(parser)
    parser.add_argument("--fd", type=int, help=SUPPRESS)
    arguments = parser.parse_args(argv)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "punksite.settings")
    if os.environ.get("PUNK_DATA") and not os.environ.get("PUNK_SECRET_KEY"):
        os.environ.update(DataFolder.open().environment())
    os.environ["_PUNK_PART"] = arguments.part
    # The bots' matrices are tiny: more threads would only take cores from the other processes.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # `migrate` runs Django's checks once for all.
    os.environ.setdefault("CELERY_SKIP_CHECKS", "1")
    try:
        if arguments.check:
            return int(import_module("punksite.parts.probe").probe(arguments.part, arguments.port))
        django.setup()
    except ImproperlyConfigured as error:
        raise LaunchError(str(error)) from error
    # Loaded by name, because these need Django to be set up, and each process needs only its own.
    if arguments.part == "web":
        _allow_many_sockets()
        if arguments.fd is None:
            listener = network.listen(arguments.host, arguments.port)
        else:
            listener = socket.socket(fileno=arguments.fd)
        import_module("punksite.parts.web").run(listener)
    elif arguments.part in ("migrate", "beat"):
        import_module(f"punksite.parts.{arguments.part}").run()
    else:
        import_module("punksite.parts.worker").run(arguments.part)
    return 0
