"""initdb insists on a user with a name, and many containers run under a bare user id."""

import os
import pwd
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from punksite.launcher.binaries import nss_wrapper


def has_name(uid: int) -> bool:
    try:
        pwd.getpwuid(uid)
    except KeyError:
        return False
    return True


@contextmanager
def with_a_name(uid: int) -> Iterator[dict[str, str]]:
    """The environment in which a program finds a name for this user."""
    if has_name(uid):
        yield {}
        return
    with tempfile.TemporaryDirectory() as scratch:
        users, groups = Path(scratch, "passwd"), Path(scratch, "group")
        users.write_text(f"punk:x:{uid}:{os.getegid()}::/:/bin/false\n")
        groups.write_text(f"punk:x:{os.getegid()}:\n")
        for path, mode in ((users, 0o644), (groups, 0o644), (Path(scratch), 0o755)):
            path.chmod(mode)
        yield {
            "LD_PRELOAD": nss_wrapper(),
            "NSS_WRAPPER_PASSWD": str(users),
            "NSS_WRAPPER_GROUP": str(groups),
        }
