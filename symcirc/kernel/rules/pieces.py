"""Piecewise rational functions of one input, exactly: their pieces, values, bounds and knots."""

from math import isqrt
from typing import Literal

from flint import fmpq, fmpz

from symcirc.kernel import ratios
from symcirc.kernel.algebraic import Real, ball_at, between
from symcirc.kernel.claims import (
    Claim,
    Enclosure,
    Measure,
    Phrase,
    Refuted,
    Same,
    Span,
    Subject,
    Value,
)
from symcirc.kernel.errors import Rejected, require
from symcirc.kernel.extremes import Candidate, extremes
from symcirc.kernel.facts import Fact, rule
from symcirc.kernel.gates import LOG2, AlgebraicSpline, TwoPiece, polynomial
from symcirc.kernel.gates.algebraic import real_constant, real_value
from symcirc.kernel.graph import Apply, Node, Rebuild, Sum, affine, constant, substitute, variable
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.limits import PRECISION
from symcirc.kernel.numbers import height, working
from symcirc.kernel.piecewise import Piecewise, agree, common_cells, cuts_of, degree, place
from symcirc.kernel.propagate import Propagation, is_rational, opened, propagate
from symcirc.kernel.ratios import Piece, Ratio
from symcirc.kernel.sizes import allowance
from symcirc.kernel.work import USUAL, Meter, metered


def _where(box: Box) -> Phrase:
    name, side = box.only()
    return f" for {name} in ", Span.of(side)


def _side(f: Node, box: Box) -> tuple[str, Interval]:
    name, side = box.only()
    require(f.inputs <= variable(name).inputs, "the function has another input")
    return name, side


class Pieces(Claim, frozen=True):
    """On the box, f is this piecewise rational function, and is undefined exactly where it is."""

    f: Node
    box: Box
    function: Piecewise

    def phrase(self) -> Phrase:
        yield self.f
        function = self.function
        if self.box.only()[1].is_point or function.fault():
            count = sum(piece is not None for piece in function.pieces)
            yield f" is made of {count:,} rational function{'s' * (count != 1)}"
            yield "" if function.defined else ", where it is defined,"
        else:
            knots, pieces = function.spline()
            yield f" is a spline of degree {degree(pieces)}"
            yield f" with {len(knots):,} knot{'s' * (len(knots) != 1)}"
        yield from _where(self.box)


@rule
def pieces(f: Node, box: Box, work: int) -> Pieces:
    """The pieces of f on a box with one side, by exact propagation from the input to the sink.

    Gates that are formulas are written out; every other gate must be a polynomial, an integer
    power, or two polynomials with a knot. Such a gate cuts each cell where its argument meets the
    knot. A negative power is undefined where its argument is zero. Equal neighbours are merged.
    `work` is the most that the checker is asked to spend, and has no part in the claim.
    """
    name, side = _side(f, box)
    with metered(work) as meter:
        return Pieces(f, box, propagate(f, name, *cuts_of(side), meter))


@rule
def value(pieces: Fact[Pieces], at: Node, precision: int) -> Value:
    """f at a rational number or a ``root`` constant, from the piece that holds there.

    The value is exact if it is rational, and otherwise enclosed in ball arithmetic.
    """
    claim, x = pieces.claim, real_value(at)
    if x is None:
        raise Rejected("the point is not a rational number or an algebraic constant")
    with metered(USUAL) as meter:
        values = _values(claim.function.at(x), x, precision, meter)
    return Value(claim.f, ((claim.box.only()[0], at),), values)


def _values(u: Piece, x: Real, precision: int, meter: Meter) -> Interval:
    if (number := ratios.rational_value(u, x, meter)) is not None:
        return Interval.point(number)
    with working(precision):
        meter.compute(ratios.size(u)[0], precision, 16 + isqrt(precision))
        return Interval.around(ratios.on_balls(u)(ball_at(x, precision)))


class Bounds(Enclosure, frozen=True):
    """An enclosure, with the places where its ends were found. These are no part of the claim."""

    lowest: Candidate
    highest: Candidate


@rule
def bounds(pieces: Fact[Pieces], bits: int, work: int) -> Bounds:
    """The range of f, which must be defined on all of the box.

    The candidates are the values and one-sided limits at the ends of each cell, and the values at
    the real roots of the derivative. A rational bound is exact, and is open unless it is attained.
    An irrational one is rounded outward, with a relative error of at most 2^-bits.
    """
    claim = pieces.claim
    require(claim.function.defined, "the function is undefined on part of the box")
    require(bits >= 1, "the bits must be positive")
    PRECISION.check(bits)
    with metered(work) as meter:
        return Bounds(claim.f, claim.box, *extremes(claim.function, bits, meter))


@rule
def same(first: Fact[Pieces], second: Fact[Pieces], work: int) -> Claim:
    """Decide whether two functions, each defined on all of the same box, are equal there.

    They are if their pieces agree on each common cell. If not, one point refutes it.
    """
    f, g = first.claim, second.claim
    require(f.box == g.box, "the functions have different domains")
    require(f.function.defined and g.function.defined, "a function is undefined somewhere")
    claim = Same(f.f, g.f, f.box)
    with metered(work) as meter:
        if (found := _difference(f.function, g.function, meter)) is None:
            return claim
        x, values = found
        return Refuted(claim, Value(f.f - g.f, ((f.box.only()[0], real_constant(x)),), values))


