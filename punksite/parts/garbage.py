"""Collects garbage by the clock, so that no collection holds up the sockets for long.

Python collects when the number of objects has grown. Here each turn replaces a position with another, so the
number hardly grows, while young objects pile up: with a thousand tables one collection took up to 200 ms.
"""

import gc
import itertools
import threading
import time

_YOUNG_SECONDS = 0.1
# A closed connection leaves cycles among the old objects, and finding them means scanning every open one.
_FULL_SECONDS = 600


def collect_by_the_clock() -> None:
    gc.disable()
    threading.Thread(target=_collect, name="garbage", daemon=True).start()


def _collect() -> None:
    for count in itertools.count(1):
        time.sleep(_YOUNG_SECONDS)
        gc.collect(1 if count % round(_FULL_SECONDS / _YOUNG_SECONDS) else 2)
