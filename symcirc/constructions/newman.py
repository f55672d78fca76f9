"""Newman's rational approximation of |x|."""

from symcirc.circuit import Circuit
from symcirc.formats import values
from symcirc.kernel.gates import EXP
from symcirc.kernel.graph import X, constant
from symcirc.kernel.limits import DEGREE
from symcirc.kernel.numbers import HALF


def newman(n: int) -> Circuit:
    """x (p(x) - p(-x)) / (p(x) + p(-x)), where p(x) = Π (x + exp(-k / √n)) over 0 <= k < n.

    Newman (1964) showed that this is within 3 exp(-√n) of ``abs(x)`` on [-1, 1], for n >= 5.
    """
    DEGREE.check(n := values.integer(n, "the degree", 1))
    even, odd = constant(1), constant(0)  # p(x) = even + x odd, with no terms that cancel
    for k in range(n):
        node = EXP(-k * constant(n) ** -HALF)
        even, odd = node * even + X**2 * odd, node * odd + even
    return Circuit(X**2 * odd / even)
