"""Rate limits and quotas. `PUNK_THROTTLE=off` lifts them all."""

import hashlib
import ipaddress
import math
import time
from dataclasses import dataclass

from django.conf import settings
from django.http import HttpRequest
from django.utils.functional import Promise
from django.utils.translation import ngettext
from redis import Redis

from punkbase import redis
from punkbase.errors import TooMany


@dataclass(frozen=True)
class Limit:
    """At most `count` hits for one key in a window of `seconds`. While Redis is down nothing is counted."""

    name: str
    count: int
    seconds: int

    def hit(self, key: str | int) -> None:
        """Counts one, and refuses it if that is one too many."""
        if not settings.PUNK_THROTTLE:
            return

        def count(client: Redis) -> list[int]:
            name, commands = self._name(key), client.pipeline()
            commands.incr(name)
            commands.expire(name, self.seconds, nx=True)
            commands.pttl(name)
            return commands.execute()

        if (answer := redis.attempt(count)) and answer[0] > self.count:
            raise too_fast(answer[2] / 1000)

    def check(self, key: str | int) -> None:
        """Refuses if the limit is used up, without counting: for limits that count only failures."""
        if not settings.PUNK_THROTTLE:
            return
        name = self._name(key)
        if int(redis.attempt(lambda client: client.get(name)) or 0) >= self.count:
            raise too_fast((redis.attempt(lambda client: client.pttl(name)) or 0) / 1000)

    def _name(self, key: str | int) -> str:
        digest = hashlib.sha256(str(key).encode(errors="replace")).hexdigest()[:32]
        return f"limit:{self.name}:{digest}"


class Bucket:
    """A limit kept in this process, for one connection: `burst` at once, then `per_second`."""

    def __init__(self, burst: int, per_second: float) -> None:
        self._burst, self._per_second = burst, per_second
        self._left, self._at = float(burst), time.monotonic()

    def hit(self) -> None:
        if not settings.PUNK_THROTTLE:
            return
        now = time.monotonic()
        self._left = min(self._burst, self._left + (now - self._at) * self._per_second)
        self._at = now
        if self._left < 1:
            raise too_fast((1 - self._left) / self._per_second)
        self._left -= 1


def too_fast(wait: float) -> TooMany:
    seconds = max(1, math.ceil(wait))
    detail = ngettext(
        "That was too many, too fast. Try again in %(seconds)d second.",
        "That was too many, too fast. Try again in %(seconds)d seconds.",
        seconds,
    )
    return TooMany(detail % {"seconds": seconds}, code="rate_limited", retry_after=seconds)


def check_quota(used: int, most: int, detail: str | Promise) -> None:
    """Refuses one more when `most` are in use."""
    if settings.PUNK_THROTTLE and used >= most:
        raise TooMany(detail, code="quota")


def client_address(request: HttpRequest) -> str:
    """The caller's address.

    Behind a proxy, the ASGI server has already put the forwarded one in its place.
    """
    return address_key(request.META.get("REMOTE_ADDR", ""))


def address_key(address: str) -> str:
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return address
    if isinstance(parsed, ipaddress.IPv6Address):
        # One household holds a whole /64.
        return str(parsed.ipv4_mapped or ipaddress.ip_network((int(parsed), 64), strict=False))
    return address
