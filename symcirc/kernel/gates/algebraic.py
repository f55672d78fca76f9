"""Gates that hold an algebraic number: a constant, and a 1-spline with an irrational knot.

The number is stored as a place k and a polynomial: it is the k-th distinct real root from the
left, counting from 0.
"""

from collections.abc import Sequence
from typing import Self

from flint import arb, arb_series, ctx, fmpq, fmpq_poly

from symcirc.kernel.algebraic import Real, Root
from symcirc.kernel.errors import Rejected, require
from symcirc.kernel.gates.base import Gate
from symcirc.kernel.gates.piecewise import Polynomial, TwoPiece
from symcirc.kernel.graph import Apply, Node, constant
from symcirc.kernel.interval import Interval
from symcirc.kernel.numbers import HALF, INF, exact
from symcirc.kernel.roots import isolate, real_roots
from symcirc.kernel.work import Meter


def _stored(root: Root) -> list[fmpq]:
    poly = fmpq_poly(root.of.poly)
    return [fmpq(len(isolate(poly, -INF, root, Meter())) - 1), *poly.coeffs()]


def _restored(numbers: Sequence[fmpq]) -> Root:
    place, *coefficients = numbers
    poly = Polynomial(coefficients).poly
    require(poly.degree() > 1, "an algebraic number needs a polynomial of degree 2 or more")
    roots = real_roots(poly, -INF, INF, Meter())
    require(place.q == 1 and 0 <= place < len(roots), "a polynomial has no such real root")
    root = roots[int(place.p)]
    if not isinstance(root, Root):
        raise Rejected("a root that is stored as irrational is rational")
    return root


class Algebraic(Gate):
    """The constant function whose value is an irrational algebraic number."""

    kind = "root"

    def __init__(self, root: Root) -> None:
        super().__init__(_stored(root))
        self.root = root

    @classmethod
    def restore(cls, numbers: Sequence[fmpq], formulas: Sequence[Node]) -> Self:
        [] = formulas
        return cls(_restored(numbers))

    def definition(self, arg: Node) -> Node | None:
        """A quadratic irrational is written with a square root."""
        if self.root.of.degree != 2:
            return None
        place, c, b, a = self.numbers
        centre = -b / (2 * a)
        return arg * 0 + constant(centre**2 - c / a) ** HALF * (2 * place - 1) + centre

    def enclose(self, u: Interval) -> Interval:
        return self.root.enclose(ctx.prec)

    def disc(self, u: arb) -> arb:
        return self.ball(u)

    def series(self, u: arb_series) -> arb_series:
        return arb_series([self.root.ball(ctx.prec)], prec=u.prec)

    def derivative(self, u: Node) -> Node:
        return u * 0


def real_constant(x: Real) -> Node:
    """A real algebraic number as a node."""
    x = x.simplest(Meter()) if isinstance(x, Root) else x
    return Algebraic(x)(constant(0)) if isinstance(x, Root) else constant(x)


def real_value(node: Node) -> Real | None:
    """The inverse of `real_constant`."""
    if isinstance(node, Apply) and isinstance(node.gate, Algebraic) and node.args[0].rational == 0:
        return node.gate.root
    return node.rational


class AlgebraicSpline(Gate):
    """A 1-spline whose knot is irrational. Its two polynomials agree there."""

    kind = "algebraic-spline"
    continuous = True

    def __init__(self, knot: Root, left: Sequence[fmpq], right: Sequence[fmpq]) -> None:
        self.knot, self.left, self.right = knot, Polynomial(left), Polynomial(right)
        jump = self.left.poly - self.right.poly
        Meter().shift(jump.length(), jump.numer().height_bits() + knot.of.bits)
        require(knot.is_root_of(jump.numer()), "the pieces of a 1-spline differ at its knot")
        lengths = fmpq(len(self.left.numbers)), fmpq(len(self.right.numbers))
        super().__init__((*lengths, *self.left.numbers, *self.right.numbers, *_stored(knot)))
        self.degree = max(self.left.degree, self.right.degree, 0)

    @classmethod
    def restore(cls, numbers: Sequence[fmpq], formulas: Sequence[Node]) -> Self:
        [m, n, *rest], [] = numbers, formulas
        require(all(k.q == 1 and 0 <= k <= len(rest) for k in (m, n)), "a 1-spline is malformed")
        middle, end = int(m.p), int((m + n).p)
        return cls(_restored(rest[end:]), rest[:middle], rest[middle:end])

    @property
    def name(self) -> str:
        return "spline"

    def fold(self, arg: Node) -> Node | None:
        if arg.rational is None:
            return None
        return (self.left if self.knot > arg.rational else self.right)(arg)

    def enclose(self, u: Interval) -> Interval:
        """Each piece is enclosed on its own side, and a little way past the knot."""
        near = self.knot.enclose(ctx.prec)
        sides = Interval(-INF, exact(near.upper)), Interval(exact(near.lower), INF)
        parts = [
            piece.enclose(part)
            for piece, side in zip((self.left, self.right), sides, strict=True)
            if (part := u.meet(side))
        ]
        return parts[0].hull(parts[-1])

    def _strictly_on(self, u: arb) -> Polynomial:
        knot = self.knot.ball(ctx.prec)
        require(u < knot or u > knot, "a spline has its knot nearby")
        return self.left if u < knot else self.right

    def disc(self, u: arb) -> arb:
        return self._strictly_on(u).disc(u)

    def series(self, u: arb_series) -> arb_series:
        return self._strictly_on(u[0]).series(u)


def one_spline(knot: Real, left: Sequence[fmpq], right: Sequence[fmpq]) -> Gate:
    """The gate that is one polynomial up to the knot and another beyond."""
    if isinstance(knot, Root):
        return AlgebraicSpline(knot, left, right)
    return TwoPiece(knot, left, right)