def _difference(f: Piecewise, g: Piecewise, meter: Meter) -> tuple[Real, Interval] | None:
    """A point where f and g differ, and an enclosure of f - g there that leaves out 0."""
    meter.spend(len(f.pieces) + len(g.pieces))
    for start, end, u, v in common_cells(f, g):
        x, stop = place(start), place(end)
        if u == v or (x == stop and agree(u, v, x)):
            continue
        gap = u - v
        if x != stop:
            x = between(x, stop)
            while not ratios.value(gap, x, meter):
                x = between(x, stop)
        precision = 64
        while fmpq(0) in (values := _values(gap, x, precision, meter)):
            precision *= 2
        return x, values
    return None


Feature = Literal["knots", "degree", "coefficient size"]
_WORDS = {
    "knots": "the number of knots",
    "degree": "the degree",
    "coefficient size": "the largest logarithmic size of a coefficient",
}


class SplineFeature(Subject, frozen=True):
    f: Node
    box: Box
    feature: Feature

    @property
    def label(self) -> str:
        return self.feature

    def phrase(self) -> Phrase:
        return f"{_WORDS[self.feature]} of the spline ", self.f, *_where(self.box)


@rule
def spline(pieces: Fact[Pieces], feature: Feature) -> Measure:
    """A feature of f, which must be continuous and piecewise polynomial on more than a point.

    The knots are the inner points where the polynomial changes. A constant has degree 0. The
    coefficient size is log2 max(|p|, |q|) over all coefficients p/q of powers of the input.
    """
    claim = pieces.claim
    subject, (knots, polys) = SplineFeature(claim.f, claim.box, feature), claim.function.spline()
    if feature == "coefficient size":
        most = max((height(c) for poly in polys for c in poly.coeffs()), default=fmpz(1))
        return Measure.exactly(subject, LOG2(constant(fmpq(most))))
    return Measure.exactly(subject, len(knots) if feature == "knots" else degree(polys))


class Parts(Claim, frozen=True):
    """On the box, f is `outer` with these piecewise rational functions for its other inputs."""

    f: Node
    box: Box
    outer: Node
    inner: tuple[tuple[str, Piecewise], ...]

    def phrase(self) -> Phrase:
        return self.f, f" has {len(self.inner):,} piecewise rational parts", *_where(self.box)


class _Outer(Rebuild):
    """Puts a new input in place of each largest piecewise rational part that has a knot."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.kinked: dict[Node, bool] = {}  # for the piecewise rational nodes only
        self.inputs: dict[Node, Node] = {}

    def named(self, node: Node) -> Node:
        if not self.kinked.get(node):
            return node
        return self.inputs.setdefault(node, variable(f"{self.name}_{len(self.inputs)}"))

    def step(self, node: Node, values: list[Node]) -> Node:
        gate = node.gate if isinstance(node, Apply) else None
        if all(arg in self.kinked for arg in node.args) and (gate is None or is_rational(gate)):
            knot = isinstance(gate, TwoPiece | AlgebraicSpline)
            self.kinked[node] = knot or any(self.kinked[arg] for arg in node.args)
            return node
        if not isinstance(node, Sum):
            return super().step(node, [self.named(value) for value in values])
        terms = list(zip(node.weights, values, strict=True))
        part = affine(term for term in terms if self.kinked.get(term[1]))
        self.kinked[part] = bool(part.args)
        rest = affine((term for term in terms if not self.kinked.get(term[1])), node.offset)
        return rest + self.named(part)


@rule
def rational_parts(f: Node, box: Box, work: int) -> Parts:
    """The pieces, as in ``pieces``, of each largest piecewise rational part of f that has a knot.

    In a sum that also has other terms, all such terms together are one part.
    """
    name, side = _side(f, box)
    with metered(work) as meter:
        nodes, outer = opened(f, meter), _Outer(name)
        formula = outer.named(outer.run(nodes, {})[nodes[-1]])
        walk, known = Propagation(name, *cuts_of(side), meter).walk, dict[Node, Piecewise]()
        inner = [(min(new.inputs), walk(old, known)) for old, new in outer.inputs.items()]
    return Parts(f, box, formula, tuple(inner))


@rule
def piece(parts: Fact[Parts], cell: Interval) -> Same:
    """f on a cell where each of its piecewise rational parts is one rational function.

    Each part is replaced by its piece P/Q, with Q monic, written with polynomial gates. At a closed
    end of the cell another piece may hold, if it has the same value there.
    """
    claim = parts.claim
    name, side = claim.box.only()
    require(cell.within(side), "the cell reaches outside the box")
    with allowance(claim.f):
        formulas = {new: _formula(part.on(cell), variable(name)) for new, part in claim.inner}
        return Same(claim.f, substitute(claim.outer, formulas), Box({name: cell}))


def _formula(u: Piece, x: Node) -> Node:
    if isinstance(u, Ratio):
        return _formula(u.above, x) / _formula(u.below, x)
    return polynomial(u.coeffs(), x)
