"""Terms and conditions that only an argument needs."""

from collections.abc import Callable
from itertools import count
from typing import TypeAlias

from symcirc.circuit import Circuit
from symcirc.claims import Claim
from symcirc.formats import values
from symcirc.formats.values import FunctionLike
from symcirc.kernel.errors import InputError
from symcirc.kernel.gates import THRESHOLD
from symcirc.kernel.gates.symbolic import FLOOR, Arbitrary, Operation, over, packed
from symcirc.kernel.graph import Node, variable
from symcirc.kernel.logic import whole

Term: TypeAlias = Callable[[Circuit], FunctionLike]  # a function of the index
_INDICES = count()  # An index leaves no trace in its sum, so any unused name will do.


def indexed(*terms: Term) -> tuple[str, list[Node]]:
    """A new index, and some terms at it."""
    if not all(map(callable, terms)):
        raise InputError("give the term as a function of its index, such as lambda i: i**2")
    name = f"_index{next(_INDICES)}"
    return name, [values.function(term(Circuit(variable(name)))) for term in terms]


def _range(term: Term, first: FunctionLike, last: FunctionLike, operation: Operation) -> Circuit:
    index, [body] = indexed(term)
    return Circuit(over(body, index, values.function(first), values.function(last), operation))


def sum_of(term: Term, first: FunctionLike, last: FunctionLike) -> Circuit:
    """The sum of ``term(i)`` over the integers i from `first` to `last`, which may be symbolic."""
    return _range(term, first, last, "sum")


def product_of(term: Term, first: FunctionLike, last: FunctionLike) -> Circuit:
    """The product of ``term(i)`` over the integers i from `first` to `last`."""
    return _range(term, first, last, "product")


def power(base: FunctionLike, exponent: FunctionLike) -> Circuit:
    """A power with a symbolic natural exponent. Unlike with ``**``, the base may have any sign."""
    return product_of(lambda _: base, 1, exponent)


def floor(x: FunctionLike) -> Circuit:
    """The largest integer that is at most x."""
    return Circuit(FLOOR(values.function(x)))


def ceil(x: FunctionLike) -> Circuit:
    """The least integer that is at least x."""
    return -floor(-Circuit(x))


def delta(i: FunctionLike, j: FunctionLike) -> Circuit:
    """1 if i = j, and otherwise 0."""
    gap = values.function(i) - values.function(j)
    return Circuit(THRESHOLD(gap) + THRESHOLD(-gap) - 1)


def is_integer(x: FunctionLike) -> Claim:
    """The claim that x is an integer."""
    return Claim(whole(values.function(x)))


def between(i: FunctionLike, first: FunctionLike, last: FunctionLike) -> tuple[Claim, ...]:
    """The claims that i is an integer from `first` to `last`."""
    return is_integer(i), Circuit(first) <= i, Circuit(i) <= last


class Function:
    """An arbitrary real function. It prints with square brackets, as in ``w[i + 1]``."""

    def __init__(self, name: str) -> None:
        self.symbol = variable(name)

    def __call__(self, first: FunctionLike, *rest: FunctionLike) -> Circuit:
        args = [values.function(arg) for arg in (first, *rest)]
        return Circuit(Arbitrary(self.symbol, len(args))(packed(args)))
