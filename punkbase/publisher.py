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

    def publish(self, channel: bytes, data: bytes) -> None:
        command = b"*3\r\n$7\r\nPUBLISH\r\n$%d\r\n%b\r\n$%d\r\n%b\r\n" % (
            len(channel),
            channel,
            len(data),
            data,
        )
        with self._lock:
            try:
                self._send(command)
            except RedisConnectionError:
                self._send(command)  # On a new connection: Redis may have restarted.

    def _send(self, command: bytes) -> None:
        connection, unread, self._unread = self._connection, self._unread, 0
        try:
            if unread >= _MOST_UNREAD or time.monotonic() > self._checked_at + 1:
                for _ in range(unread):
                    connection.read_response()
                # Raises if the server has hung up. A write to TCP would not.
                connection.can_read()
                unread, self._checked_at = 0, time.monotonic()
            connection.send_packed_command([command], check_health=False)
        except BaseException:
            connection.disconnect()
            raise
        self._unread = unread + 1


_publisher = cache(_Publisher)


def publish(client: Redis, channel: str, data: bytes) -> None:
    _publisher(client).publish(channel.encode(), data)
