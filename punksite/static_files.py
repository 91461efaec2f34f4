"""Static files' addresses name a version of them all, so that no page mixes old scripts with new.

It is a folder, not a part of each name, because modules import each other by relative paths.
"""

import hashlib
import re
from functools import cache
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage

VERSIONED = re.compile(r"/static/v-(\w+)/(.*)")


@cache
def version() -> str:
    """From the files' contents, so that it is the same on every machine of one site."""
    found = (each for finder in finders.get_finders() for each in finder.list([]))
    digest = hashlib.sha256()
    for name, path in sorted((name, storage.path(name)) for name, storage in found):
        digest.update(name.encode() + hashlib.sha256(Path(path).read_bytes()).digest())
    return digest.hexdigest()[:10]


class VersionedStorage(StaticFilesStorage):
    def url(self, name: str | None) -> str:
        # While debugging, files change under a running site.
        return super().url(name if settings.DEBUG else f"v-{version()}/{name}")
