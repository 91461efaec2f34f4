"""The processor time of each task that an ordinary user can set off, at its usual and its largest size.

    python -m benchmarks.task_costs

It starts a database of its own and runs the tasks in this process, one at a time. PostgreSQL's own time is
left out.
"""

import os
import tempfile
from importlib import import_module

import django
from django.core.management import call_command

from punksite.launcher.folder import DataFolder
from punksite.launcher.servers import Servers


def main() -> None:
    with tempfile.TemporaryDirectory() as path:
        folder = DataFolder.open(path)
        with Servers(folder) as servers:
            extra = {"PUNK_THROTTLE": "off", "EMAIL_URL": "memorymail://", "OPENBLAS_NUM_THREADS": "1"}
            os.environ.update(folder.environment() | servers.environment() | extra)
            django.setup()
            call_command("migrate", verbosity=0)
            import_module("benchmarks.task_costs_work").run()  # it needs Django to be set up


if __name__ == "__main__":
    main()
