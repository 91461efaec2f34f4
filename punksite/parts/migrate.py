import psycopg
from django.conf import settings
from django.core.management import call_command
from redis import RedisError

from punkbase import redis
from punksite.launcher.errors import LaunchError

_LOCK = int.from_bytes(b"punk")


def run() -> None:
    """Also the first use of both servers, so it says plainly when one can't be reached."""
    try:
        redis.client().ping()
    except (RedisError, ValueError) as error:
        raise LaunchError(f"can't reach the Redis that REDIS_URL names: {error}") from error
    try:
        connection = psycopg.connect(settings.DATABASE_URL, connect_timeout=10)
    except psycopg.OperationalError as error:
        raise LaunchError(f"can't reach the PostgreSQL that DATABASE_URL names: {error}") from error
    with connection:
        # Machines that start together take turns. The lock is a transaction's: behind a pooler, a session's
        # would stay on the server's connection after this one has closed.
        connection.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        connection.execute("SELECT pg_advisory_xact_lock(%s)", [_LOCK])
        call_command("migrate", interactive=False, verbosity=0)
