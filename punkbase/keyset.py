"""Finding the rows that follow a given one by its key, which is as quick at a list's end as at its start."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any

from django.db.models import Model, Q, QuerySet


def order_of(rows: QuerySet[Any]) -> tuple[str, ...]:
    """The names that `rows` is ordered by, none of which may be null.

    The primary key breaks ties between models. A query for values must itself be ordered without ties.
    """
    meta = rows.model._meta
    order = tuple(rows.query.order_by or meta.ordering or ["pk"])
    if not all(isinstance(name, str) for name in order):
        raise TypeError("Annotate the expression, and order by its name.")
    names = tuple(map(str, order))
    if rows.query.values_select or names[-1].lstrip("-") in ("pk", meta.pk.name, meta.pk.attname):
        return names
    return (*names, "-pk" if names[-1].startswith("-") else "pk")


def reverse(order: Sequence[str]) -> tuple[str, ...]:
    return tuple(name[1:] if name.startswith("-") else f"-{name}" for name in order)


def key_of(row: Any, order: Sequence[str]) -> tuple[Any, ...]:
    """`row` is a model, a dictionary that has the order's names, or the one value that is ordered by."""
    names = [name.lstrip("-") for name in order]
    if isinstance(row, Model):
        return tuple(reduce(getattr, name.split("__"), row) for name in names)
    if isinstance(row, Mapping):
        return tuple(row[name] for name in names)
    return (row,)


def following(order: Sequence[str], key: Sequence[Any]) -> Q:
    """The rows that come after `key` in `order`."""
    if len(order) != len(key):
        raise ValueError(f"A key in this order has {len(order)} parts.")
    name, beyond = order[0].lstrip("-"), "lt" if order[0].startswith("-") else "gt"
    past = Q(**{f"{name}__{beyond}": key[0]})
    if len(order) == 1:
        return past
    # The first condition is the one that an index can start from.
    return Q(**{f"{name}__{beyond}e": key[0]}) & (past | following(order[1:], key[1:]))
