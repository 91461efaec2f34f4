"""A repeat checks access again, by asking the questions that the first attempt asked."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from django.apps import apps
from django.db.models import Model
from django.utils.translation import gettext as _

from punkbase.errors import NotFound, Refusal

P = ParamSpec("P")
T = TypeVar("T")
# A function's name, its arguments and its named arguments, in a form that suits JSON.
Check = list[Any]

_functions: dict[str, Callable[..., object]] = {}
_asked: ContextVar[list[Check] | None] = ContextVar("asked", default=None)


def rechecked(function: Callable[P, T]) -> Callable[P, T]:
    """Marks a function that refuses a caller who lacks a right, and changes nothing.

    Before a stored answer is given again, it is called again. It takes saved rows and plain values.
    """
    name = f"{function.__module__}.{function.__qualname__}"
    _functions[name] = function

    @wraps(function)
    def noting(*values: P.args, **named: P.kwargs) -> T:
        result = function(*values, **named)
        if (asked := _asked.get()) is not None:
            check = [name, [*map(_stored, values)], {key: _stored(value) for key, value in named.items()}]
            if check not in asked:
                asked.append(check)
        return result

    return noting


@contextmanager
def noting(asked: list[Check]) -> Iterator[None]:
    """Adds to `asked` each marked check that passes in the block."""
    before = _asked.set(asked)
    try:
        yield
    finally:
        _asked.reset(before)


def still_passing(checks: list[Check]) -> list[Check]:
    """Leaves out the rights that the action itself gave up, as by leaving: those don't bar its repeat."""
    return [check for check in checks.copy() if _passes(check)]


def require(checks: list[Check]) -> None:
    for name, values, named in checks:
        # A newer release may have dropped the function.
        if function := _functions.get(name):
            function(*map(_loaded, values), **{key: _loaded(value) for key, value in named.items()})


def _passes(check: Check) -> bool:
    try:
        require([check])
    except Refusal:
        return False
    return True


def _stored(value: Any) -> Any:
    return {"model": value._meta.label, "key": value.pk} if isinstance(value, Model) else {"value": value}


def _loaded(stored: Any) -> Any:
    if "value" in stored:
        return stored["value"]
    if row := apps.get_model(stored["model"])._base_manager.filter(pk=stored["key"]).first():
        return row
    raise NotFound(_("There is nothing at this address."))
