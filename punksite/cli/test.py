"""`punk test`: pytest, from the root of the checkout."""

import os
import sys

from punksite.launcher.errors import LaunchError
from punksite.launcher.folder import CHECKOUT


def main(argv: list[str]) -> int:
    if CHECKOUT is None:
        raise LaunchError("the tests are not installed with the package. Run `./punk test` in a checkout.")
    if not os.path.realpath(os.getcwd()).startswith(f"{CHECKOUT}{os.sep}"):
        os.chdir(CHECKOUT)
    os.execv(sys.executable, [sys.executable, "-m", "pytest", *argv])
