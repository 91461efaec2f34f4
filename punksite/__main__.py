"""`python -m punksite`, and the file that `./punk` and the launcher run by path."""

import sys
from pathlib import Path

if __name__ == "__main__":
    _root = str(Path(__file__).resolve().parent.parent)
    if _root not in sys.path:
        sys.path.insert(0, _root)

    from punksite.cli import main

    sys.exit(main())
