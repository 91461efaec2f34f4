"""Prepared statements for the hottest paths, where building a query costs more than running it."""

from collections.abc import Mapping, Sequence
from typing import Any, Generic, TypeVar

import orjson
import psycopg
from django.db import connections, models

M = TypeVar("M", bound=models.Model)


def run(statement: str, values: Sequence[Any] | Mapping[str, Any]) -> list[tuple[Any, ...]]:
    """The statement's rows, on Django's connection and in its transaction.

    Django's own cursors put the values into the text, so PostgreSQL can't keep their plans.
    """
    database: Any = connections["default"]
    if database.connection is None:
        database.ensure_connection()
    # A cursor that runs the same statement again reuses its adapters, so each stays with its connection.
    cursors = vars(database.connection).setdefault("punk_cursors", {})
    with database.wrap_database_errors:
        if (cursor := cursors.get(statement)) is None:
            cursor = cursors[statement] = psycopg.Cursor(database.connection)
        wrap = database.make_debug_cursor if database.queries_logged else database.make_cursor
        wrap(cursor).execute(statement, values)
        return cursor.fetchall() if cursor.pgresult.nfields else []


def one_at_a_time(name: str) -> None:
    """Waits until no other transaction holds `name`, and holds it until this one ends."""
    run("SELECT pg_advisory_xact_lock(hashtext(%s))", [name])


class Columns(Generic[M]):
    """A model's columns: their list for a SELECT, and the model back from a row, starting at `at`."""

    def __init__(self, model: type[M], alias: str, *, at: int = 0) -> None:
        fields = model._meta.concrete_fields
        self._model, self._at, self.end = model, at, at + len(fields)
        self._names = [field.attname for field in fields]
        self._json = [index for index, field in enumerate(fields) if isinstance(field, models.JSONField)]
        self._sql = ", ".join(f'{alias}."{field.column}"' for field in fields)

    def __str__(self) -> str:
        return self._sql

    def read(self, row: Sequence[Any]) -> M:
        values = list(row[self._at : self.end])
        for index in self._json:
            values[index] = orjson.loads(values[index])
        return self._model.from_db("default", self._names, values)
