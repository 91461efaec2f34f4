"""Reads settings from the environment. An empty variable counts as unset, and a bad one is named."""

import os
import re
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import environ
import psycopg
from django.core.exceptions import ImproperlyConfigured
from psycopg.conninfo import conninfo_to_dict

_SWITCH = dict.fromkeys(("1", "on", "true", "yes"), True) | dict.fromkeys(("0", "off", "false", "no"), False)
# A router can forget one connection while the others work. By default, TCP takes hours to notice.
_KEEPALIVES = {
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "keepalives_count": 3,
    "tcp_user_timeout": 11_000,
}


def text(name: str, default: str | None = None) -> str:
    value = os.environ.get(name, "").strip() or default
    if value is None:
        raise ImproperlyConfigured(
            f"{name} is not set. `punk serve` and `punk manage` fill it in themselves."
        )
    return value


def switch(name: str, default: bool) -> bool:
    value = text(name, str(default))
    if value.lower() not in _SWITCH:
        raise ImproperlyConfigured(f"{name} must be on or off, not {value!r}.")
    return _SWITCH[value.lower()]


def number(name: str, default: int, *, least: int = 0) -> int:
    value = text(name, str(default))
    if not (value.isdecimal() and len(value) < 10 and int(value) >= least):
        raise ImproperlyConfigured(f"{name} must be a whole number from {least} up, not {value!r}.")
    return int(value)


def words(name: str, default: str = "") -> list[str]:
    return text(name, default).replace(",", " ").split()


def choice(name: str, default: str, choices: tuple[str, ...]) -> str:
    value = text(name, default)
    if value.lower() not in choices:
        raise ImproperlyConfigured(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
    return value.lower()


def origin(name: str, default: str) -> str:
    return _origin(name, text(name, default))


def origins(name: str) -> list[str]:
    return [_origin(name, word) for word in words(name)]


def contact(name: str) -> str:
    value = text(name, "")
    if value and not re.fullmatch(r"(mailto:[^@\s]+@|https://)[\w-]+\.\S+", value):
        raise ImproperlyConfigured(f"{name} must look like mailto:you@example.org or https://example.org.")
    return value


def _origin(name: str, value: str) -> str:
    value = value.rstrip("/")
    try:
        parts = urlsplit(value)
        is_origin = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_origin = False
    if not is_origin or parts.path or parts.query or parts.fragment or parts.username:
        raise ImproperlyConfigured(f"{name} must look like https://punk.example.org, not {value!r}.")
    return f"{parts.scheme}://{parts.netloc.lower()}"


def mail(name: str) -> dict[str, Any]:
    """Django's EMAIL_* settings."""
    try:
        found = dict(environ.Env.email_url_config(text(name)))
    except (ValueError, ImproperlyConfigured):
        found = {}
    if not found or (".smtp." in found["EMAIL_BACKEND"] and not found["EMAIL_HOST"]):
        raise ImproperlyConfigured(f"{name} must look like smtp+tls://USER:PASSWORD@HOST:587.")
    if found["EMAIL_PORT"] == 465:  # never STARTTLS, though django-environ reads smtps:// so
        found |= {"EMAIL_USE_SSL": True, "EMAIL_USE_TLS": False}
    return found


def database(url: str) -> dict[str, Any]:
    """Uses libpq's own parser, so that a URL means here what it means to psql and pg_dump."""
    try:
        options = conninfo_to_dict(url)
    except psycopg.ProgrammingError:
        options = {}  # its message would repeat the password
    if "dbname" not in options:
        raise ImproperlyConfigured("DATABASE_URL must look like postgresql://USER:PASSWORD@HOST/DATABASE.")
    return {
        "NAME": options.pop("dbname"),
        **{key.upper(): options.pop(key, "") for key in ("user", "password", "host", "port")},
        "OPTIONS": {"connect_timeout": 5, **_KEEPALIVES, **options},
    }


def broker_url(redis_url: str) -> str:
    """The same server and database, as Celery spells them."""
    address, _, query = redis_url.partition("?")
    options = dict(parse_qsl(query))
    scheme, _, rest = address.partition("://")
    if scheme == "unix":
        address = f"redis+socket://{rest}"
        options["virtual_host"] = options.pop("db", "0")
    elif scheme not in ("redis", "rediss"):
        raise ImproperlyConfigured("REDIS_URL must begin with redis://, rediss:// or unix://.")
    elif "db" in options:
        address = f"{scheme}://{rest.partition('/')[0]}/{options.pop('db')}"
    if scheme == "rediss":
        options.setdefault("ssl_cert_reqs", "required")
    return f"{address}?{urlencode(options)}" if options else address
