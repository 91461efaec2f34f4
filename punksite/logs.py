"""Log lines in UTC, without the secrets that addresses carry."""

import logging
import re
import time

_QUERY_SECRET = re.compile(r"([?&](?:key|code|token)=)[^&\s\"']+")
_PATH_SECRETS = ("token", "key", "code")


class Formatter(logging.Formatter):
    converter = staticmethod(time.gmtime)

    def format(self, record: logging.LogRecord) -> str:
        line = _QUERY_SECRET.sub(r"\1***", super().format(record))
        # A link that resets a password has its token in the path.
        match = getattr(getattr(record, "request", None), "resolver_match", None)
        for name in _PATH_SECRETS:
            if match and (secret := match.kwargs.get(name)):
                line = line.replace(f"/{secret}", "/***")
        return line
