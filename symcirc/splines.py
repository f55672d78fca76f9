"""Splines: what a one-input circuit of 1-splines computes (DasGupta and Schnitger, Remark 2.1)."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

from flint import fmpq, fmpq_poly

from symcirc.circuit import Circuit
from symcirc.formats import values
from symcirc.formats.values import DomainLike, FunctionLike, NumberLike
from symcirc.kernel.algebraic import Real, Root, sign_at
from symcirc.kernel.certificate import Certificate
from symcirc.kernel.errors import InputError, LimitError, Rejected
from symcirc.kernel.facts import Fact
from symcirc.kernel.gates import RELU, Polynomial, polynomial
from symcirc.kernel.gates.algebraic import one_spline, real_value
from symcirc.kernel.graph import Node, affine, variable
from symcirc.kernel.interval import LINE, Box, Interval
from symcirc.kernel.numbers import INF, ONE
from symcirc.kernel.piecewise import cuts_of, degree
from symcirc.kernel.roots import real_roots as _real_roots
from symcirc.kernel.rules import pieces as rules
from symcirc.kernel.work import WORK, Meter
from symcirc.quantity import Quantity
from symcirc.search.exact import allowance

__all__ = ["Root", "Spline", "flatten", "real_roots"]


class Spline:
    """A continuous piecewise polynomial, in canonical form: neighbouring pieces differ.

    `knots` are the inner knots in increasing order, and `pieces` has one more entry: the
    coefficients of each polynomial in powers of the input, constant term first. A knot is a
    rational number or a `Root`. The domain is the whole line unless one is given.
    Two splines are ``==`` exactly when they are the same function on the same domain.
    """

    domain: Interval
    input: str
    _knots: Sequence[Real]
    _polys: Sequence[fmpq_poly]

    def __init__(
        self,
        knots: Iterable[NumberLike],
        pieces: Iterable[Iterable[NumberLike]],
        domain: DomainLike = None,
    ) -> None:
        self.input, self.domain = _domain(domain, ()).only()
        places = [_real(knot) for knot in _listed(knots, "the knots")]
        polys = [_poly(piece) for piece in _listed(pieces, "the pieces")]
        if len(polys) != len(places) + 1:
            raise InputError(f"{len(places)} knots need {len(places) + 1} pieces, not {len(polys)}")
        for a, b in pairwise([self.domain.lower, *places, self.domain.upper]):
            if not a < b:
                raise InputError(f"knots must increase inside the domain, but {b} follows {a}")
        self._knots, self._polys = [], [polys[0]]
        for knot, (left, right) in zip(places, pairwise(polys), strict=True):
            if sign_at(left - right, knot):
                raise InputError(f"the pieces of a spline must agree at its knot {knot}")
            if left != right:
                self._knots.append(knot)
                self._polys.append(right)

    @cached_property
    def knots(self) -> tuple[Real, ...]:
        """The points inside the domain where the polynomial changes."""
        return tuple(self._knots)

    @cached_property
    def pieces(self) -> tuple[tuple[fmpq, ...], ...]:
        """The polynomials from left to right, each with its constant term first."""
        return tuple(map(tuple, map(fmpq_poly.coeffs, self._polys)))

    @cached_property
    def degree(self) -> int:
        """The largest degree of a piece."""
        return degree(self._polys)

    def __call__(self, x: NumberLike) -> Any:
        """The exact value: an `fmpq` at a rational point, and at a `Root` a constant circuit."""
        at = _real(x)
        start, end = cuts_of(self.domain)
        if not start <= at < end:
            raise InputError(f"{at} is outside the spline's domain {self.domain}")
        node = Polynomial(self._polys[bisect_right(self._knots, at)].coeffs())(values.function(at))
        return Circuit(node) if node.rational is None else node.rational

    def to_circuit(self, relu: bool = True) -> Circuit:
        """A circuit of depth 2 with one gate for each knot, which equals the spline on its domain.

        The gate at a knot is the difference of the two pieces up to the knot, and 0 beyond. Where
        that difference is linear it is written as a ReLU, unless `relu` is False.
        """
        x = variable(self.input)
        terms = [(ONE, polynomial(self._polys[-1].coeffs(), x))]
        for knot, (left, right) in zip(self._knots, pairwise(self._polys), strict=True):
            change = left - right
            if relu and change.degree() == 1 and isinstance(knot, fmpq):
                terms.append((-change[1], RELU(affine([(-ONE, x)], knot))))
            else:
                terms.append((ONE, one_spline(knot, change.coeffs(), [])(x)))
        return Circuit(affine(terms), [self.input])

    def as_node(self) -> Node:
        return self.to_circuit().node

    @cached_property
    def _fact(self) -> Fact[rules.Pieces]:
        return _pieces(self.as_node(), Box({self.input: self.domain}), WORK.most)

    @property
    def certificate(self) -> Certificate:
        """That the circuit which was flattened, or else `to_circuit`, is this spline."""
        return Certificate(self._fact)

    def equals(self, f: FunctionLike, work: int | None = None) -> Certificate:
        """Prove that a circuit equals the spline on its domain, or refute it at a point."""
        other = _pieces(values.function(f), self._fact.claim.box, work)
        if not other.claim.function.defined:
            raise InputError(f"{other.claim.f} is undefined on part of {self.domain}")
        units = min(other.arguments["work"] + 256 * len(self._polys), WORK.most)
        return Certificate(rules.same(self._fact, other, units))

    @property
    def knot_count(self) -> Quantity:
        """The number of knots, as the kernel counts them."""
        return Quantity.measured(rules.spline(self._fact, "knots"))

    @property
    def max_degree(self) -> Quantity:
        """The degree, as the kernel finds it."""
        return Quantity.measured(rules.spline(self._fact, "degree"))

    @property
    def coefficient_size(self) -> Quantity:
        """log2 of the largest numerator or denominator among the coefficients; not rounded."""
        return Quantity.measured(rules.spline(self._fact, "coefficient size"))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Spline):
            return NotImplemented
        return (self.domain, self.pieces, self.knots) == (other.domain, other.pieces, other.knots)

    def __hash__(self) -> int:
        return hash((self.domain, len(self._knots), self.pieces[0]))

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_polys": self.pieces}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _polys=[fmpq_poly(list(piece)) for piece in state["_polys"]])

    def __repr__(self) -> str:
        count = len(self._knots)
        knots = f"{count:,} knot{'s' * (count != 1)}"
        return f"<spline of degree {self.degree} with {knots} on {self.domain.rounded()}>"


def flatten(f: FunctionLike, domain: DomainLike = None, work: int | None = None) -> Spline:
    """The canonical spline that a circuit with one input computes, with a certificate.

    `domain` is an interval with rational or infinite ends; by default the whole line. A circuit
    can have exponentially many pieces, so the work is limited: to a few seconds, and more for a
    large circuit. `work` sets another limit, in units of about a microsecond.
    """
    node = values.function(f)
    fact = _pieces(node, _domain(domain, node.inputs), work)
    if fault := fact.claim.function.fault():
        raise InputError(f"the circuit is not a spline: it {fault[1]} {fault[0]}")
    spline = object.__new__(Spline)
    spline.input, spline.domain = fact.claim.box.only()
    (spline._knots, spline._polys), spline._fact = fact.claim.function.spline(), fact
    return spline


def real_roots(coefficients: Iterable[NumberLike]) -> tuple[Real, ...]:
    """The distinct real roots of a polynomial, constant term first, in increasing order."""
    if not (poly := _poly(coefficients)):
        raise InputError("every number is a root of the zero polynomial")
    return tuple(_real_roots(poly, -INF, INF, Meter(WORK.most)))


def _pieces(f: Node, box: Box, work: int | None) -> Fact[rules.Pieces]:
    if work is None:
        units = allowance(f)
    else:
        WORK.check(units := values.integer(work, "work", 1))
    try:
        return rules.pieces(f, box, units)
    except Rejected as error:
        raise InputError(f"cannot flatten the circuit: {error}") from None
    except LimitError as error:
        advice = "" if units == WORK.most else f"; work= allows up to {WORK.most:,}"
        raise LimitError(f"cannot flatten the circuit: {error}{advice}") from None


def _domain(domain: DomainLike, inputs: Iterable[str]) -> Box:
    names = values.natural_order(inputs)
    axes = () if domain is None else values.domain(domain, names)
    if len(names := tuple(axis.name for axis in axes) or names) > 1:
        raise InputError(f"a spline has one input, not {', '.join(names[:8])}")
    if not axes:
        return Box({names[0] if names else "x": LINE})
    span, *others = axes[0].spans
    lower = -INF if span.lower is None else span.lower.rational
    upper = INF if span.upper is None else span.upper.rational
    if others or span.integer or lower is None or upper is None or lower == upper:
        raise InputError(f"a spline needs one interval with distinct rational ends, not {axes[0]}")
    return Box({names[0]: Interval(lower, upper, span.lower_open, span.upper_open)})


def _real(x: NumberLike) -> Real:
    if isinstance(x, Root):
        return x
    if (value := real_value(values.function(x))) is None:
        raise InputError(f"{str(x)[:40]!r} is neither rational nor a root from real_roots")
    return value


def _listed(items: Any, what: str) -> list[Any]:
    if isinstance(items, str) or not isinstance(items, Iterable):
        raise InputError(f"{what} must be a list, not {str(items)[:40]!r}")
    return list(items)


def _poly(coefficients: Any) -> fmpq_poly:
    if isinstance(coefficients, fmpq_poly):
        return fmpq_poly(coefficients.coeffs())
    return Polynomial([values.number(c) for c in _listed(coefficients, "the coefficients")]).poly
