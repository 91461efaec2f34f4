"""Makes the files in `first_release/` with the first release's own code.

    .venv/bin/python tests/upgrade/make_backup.py

Deals and ids are random, so each run gives other files. Run it only to add something to `scene.py`.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

RELEASE = "6572a8d"
HERE = Path(__file__).resolve().parent


def main():
    archive = subprocess.run(
        ["git", "archive", RELEASE], cwd=HERE.parents[1], stdout=subprocess.PIPE, check=True
    )
    kept = {name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "REDIS_URL")}
    with tempfile.TemporaryDirectory() as release:
        subprocess.run(["tar", "-x"], cwd=release, input=archive.stdout, check=True)
        environment = kept | {"PUNK_DATA": f"{release}/.data", "PUNK_THROTTLE": "off"}
        for script in ("names.py", "scene.py"):
            code = f"import runpy; runpy.run_path({str(HERE / script)!r})['main']()"
            command = [sys.executable, "-m", "punksite", "manage", "shell", "--verbosity=0", "-c", code]
            subprocess.run(command, cwd=release, env=environment, check=True)


if __name__ == "__main__":
    main()
