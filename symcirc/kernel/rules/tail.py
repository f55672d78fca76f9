"""Enclosing a function of one input towards infinity, or towards an open end."""

from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from math import factorial
from typing import Literal

from flint import fmpq

from symcirc.kernel.claims import Enclosure
from symcirc.kernel.errors import Rejected, require
from symcirc.kernel.evaluate import Intervals, derivatives, unfold
from symcirc.kernel.facts import rule
from symcirc.kernel.gates import (
    ATAN,
    COS,
    ERF,
    EXP,
    FACTORIAL,
    LN,
    PI,
    SIGMOID,
    TAN,
    TANH,
    Gate,
    Polynomial,
    Power,
    TwoPiece,
)
from symcirc.kernel.graph import (
    Algebra,
    Apply,
    Input,
    Node,
    Product,
    Sum,
    X,
    constant,
    order,
    substitute,
    variable,
)
from symcirc.kernel.growth import UNIT, Form, Growth, Monomial, T, height
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.numbers import HALF, ONE, ZERO, exact, working

_THETA = "theta"  # stands for some number in [0, 1]
_SMALL = variable(_THETA)

# Identities for a large positive x.
_FAR: dict[Gate, Node] = {
    SIGMOID: 1 / (1 + EXP(-X)),
    TANH: 2 / (1 + EXP(-2 * X)) - 1,
    ATAN: PI / 2 - ATAN(1 / X),
    # The first two partial sums of the asymptotic series enclose erfc.
    ERF: 1 - EXP(-X * X) * (1 - _SMALL / (2 * X * X)) / (X * PI**HALF),
    # Stirling's formula.
    FACTORIAL: EXP((X + HALF) * LN(X) - X + LN(2 * PI) / 2 + _SMALL / (12 * X)),
}
# g(x) = value - g(-x)
_MIRROR: dict[Gate, int] = {SIGMOID: 1, TANH: 0, ATAN: 0, ERF: 0}


class _Forms(Algebra[Form]):
    def __init__(self, growth: Growth, depth: int, inputs: dict[str, Form]) -> None:
        self.growth, self.depth, self.inputs = growth, depth, inputs

    def input(self, node: Input) -> Form:
        return self.inputs[node.name]

    def sum(self, node: Sum, values: list[Form]) -> Form:
        g = self.growth
        scaled = (g.multiply(g.number(w), u) for w, u in zip(node.weights, values, strict=True))
        return g.add(g.number(node.offset), *scaled)

    def product(self, node: Product, values: list[Form]) -> Form:
        return reduce(self.growth.multiply, values)

    def gate(self, node: Apply, value: Form) -> Form:
        g, gate = self.growth, node.gate
        if not node.inputs:
            g.constant(node)
            return g.number(node)
        span = g.values(value)
        with suppress(Rejected):
            return self._special(gate, value, span)
        return self._taylor(gate, value)

    def _formula(self, f: Node, x: Form) -> Form:
        inputs = {"x": x, _THETA: self.growth.number(Interval(ZERO, ONE))}
        return _Forms(self.growth, self.depth, inputs).walk(f)

    def _special(self, gate: Gate, u: Form, span: Interval) -> Form:
        g = self.growth
        if isinstance(gate, TwoPiece) and (piece := gate.piece(span)):
            gate = piece
        if isinstance(gate, Polynomial):
            return self._horner([constant(c) for c in gate.numbers], u)
        if isinstance(gate, Power) and gate.integer is not None and 0 < gate.integer <= 8:
            return reduce(g.multiply, [u] * gate.integer)
        if gate == TAN and isinstance(pole := u.get(UNIT), Node) and COS(pole).rational == ZERO:
            return self._formula(-1 / TAN(X), g.add(u, g.number(-pole)))
        lead, rest = g.factored(u)  # Monomials are positive, so `rest` has the sign of u.
        if isinstance(gate, Power):
            return g.multiply(
                {g.raised(lead, gate.exponent): constant(1)}, self._taylor(gate, rest)
            )
        if gate == LN:
            return g.add(g.log(lead), self._taylor(LN, rest))
        if gate == EXP:
            return self._exp(u)
        require(gate in _FAR and g.trend(lead) > 0, "no formula applies")
        if span.above(ONE):
            return self._formula(_FAR[gate], u)
        require(gate in _MIRROR and span.below(-ONE), "no formula applies")
        return self._formula(_MIRROR[gate] - substitute(_FAR[gate], {"x": -X}), u)

    def _exp(self, u: Form) -> Form:
        """The growing terms move into a monomial, as far as their coefficients are known."""
        g, lead = self.growth, UNIT
        rest = dict(u)
        for m, c in u.items():
            if g.trend(m) > 0 and height(m) < 4:
                if isinstance(c, Node):
                    del rest[m]
                else:
                    pivot = exact(c.lower if c.above(ZERO, strictly=True) else c.upper)
                    rest[m], c = c - Interval.point(pivot), constant(pivot)
                if g.sign(c):
                    lead = g.times(lead, Monomial(ZERO, ((m, c),)))
        return g.multiply({lead: constant(1)}, self._taylor(EXP, rest))

    def _horner(self, coefficients: Sequence[Node | Interval], u: Form) -> Form:
        g, result = self.growth, Form()
        for c in reversed(coefficients):
            result = g.add(g.multiply(result, u), g.number(c))
        return result

    def _taylor(self, gate: Gate, u: Form) -> Form:
        """Taylor's formula about the limit of u, with Lagrange's remainder; else an interval."""
        g = self.growth
        span, centre = g.values(u), u.get(UNIT, constant(0))
        whole = gate.enclose(span)
        small = {m: c for m, c in u.items() if m != UNIT}
        if isinstance(centre, Node) and all(g.trend(m) < 0 for m in small):
            with suppress(Rejected):
                slopes = derivatives(gate(X), "x", self.depth)
                known = Intervals({"x": span.hull(g.constant(centre))}).run(order(*slopes), {})
                last = known[slopes.pop()] * fmpq(1, factorial(self.depth))
                first = [substitute(s, {"x": centre}) / factorial(k) for k, s in enumerate(slopes)]
                return self._horner([*first, last], small)
        return g.number(whole)


@rule
def dominance(
    f: Node, box: Box, towards: Literal["inf", "-inf", "lower", "upper"], depth: int, precision: int
) -> Enclosure:
    """f on a cell, from its growth in a parameter t >= 2.

    The input is t, -t, lower + 1/t or upper - 1/t, as `towards` says. f is expanded in products
    of powers, logarithms and exponentials of t, with `depth` terms of Taylor's formula at each
    gate, Stirling's formula, and the asymptotic series of erf. Then the dominant term is
    factored out.
    """
    name, cell = box.only()
    require(f.inputs <= {name} and 1 <= depth <= 8, "the function or the depth does not fit")
    sign = ONE if towards in ("inf", "lower") else -ONE
    with working(precision):
        if towards in ("inf", "-inf"):
            growth = Growth(cell * sign)
            x: Form = {T: constant(sign)}
        else:
            end = exact(cell.lower if towards == "lower" else cell.upper)
            growth = Growth(Power(constant(-1)).enclose((cell - Interval.point(end)) * sign))
            x = growth.add(growth.number(end), {growth.over(UNIT, T): constant(sign)})
        return Enclosure(f, box, growth.values(_Forms(growth, depth, {name: x}).walk(unfold(f))))
