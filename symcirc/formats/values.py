"""Functions, numbers and domains as users give them."""

import numbers
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any, TypeAlias

from flint import fmpq, fmpz

from symcirc.formats import text
from symcirc.kernel.claims import Axis, Domain, Span
from symcirc.kernel.constants import sign
from symcirc.kernel.errors import InputError, Rejected
from symcirc.kernel.gates import NAMED, Gate, gate_of
from symcirc.kernel.graph import Node, constant, variable

# Text, a SymPy expression, a Circuit or a number.
FunctionLike: TypeAlias = Any
# An int, Fraction, fmpq, Decimal, text such as "0.1" or "2^-22", or a float (its exact value).
NumberLike: TypeAlias = Any
# (lo, hi), text such as "(0, 1]", a Span, a list of these for a union, or a mapping from names.
DomainLike: TypeAlias = Any

_INFINITE = re.compile(r"\s*([-+−]?)\s*(inf|infinity|oo|∞)\s*", re.IGNORECASE)
_BRACKETED = re.compile(r"\s*([\[(])(.*),(.*)([\])])\s*")


def function(value: FunctionLike) -> Node:
    """The graph of anything that stands for a function."""
    if isinstance(value, Node):
        return value
    if isinstance(value, str):
        return text.formula(value)
    if hasattr(value, "free_symbols"):
        from symcirc.formats.sympy import from_sympy

        return from_sympy(value)
    if hasattr(value, "as_node"):
        node: Node = value.as_node()
        return node
    return constant(number(value))


def gate(value: FunctionLike) -> Gate:
    """A gate from its name, or from a formula in x."""
    if isinstance(value, Gate):
        return value
    if isinstance(value, str) and value.strip().lower() in text.FUNCTIONS:
        value = f"{value}(x)"
    body = function(value)
    if body.inputs != {"x"}:
        raise InputError(f"a gate is one of {', '.join(NAMED)}, or a formula in x; not {body}")
    return gate_of(body)


def number(value: NumberLike) -> fmpq:
    """The exact value of anything that stands for a rational number."""
    if isinstance(value, fmpq):
        return value
    if isinstance(value, int | fmpz) and not isinstance(value, bool):
        return fmpq(value)
    if isinstance(value, str | Node | Decimal) or hasattr(value, "as_node"):
        result = function(str(value) if isinstance(value, Decimal) else value).rational
        if result is None:
            raise InputError(f"{str(value)[:40]!r} is not a rational number")
        return result
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        return fmpq(int(value.numerator), int(value.denominator))
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        try:
            return fmpq(*value.as_integer_ratio())  # type: ignore[attr-defined]
        except (ValueError, OverflowError):
            raise InputError(f"{value} is not a finite number") from None
        except AttributeError:
            return number(function(value))
    raise InputError(f"expected a number or a formula, not {type(value).__name__}")


def integer(value: NumberLike, what: str, least: int = 0) -> int:
    """A whole number of at least `least`, such as a count of bits."""
    result = number(value)
    if result.q != 1 or result < least:
        raise InputError(
            f"{what} must be a whole number of at least {least}, not {constant(result)}"
        )
    return int(result.p)


def real(value: NumberLike) -> Node:
    """A real constant, such as ``1/3`` or ``pi/2``."""
    node = function(value)
    if node.inputs:
        raise InputError(f"{node} is not a constant")
    try:
        sign(node * 0)
    except Rejected:
        raise InputError(f"{node} is not a real number") from None
    return node


def _end(value: NumberLike, outward: int) -> Node | None:
    if not isinstance(value, numbers.Rational | fmpq) and (m := _INFINITE.fullmatch(str(value))):
        if (m[1] in ("", "+")) != (outward > 0):
            raise InputError(f"the domain is reversed: {value} is at the wrong end")
        return None
    return real(value)


def span(
    lower: NumberLike,
    upper: NumberLike,
    lower_open: bool = False,
    upper_open: bool = False,
    integer: bool = False,
) -> Span:
    """A span, which must not be reversed or empty."""
    result = Span(_end(lower, -1), _end(upper, 1), lower_open, upper_open, integer)
    if result.lower is not None and result.upper is not None:
        try:
            width = sign(result.upper - result.lower)
        except Rejected:
            raise InputError(f"cannot tell the ends of {result} apart") from None
        if width < 0 or (width == 0 and (lower_open or upper_open)):
            raise InputError(f"the domain {result} is {'reversed' if width else 'empty'}")
    return result


def interval(lower: NumberLike, upper: NumberLike, *, ends: str = "[]") -> Span:
    """The reals between two constants. `ends` is ``"[]"``, ``"(]"``, ``"[)"`` or ``"()"``."""
    if ends not in ("[]", "(]", "[)", "()"):
        raise InputError('ends is one of "[]", "(]", "[)" and "()"')
    return span(lower, upper, ends[0] == "(", ends[1] == ")")


def integers(lower: NumberLike, upper: NumberLike) -> Span:
    """The integers from `lower` to `upper`, both included. Either may be infinite."""
    result = span(lower, upper, integer=True)
    for end in (result.lower, result.upper):
        if end is not None and (end.rational is None or end.rational.q != 1):
            raise InputError(f"a range of integers cannot end at {end}")
    return result


def spans(value: DomainLike) -> tuple[Span, ...]:
    """The values of one variable."""
    if isinstance(value, Span):
        return (value,)
    if isinstance(value, str) and (m := _BRACKETED.fullmatch(value)):
        return (span(m[2], m[3], m[1] == "(", m[4] == ")"),)
    if isinstance(value, Iterable) and not isinstance(value, str | set | Mapping):
        parts = list(value)
        if parts and all(map(is_range, parts)):
            return tuple(one for part in parts for one in spans(part))
        if len(parts) == 2:
            return (span(*parts),)
    raise InputError(f'a domain is (lo, hi), text such as "(0, 1]", or a list of them: {value!r}')


def is_range(value: object) -> bool:
    """Whether a value stands for a range of numbers, and not for one number."""
    if isinstance(value, str):
        return _BRACKETED.fullmatch(value) is not None
    return isinstance(value, Span | Iterable)


def natural_order(names: Iterable[str]) -> tuple[str, ...]:
    """Names sorted so that x2 comes before x10."""
    return tuple(sorted(names, key=lambda n: re.sub("[0-9]+", lambda m: m[0].zfill(20), n)))


def domain(value: DomainLike, inputs: Iterable[str]) -> Domain:
    """A domain that gives values to all of `inputs`. A bare range serves for each of them."""
    names = natural_order(inputs)
    if not isinstance(value, Mapping):
        if value is None and names:
            raise InputError(f"give a domain for {', '.join(names[:8])}")
        value = {} if value is None else dict.fromkeys(names or ("x",), value)
    given = {str(name): ranges for name, ranges in value.items()}
    if missing := [name for name in names if name not in given]:
        raise InputError(f"the domain gives no values for {', '.join(missing[:8])}")
    for name in given:
        if name in text.CONSTANTS and name not in names:
            raise InputError(f"{name} is a constant, and cannot name a variable")
        variable(name)
    return tuple(Axis(name, spans(given[name])) for name in natural_order(given))
