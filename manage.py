#!/usr/bin/env python3
"""Django's command line, on the same data as `./punk`."""

import os
import sys
from importlib.util import find_spec

if __name__ == "__main__":
    if not all(find_spec(name) for name in ("django", "rattler", "celery")):
        # Outside the project's environment: ./punk makes it, or finds it, and comes back to Django.
        punk = os.path.join(os.path.dirname(os.path.realpath(__file__)), "punk")
        os.execv(sys.executable, [sys.executable, punk, "manage", *sys.argv[1:]])

    from punksite.cli import main

    sys.exit(main(["manage", *sys.argv[1:]]))
