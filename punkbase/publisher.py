"""PUBLISH without waiting for the answer. Through redis-py's client, it was a third of what a move cost."""

import threading
import time
from functools import cache

from redis import Redis
from redis.exceptions import ConnectionError as RedisConnectionError

_MOST_UNREAD = 64


class _Publisher:
    def __init__(self, client: Redis) -> None:
        self._connection = client.connection_pool.make_connection()
        self._lock = threading.Lock()
        self._unread, self._checked_at = 0, 0.0

    def publish(self, commands: list[bytes]) -> None:
        with self._lock:
            try:
                self._send(commands)
            except RedisConnectionError:
                self._send(commands)  # On a new connection: Redis may have restarted.

    def _send(self, commands: list[bytes]) -> None:
        connection, unread, self._unread = self._connection, self._unread, 0
        try:
            if unread >= _MOST_UNREAD or time.monotonic() > self._checked_at + 1:
                for _ in range(unread):
                    connection.read_response()
                # Raises if the server has hung up. A write to TCP would not.
                connection.can_read()
                unread, self._checked_at = 0, time.monotonic()
            connection.send_packed_command([b"".join(commands)], check_health=False)
        except BaseException:
            connection.disconnect()
            raise
        self._unread = unread + len(commands)


_publisher = cache(_Publisher)


def command(channel: str, data: bytes) -> bytes:
    name = channel.encode()
    return b"*3\r\n$7\r\nPUBLISH\r\n$%d\r\n%b\r\n$%d\r\n%b\r\n" % (len(name), name, len(data), data)


def publish_all(client: Redis, commands: list[bytes]) -> None:
    _publisher(client).publish(commands)
