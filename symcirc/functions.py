"""Gates as Python functions, and the measured features of a circuit."""

from collections.abc import Callable
from typing import Any

from symcirc.circuit import Circuit
from symcirc.claims import Claim
from symcirc.formats import text, values
from symcirc.formats.values import FunctionLike
from symcirc.kernel import gates, graph
from symcirc.kernel.certificate import Certificate
from symcirc.kernel.errors import InputError
from symcirc.kernel.graph import Node
from symcirc.kernel.rules import count
from symcirc.quantity import Quantity


class Function:
    """A function that takes circuits, text, numbers or quantities."""

    def __init__(self, build: Callable[..., Node]) -> None:
        self.build = build

    def __call__(self, *args: FunctionLike) -> Any:
        parts = [Quantity.of(arg) for arg in args]
        node = self.build(*(part.node for part in parts))
        measures = {name: fact for part in parts for name, fact in part.measures.items()}
        return Quantity(node, measures) if measures else Circuit(node)

    def as_node(self) -> Node:
        """The function as a formula in x."""
        return self.build(graph.X)


def _named(name: str) -> Function:
    return Function(text.FUNCTIONS[name][0])


exp, ln, log, log2, sqrt, factorial = map(_named, ("exp", "ln", "log", "log2", "sqrt", "factorial"))
sigmoid, tanh, erf = map(_named, ("sigmoid", "tanh", "erf"))
sin, cos, tan, asin, atan = map(_named, ("sin", "cos", "tan", "asin", "atan"))
relu, threshold, signum, maximum, minimum = map(
    _named, ("relu", "threshold", "signum", "max", "min")
)
pi = Circuit(gates.PI)


def variable(name: str) -> Circuit:
    """An input."""
    return Circuit(graph.variable(name))


def variables(names: str) -> tuple[Circuit, ...]:
    """Several inputs: ``x, y = sc.variables("x y")``."""
    return tuple(map(variable, names.replace(",", " ").split()))


def gate(formula: FunctionLike) -> Function:
    """A gate function: a name, or a formula in x, which then counts as one gate."""
    return Function(values.gate(formula))


def polynomial_gate(coefficients: Any) -> Function:
    """A polynomial gate, constant term first."""
    return Function(gates.Polynomial([values.number(c) for c in coefficients]))


def spline_gate(knot: values.NumberLike, left: Any, right: Any) -> Function:
    """A 1-spline gate: two polynomials, constant terms first, that agree at the knot."""
    pieces = ([values.number(c) for c in piece] for piece in (left, right))
    result = gates.TwoPiece(values.number(knot), *pieces)
    if not result.continuous:
        raise InputError(f"the two pieces of a 1-spline must agree at its knot {result.knot}")
    return Function(result)


def equal(left: FunctionLike, right: FunctionLike) -> Claim:
    """The claim that two functions, or quantities, have equal values."""
    return Quantity.of(left).__eq__(right)


def size(f: FunctionLike) -> Quantity:
    """The size of a circuit, as the kernel counts it."""
    return Quantity.measured(count.count(values.function(f), "size"))


def depth(f: FunctionLike) -> Quantity:
    """The depth of a circuit, as the kernel counts it."""
    return Quantity.measured(count.count(values.function(f), "depth"))


def log_size(f: FunctionLike) -> Quantity:
    """log2 of the largest numerator or denominator in a circuit, or of a number; not rounded."""
    return Quantity.measured(count.count(values.function(f), "logarithmic size"))


def uses_only(f: FunctionLike, gate: FunctionLike) -> Certificate:
    """Certify that a circuit has no products, and no gate but this one."""
    return Certificate(count.uses(values.function(f), values.gate(gate)(graph.X)))
