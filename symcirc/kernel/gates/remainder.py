"""The gate that fills a removable singularity."""

from collections.abc import Sequence
from contextlib import suppress
from math import factorial
from typing import Self

from flint import arb, arb_series, fmpq

from symcirc.kernel.errors import Rejected, require
from symcirc.kernel.evaluate import Balls, Discs, Intervals, Series, derivatives
from symcirc.kernel.gates.base import Gate
from symcirc.kernel.graph import Apply, Node, X, constant, order, substitute
from symcirc.kernel.interval import Interval
from symcirc.kernel.limits import Limit
from symcirc.kernel.numbers import ZERO, working

ORDER = Limit("derivatives that vanish at a removable singularity", 48)


class Remainder(Gate):
    """(g(x) - T(x)) / x^k, where T is the Taylor polynomial of g at 0 with k terms.

    g must be analytic at 0, where the gate takes its limit. The value is an average of the
    k-th derivative of g, over k!, along the segment from 0 to x; that bounds it near 0.
    """

    kind, total = "remainder", False

    def __init__(self, body: Node, k: int) -> None:
        require(k >= 1 and body.inputs <= {"x"}, "a remainder gate is malformed")
        ORDER.check(k)
        super().__init__((fmpq(k),), (body,))
        with working(512):
            Discs({"x": arb(0)}).walk(body)
        self.body, self.k, self.slopes = body, k, derivatives(body, "x", k)
        self._nodes = order(*self.slopes)
        self._nest([n.gate for n in self._nodes if isinstance(n, Apply)], len(self._nodes))
        taylor = [
            substitute(g, {"x": constant(0)}) / factorial(i) for i, g in enumerate(self.slopes)
        ]
        self.limit = taylor.pop()
        self.quotient = (body - sum(c * X**i for i, c in enumerate(taylor))) * X**-k

    @classmethod
    def restore(cls, numbers: Sequence[fmpq], formulas: Sequence[Node]) -> Self:
        [k], [body] = numbers, formulas
        require(k.q == 1, "a remainder gate is malformed")
        return cls(body, int(k.p))

    def fold(self, arg: Node) -> Node | None:
        if arg.rational is None:
            return None
        return self.limit if arg.rational == 0 else substitute(self.quotient, {"x": arg})

    def enclose(self, u: Interval) -> Interval:
        found = []
        with suppress(Rejected):
            found.append(Intervals({"x": u}).walk(self.quotient))
        with suppress(Rejected):
            segment = Intervals({"x": u.hull(Interval.point(ZERO))}).run(self._nodes, {})
            found.append(segment[self.slopes[-1]] * fmpq(1, factorial(self.k)))
        if not found:
            raise self.undefined()
        return found[0].meet(found[-1]) or found[0]

    def ball(self, u: arb) -> arb:
        return Balls({"x": u}).walk(self.quotient) if u != 0 else super().ball(u)

    def disc(self, u: arb) -> arb:
        if abs(u.mid()) > 2 * u.rad():
            with suppress(Rejected):
                return Discs({"x": u}).walk(self.quotient)
        discs = Discs({"x": u.union(arb(0))}).run(self._nodes, {})
        return discs[self.slopes[-1]] * fmpq(1, factorial(self.k))

    def series(self, u: arb_series) -> arb_series:
        return Series({"x": u}).walk(self.quotient)

    def derivative(self, u: Node) -> Node:
        """R_k[g]' = R_k[g'] - k R_(k+1)[g], as one checks on each power of x."""
        return Remainder(self.slopes[1], self.k)(u) - self.k * Remainder(self.body, self.k + 1)(u)
