"""Polynomial gates, and gates made of two polynomials: 1-splines, the threshold and signum."""

from collections.abc import Sequence
from typing import Self

from flint import arb, arb_poly, arb_series, ctx, fmpq, fmpq_poly

from symcirc.kernel.effort import cost, spend
from symcirc.kernel.errors import Rejected, require
from symcirc.kernel.gates.base import Gate, centred, spread
from symcirc.kernel.graph import Node, affine, constant
from symcirc.kernel.interval import Interval
from symcirc.kernel.limits import BITS, DEGREE
from symcirc.kernel.numbers import INF, ONE, ZERO, finite


class Polynomial(Gate):
    """A polynomial with rational coefficients, constant term first."""

    kind = "polynomial"

    def __init__(self, coefficients: Sequence[fmpq]) -> None:
        DEGREE.check(len(coefficients))
        length = max((k + 1 for k, c in enumerate(coefficients) if c), default=0)
        super().__init__(coefficients[:length])
        self.degree = length - 1

    @classmethod
    def restore(cls, numbers: Sequence[fmpq], formulas: Sequence[Node]) -> Self:
        [] = formulas
        return cls(numbers)

    @property
    def poly(self) -> fmpq_poly:
        return fmpq_poly(list(self.numbers))

    def written_out(self, u: Node) -> Node:
        """The polynomial as a sum of powers of `u`."""
        return affine([(ZERO, u), *((c, u**k) for k, c in enumerate(self.numbers) if c)])

    def fold(self, arg: Node) -> Node | None:
        if arg.rational is None:
            return None
        BITS.check(arg.rational.height_bits() * self.degree)
        spend(self.degree * (1 + arg.rational.height_bits() * self.degree // 4096))
        return constant(self.poly(arg.rational))

    def enclose(self, u: Interval) -> Interval:
        """Horner's scheme in interval arithmetic."""
        spend(len(self.numbers) * (24 + cost()))
        result = Interval.point(ZERO)
        for c in reversed(self.numbers):
            result = (result * u + Interval.point(c)).shortened()
        return result

    def ball(self, u: arb) -> arb:
        spend(len(self.numbers) * (1 + cost() // 16))
        return finite(arb_poly(list(self.numbers))(u))

    def disc(self, u: arb) -> arb:
        """If p(c + w) = Σ a_k w^k, then |p(c + w) - p(c)| <= Σ_(k>0) |a_k| r^k."""
        c, r = spread(u)
        spend(4 * cost(terms=len(self.numbers)))
        first, *rest = arb_poly(list(self.numbers))(arb_poly([c, 1])).coeffs() or [arb(0)]
        return centred(first, r * arb_poly([abs(a) for a in rest])(r))

    def series(self, u: arb_series) -> arb_series:
        if u.length() <= 2:
            spend(4 * cost(terms=len(self.numbers)))
            return arb_series(arb_poly(list(self.numbers))(arb_poly(u.coeffs())), prec=u.prec)
        spend(len(self.numbers) * (2 + cost(terms=ctx.cap) // 4))
        result = arb_series([], prec=u.prec)
        for c in reversed(self.numbers):
            result = result * u + c
        return result

    def derivative(self, u: Node) -> Node:
        return polynomial([k * c for k, c in enumerate(self.numbers)][1:], u)


def polynomial(coefficients: Sequence[fmpq], u: Node) -> Node:
    """A polynomial in `u`: one gate, or none if it is affine."""
    gate = Polynomial(coefficients)
    return gate(u) if gate.degree > 1 else gate.written_out(u)


class TwoPiece(Gate):
    """One polynomial for u < knot and another for u >= knot. If continuous, it is a 1-spline."""

    kind = "two-piece"

    def __init__(self, knot: fmpq, left: Sequence[fmpq], right: Sequence[fmpq]) -> None:
        self.knot, self.left, self.right = knot, Polynomial(left), Polynomial(right)
        pieces = (*self.left.numbers, *self.right.numbers)
        super().__init__((knot, fmpq(len(self.left.numbers)), *pieces))
        self.degree = max(self.left.degree, self.right.degree, 0)
        self.continuous = self.left(constant(knot)) is self.right(constant(knot))
        # The inputs on which the gate equals its left piece, and its right piece.
        self.sides = Interval(-INF, knot, True, not self.continuous), Interval(knot, INF)

    @classmethod
    def restore(cls, numbers: Sequence[fmpq], formulas: Sequence[Node]) -> Self:
        [knot, length, *pieces], [] = numbers, formulas
        require(length.q == 1 and 0 <= length <= len(pieces), "a two-piece gate is malformed")
        return cls(knot, pieces[: int(length.p)], pieces[int(length.p) :])

    @property
    def name(self) -> str:
        return _NAMES.get(self, "spline" if self.continuous else "step")

    def piece(self, u: Interval) -> Polynomial | None:
        """The polynomial that the gate equals on all of `u`, if there is one."""
        if u.within(self.sides[1]):
            return self.right
        return self.left if u.within(self.sides[0]) else None

    def fold(self, arg: Node) -> Node | None:
        if arg.rational is None:
            return None
        return (self.left if arg.rational < self.knot else self.right)(arg)

    def enclose(self, u: Interval) -> Interval:
        parts = [
            piece.enclose(part)
            for piece, side in zip((self.left, self.right), self.sides, strict=True)
            if (part := u.meet(side))
        ]
        return parts[0].hull(parts[-1])

    def _strictly_on(self, u: arb) -> Polynomial:
        if u < self.knot or u > self.knot:
            return self.left if u < self.knot else self.right
        raise Rejected(f"{self.name} has its knot nearby")

    def ball(self, u: arb) -> arb:
        if u < self.knot or u > self.knot:
            return self._strictly_on(u).ball(u)
        return super().ball(u)

    def disc(self, u: arb) -> arb:
        """Away from the knot the gate is one polynomial, which continues it to the disc."""
        return self._strictly_on(u).disc(u)

    def series(self, u: arb_series) -> arb_series:
        return self._strictly_on(u[0]).series(u)

    def slope(self) -> "TwoPiece":
        """The derivative away from the knot."""
        left, right = (piece.poly.derivative().coeffs() for piece in (self.left, self.right))
        return TwoPiece(self.knot, left, right)


RELU = TwoPiece(ZERO, [], [ZERO, ONE])
ABS = TwoPiece(ZERO, [ZERO, -ONE], [ZERO, ONE])
THRESHOLD = TwoPiece(ZERO, [], [ONE])
SIGNUM = TwoPiece(ZERO, [-ONE], [ONE])
_NAMES = {RELU: "relu", ABS: "abs", THRESHOLD: "threshold", SIGNUM: "signum"}


def maximum(a: Node, b: Node) -> Node:
    a, b = (b, a) if a.inputs and not b.inputs else (a, b)
    return a + RELU(b - a)


def minimum(a: Node, b: Node) -> Node:
    a, b = (b, a) if a.inputs and not b.inputs else (a, b)
    return a - RELU(a - b)
