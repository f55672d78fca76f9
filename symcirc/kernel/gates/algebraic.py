"""Gates that hold an algebraic number: a constant, and a 1-spline with an irrational knot.

The number is stored as a place k and the integer coefficients of a polynomial, constant term first:
it is the k-th distinct real root from the left, counting from 0. A 1-spline stores the lengths of
its two polynomials, then their coefficients, then its knot.
"""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from typing import Self

from flint import arb, arb_series, ctx, fmpq, fmpq_poly, fmpz

from symcirc.kernel.algebraic import Real, Root
from symcirc.kernel.errors import Rejected, require
from symcirc.kernel.gates.base import Gate
from symcirc.kernel.gates.piecewise import THRESHOLD, Polynomial, TwoPiece, polynomial
from symcirc.kernel.graph import Apply, Node, constant
from symcirc.kernel.interval import Interval
from symcirc.kernel.numbers import HALF, INF, exact
from symcirc.kernel.roots import real_roots
from symcirc.kernel.work import Meter


@lru_cache(maxsize=64)
def _roots(coefficients: tuple[fmpz, ...]) -> list[Real]:
    """The knots of one circuit often share their polynomial."""
    return real_roots(fmpq_poly(list(coefficients)), -INF, INF, Meter())


def _irrational(x: Real) -> Root:
    """The number with its minimal polynomial."""
    x = x.simplest(Meter()) if isinstance(x, Root) else x
    if not isinstance(x, Root):
        raise Rejected("a root that is held as irrational is rational")
    return x


def _stored(root: Root) -> list[fmpq]:
    return [fmpq(bisect_left(_roots(root.polynomial), root)), *map(fmpq, root.polynomial)]


def _restored(numbers: Sequence[fmpq]) -> Root:
    place, *coefficients = numbers
    require(all(n.q == 1 for n in numbers), "an algebraic number is stored as integers")
    require(Polynomial(coefficients).degree > 1, "an irrational root needs degree 2 or more")
    roots = _roots(tuple(c.p for c in coefficients))
    require(0 <= place < len(roots), "a polynomial has no such real root")
    return _irrational(roots[int(place.p)])


class Algebraic(Gate):
    """The constant function whose value is an irrational algebraic number."""

    kind = "root"

    def __init__(self, root: Root) -> None:
        self.root = _irrational(root)
        super().__init__(_stored(self.root))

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
        self.knot = knot = _irrational(knot)
        self.left, self.right = Polynomial(left), Polynomial(right)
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

    def definition(self, arg: Node) -> Node:
        change = polynomial((self.right.poly - self.left.poly).coeffs(), arg)
        return polynomial(self.left.numbers, arg) + change * THRESHOLD(
            arg - real_constant(self.knot)
        )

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
