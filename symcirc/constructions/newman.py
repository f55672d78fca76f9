"""Newman's rational approximation of |x|."""

from symcirc.circuit import Circuit
from symcirc.formats import values
from symcirc.kernel.gates import EXP
from symcirc.kernel.graph import X, constant, product
from symcirc.kernel.limits import DEGREE
from symcirc.kernel.numbers import HALF


def newman(n: int) -> Circuit:
    """x (p(x) - p(-x)) / (p(x) + p(-x)), where p(x) = Π (x + exp(-k / √n)) over 0 <= k < n.

    Newman (1964) showed that this is within 3 exp(-√n) of ``abs(x)`` on [-1, 1], for n >= 5.
    """
    DEGREE.check(n := values.integer(n, "the degree", 1))
    nodes = [EXP(-k * constant(n) ** -HALF) for k in range(n)]
    plus, minus = (product(node + x for node in nodes) for x in (X, -X))
    return Circuit(X * (plus - minus) / (plus + minus))
