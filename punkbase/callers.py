"""Telling callers apart before Django has seen their request, and counting the CPU time that each uses."""

import re
import time
from collections import OrderedDict
from collections.abc import Hashable
from typing import Any

from django.conf import settings

from punkbase.throttle import address_key

_MOST_REMEMBERED = 50_000
_SESSION = re.compile(rb"\bsessionid=([^;]*)")
# By the hash of a token or session that Django has accepted. It decides whose turn it is, not who may act.
_users: OrderedDict[int, int] = OrderedDict()


class Caller:
    """`name` is the user, once their token or session has been accepted, and until then the address.

    So a made-up token earns no share of its own, and a classroom's players don't share one.
    """

    def __init__(self, client: tuple[str, int] | None, headers: dict[bytes, bytes]) -> None:
        self.address = address_key(client[0] if client else "")
        proof = (headers.get(b"authorization"), *_SESSION.findall(headers.get(b"cookie", b"")))
        self._proof = hash(proof) if any(proof) else None
        user_id = _users.get(self._proof) if self._proof else None
        self.name: Hashable = user_id or (self.address, self._proof is not None)

    def proved_to_be(self, user_id: int | None) -> None:
        self.name = user_id or self.name
        if user_id and self._proof:
            _remember(_users, self._proof, user_id)


class Budget:
    """CPU time for each key: `burst` seconds at once, and then `share` of a core."""

    def __init__(self, burst: float, share: float) -> None:
        self._burst, self._share = burst, share
        self._paid_off_at: OrderedDict[Hashable, float] = OrderedDict()

    def charge(self, key: Hashable, seconds: float) -> None:
        if settings.PUNK_THROTTLE:
            _remember(self._paid_off_at, key, time.monotonic() + (self.spent(key) + seconds) / self._share)

    def spent(self, key: Hashable) -> float:
        return max(0.0, self._paid_off_at.get(key, 0) - time.monotonic()) * self._share

    def wait(self, key: Hashable) -> float:
        """Seconds until the key is within its budget again."""
        return max(0.0, self.spent(key) - self._burst) / self._share


# For what callers send over sockets, and their connecting. That is all handled beside the moves.
SOCKETS = Budget(burst=3, share=0.15)


def _remember(recent: OrderedDict[Any, Any], key: Hashable, value: float) -> None:
    recent[key] = value
    recent.move_to_end(key)
    if len(recent) > _MOST_REMEMBERED:
        recent.popitem(last=False)
