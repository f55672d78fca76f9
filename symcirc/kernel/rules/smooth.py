"""Non-trivially smooth gates (DasGupta and Schnitger, Definition 2.2)."""

from functools import reduce
from operator import mul
from typing import Any, TypeAlias

from flint import arb, fmpq, fmpq_poly, fmpq_series

from symcirc.kernel.claims import Claim, Phrase, Span
from symcirc.kernel.effort import spend
from symcirc.kernel.errors import Rejected, require
from symcirc.kernel.evaluate import Discs, Numeric, derivative, unfold
from symcirc.kernel.facts import rule
from symcirc.kernel.gates import EXP, SIGMOID, TANH, Polynomial, Power
from symcirc.kernel.graph import Apply, Node, Product, Sum, order
from symcirc.kernel.interval import Interval
from symcirc.kernel.limits import Limit
from symcirc.kernel.numbers import log_size, working
from symcirc.kernel.sizes import allowance

WORK = Limit("nodes times terms times bits of an exact Taylor series", 1 << 27)
Series: TypeAlias = Any  # an fmpq_series, whose type stubs lack its arithmetic with rationals

ORDER = Limit("exact Taylor coefficients of a smooth gate", 1024)
PARAMETER = Limit("as the parameter k of a smooth gate", 16)


class Smooth(Claim, frozen=True):
    gate: Node
    centre: fmpq
    radius: fmpq
    k: int
    last: int

    def phrase(self) -> Phrase:
        near = Span.of(Interval(self.centre - self.radius, self.centre + self.radius))
        yield from ("on ", near, ", ", self.gate, " is the sum of its Taylor series at ")
        yield from (
            self.centre,
            f", and for every i > 1 its i-th derivative is at most 2^(i^{self.k})",
        )
        yield f" in absolute value; for 1 < i <= {self.last}, the coefficient a_i is rational,"
        yield f" of logarithmic size at most i^{self.k},"
        yield f" and some a_j with i <= j <= i^{self.k} is not 0"


class _Exact(Numeric[Series]):
    """Power series with rational coefficients, for the gates and points that have them."""

    def __init__(self, centre: fmpq, terms: int, nodes: int) -> None:
        super().__init__({"x": fmpq_series([centre, 1], prec=terms)})
        self.terms, self.nodes = terms, nodes

    def _afford(self, values: list[Series], growth: int) -> None:
        """Refuse work whose coefficients may be `growth` times as long as those of `values`."""
        bits = sum(v.numer().length() and _bits(v) for v in values)
        WORK.check(self.nodes * self.terms * (bits + 8) * growth)

    def sum(self, node: Sum, values: list[Series]) -> Series:
        parts = [value * weight for value, weight in zip(values, node.weights, strict=True)]
        self._afford(parts, 1)
        return sum(parts, fmpq_series([node.offset], prec=self.terms))

    def product(self, node: Product, values: list[Series]) -> Series:
        self._afford(values, len(values))
        return reduce(mul, values)

    def gate(self, node: Apply, value: Series) -> Series:
        gate, first = node.gate, value[0]
        if isinstance(gate, Polynomial):
            self._afford(
                [value], len(gate.numbers) ** 2 + sum(c.height_bits() for c in gate.numbers)
            )
            return reduce(lambda total, c: total * value + c, gate.numbers[::-1], value * 0)
        if isinstance(gate, Power) and gate.integer is not None and gate.integer > 0:
            self._afford([value], gate.integer)
            return fmpq_series(fmpq_poly(value.coeffs()).pow_trunc(gate.integer, self.terms))
        if isinstance(gate, Power) and gate.rational is not None:
            self._afford([value], self.terms * gate.rational.height_bits())
            if first and (scale := gate.exactly(first)) is not None:
                return ((value / first).log() * gate.rational).exp() * scale
        if gate in (EXP, SIGMOID, TANH) and not first:
            self._afford([value], self.terms)
            return value.exp() if gate == EXP else value.tanh() if gate == TANH else _sigmoid(value)
        raise Rejected(f"the Taylor coefficients of {gate.name} are not known to be rational here")


def _sigmoid(u: fmpq_series) -> fmpq_series:
    return (1 + (u / 2).tanh()) / 2


def _bits(series: fmpq_series) -> int:
    return int(max(c.bit_length() for c in (series.denom(), *series.numer().coeffs())))


@rule
def smooth(gate: Node, centre: fmpq, radius: fmpq, k: int, last: int, margin: fmpq) -> Smooth:
    """Definition 2.2 for a formula in x, with its derivatives bounded around the centre.

    The centre and the radius have logarithmic size at most k, where k >= 2. The gate is analytic
    and bounded by M on the complex disc of radius `radius` + d, where d = `margin` >= 1/8, so its
    series converges, and Cauchy's estimate bounds the i-th derivative by i! M / d^i. That is
    checked to be at most 2^(i^k) for i = 2. It follows for larger i, because each step multiplies
    one side by at most 8 (i + 1) and the other by at least 2^(2i + 1).

    The coefficients a_1 to a_(last + 1) are computed exactly, from the series of the derivative.
    """
    PARAMETER.check(k)
    ORDER.check(last)
    require(k >= 2 and last >= 2 and radius > 0, "k, the last index or the radius is too small")
    require(8 * margin >= 1, "the margin is less than 1/8")
    require(max(log_size(centre), log_size(radius)) <= k, "the centre or the radius is too long")
    with working(128, last + 1), allowance(gate):
        bound = Discs({"x": arb(centre) + arb(0, arb(radius + margin).upper())}).walk(gate)
        require(2 * abs(bound) / margin**2 <= arb(2) ** 2**k, "the derivatives may be too large")
        spend(64 * sum(node.gate.cost for node in order(gate) if isinstance(node, Apply)))
        slope = unfold(derivative(unfold(gate), "x"))
        series = _Exact(centre, last + 1, len(order(slope))).walk(slope)
        require(series.prec > last, "a series was cut short")
        a = {i: series[i - 1] / i for i in range(2, last + 2)}
    nonzero = None
    for i in reversed(a):
        nonzero = i if a[i] else nonzero
        if i <= last:
            require(log_size(a[i]) <= i**k, f"the coefficient of order {i} is too long")
            require(nonzero is not None and nonzero <= i**k, f"too many zeros from order {i} on")
    return Smooth(gate, centre, radius, k, last)
