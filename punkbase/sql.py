"""Prepared statements for the hottest paths, where building a query costs more than running it."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any, Generic, TypeVar

import psycopg
from django.db import connection, connections, models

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


def copy(model: type[models.Model], fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Inserts rows of these fields' values, many times as fast as `bulk_create`. No default is filled in."""
    named = {field.name: field.column for field in model._meta.concrete_fields}
    columns = ", ".join(f'"{named[field]}"' for field in fields)
    statement = f'COPY "{model._meta.db_table}" ({columns}) FROM STDIN'
    with connection.cursor() as cursor, connection.wrap_database_errors, cursor.copy(statement) as stream:
        for row in rows:
            stream.write_row(row)


class Columns(Generic[M]):
    """A model's columns: their list for a SELECT, and the model back from a row, starting at `at`.

    Each value goes through its field's converters, as it does in a query of Django's own.
    """

    def __init__(self, model: type[M], alias: str, *, at: int = 0) -> None:
        fields = model._meta.concrete_fields
        self._model, self._at, self.end = model, at, at + len(fields)
        self._names = [field.attname for field in fields]
        self._sql = ", ".join(f'{alias}."{field.column}"' for field in fields)
        self._converters: list[tuple[int, Any, Any]] = []
        database: Any = connections["default"]
        for index, field in enumerate(fields):
            column = field.get_col(model._meta.db_table)
            for convert in (*database.ops.get_db_converters(column), *column.get_db_converters(database)):
                self._converters.append((index, column, convert))

    def __str__(self) -> str:
        return self._sql

    def read(self, row: Sequence[Any]) -> M:
        values = list(row[self._at : self.end])
        for index, column, convert in self._converters:
            values[index] = convert(values[index], column, connection)
        return self._model.from_db("default", self._names, values)


@cache
def columns_of(model: type[M]) -> Columns[M]:
    """For a statement that reads this model's table alone."""
    return Columns(model, f'"{model._meta.db_table}"')
