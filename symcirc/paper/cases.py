"""The parameter values at which a statement is checked."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

from flint import fmpz

from symcirc.kernel.errors import InputError

F = TypeVar("F", bound=Callable[..., Any])
Values = Iterable[Any] | Mapping[Any, Any]
Named = list[tuple[str, Any]]


def instances(*, thorough: Mapping[str, Values] | None = None, **usual: Values) -> Callable[[F], F]:
    """Check a statement at every combination of these values of its parameters.

    Each parameter gets a list of values, or a dict that names them. `thorough` holds further
    values, for ``pytest --thorough``. A statement checked in this way has scope "instances".
    """
    table = {name: _named(name, values, 0) for name, values in usual.items()}
    if empty := [name for name in (*table, *(thorough or ())) if not table.get(name)]:
        raise InputError(f"instances: give {empty[0]} at least one value for the usual run")
    more = {n: _named(n, values, len(table[n])) for n, values in (thorough or {}).items()}

    def decorate(function: F) -> F:
        if not hasattr(function, "__code__") or hasattr(function, "instances"):
            raise InputError("write @instances once, directly above the function")
        vars(function)["instances"] = table, more
        return function

    return decorate


def _named(name: str, values: Values, start: int) -> Named:
    if isinstance(values, Mapping):
        return [(str(label), value) for label, value in values.items()]
    if isinstance(values, str | set | frozenset) or not isinstance(values, Iterable):
        raise InputError(f"instances: {name} takes a list of values, or a dict that names them")
    return [(_label(value, number), value) for number, value in enumerate(values, start + 1)]


def _label(value: object, number: int) -> str:
    text = str(fmpz(value) if type(value) is int else getattr(value, "__name__", value))
    return text if len(text) <= 60 and text.isprintable() and " at 0x" not in text else f"#{number}"


def cases(function: Callable[..., Any], thorough: bool) -> Iterator[tuple[str, dict[str, Any]]]:
    """The label and the arguments of each call of a statement's function."""
    table, more = getattr(function, "instances", ({}, {}))
    columns = [values + more.get(name, []) * thorough for name, values in table.items()]
    for row in itertools.product(*columns):
        chosen = dict(zip(table, row, strict=True))
        label = ", ".join(f"{name} = {text}" for name, (text, _) in chosen.items())
        yield label, {name: value for name, (_, value) in chosen.items()}
