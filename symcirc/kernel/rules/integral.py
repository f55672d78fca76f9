"""Integrals of a function of one input: cell by cell, with a tail at infinity."""

from itertools import pairwise

from flint import arb, arb_series

from symcirc.kernel.claims import Enclosure, Measure, Phrase, Span, Subject
from symcirc.kernel.errors import Rejected, require
from symcirc.kernel.evaluate import Intervals, Series
from symcirc.kernel.facts import Fact, rule
from symcirc.kernel.graph import Node, constant, variable
from symcirc.kernel.interval import Interval
from symcirc.kernel.limits import Limit
from symcirc.kernel.numbers import ZERO, coefficients, exact, working
from symcirc.kernel.sizes import allowance

TERMS = Limit("terms on one cell of an integral", 256)
ACCURACY = Limit("bits of precision on one cell of an integral", 2048)


class Integral(Subject, frozen=True):
    f: Node
    name: str
    over: Interval

    @property
    def label(self) -> str:
        return "integral"

    def phrase(self) -> Phrase:
        return "the integral of ", self.f, f" for {self.name} in ", Span.of(self.over)


def _measure(subject: Integral, values: Interval) -> Measure:
    return Measure(subject, constant(exact(values.lower)), constant(exact(values.upper)))


@rule
def cell(f: Node, name: str, over: Interval, terms: int, precision: int) -> Measure:
    """The integral over a bounded interval with middle m and radius r.

    With no `terms` it lies in 2r times the interval enclosure of f. Otherwise `terms` is an even
    n, and f must be analytic on the interval. By Lagrange's remainder the integral is then
    Σ a_k 2r^(k+1) / (k+1) over even k <= n, where a_k is the k-th Taylor coefficient at m for
    k < n, and a_n is some value that the n-th coefficient takes on the interval.
    """
    require(terms >= 0 and terms % 2 == 0, "the number of terms must be even")
    subject, radius = Integral(f, name, over), over.radius
    require(f.inputs <= variable(name).inputs, "f has another input")
    TERMS.check(terms)
    ACCURACY.check(precision)
    with working(precision, terms + 1), allowance(f):
        if not terms:
            return _measure(subject, Intervals({name: over}).walk(f) * (2 * radius))
        *known, _ = _taylor(f, name, arb(over.middle), terms + 1)
        known.append(_taylor(f, name, over.ball(), terms + 1)[terms])
        parts = (known[k] * arb(radius) ** (k + 1) * 2 / (k + 1) for k in range(0, terms + 1, 2))
        return _measure(subject, Interval.around(sum(parts, arb(0))))


def _taylor(f: Node, name: str, at: arb, terms: int) -> list[arb]:
    return coefficients(Series({name: arb_series([at, 1], prec=terms)}).walk(f), terms)


@rule
def tail(f: Node, over: Interval, decay: Fact[Enclosure]) -> Measure:
    """The integral from a != 0 outward to infinity is in [c, d] / |a|, if x² f(x) is in [c, d]."""
    name, known = decay.claim.box.only()
    require(f.inputs <= {name}, "f has another input")
    require(decay.claim.f is variable(name) ** 2 * f, "the premise is not about x^2 times f")
    require(over.within(known), "the premise covers too little")
    start = exact(abs(over).lower)
    require(start > 0 and not over.is_bounded, "a tail is unbounded, and stays away from 0")
    return _measure(Integral(f, name, over), decay.claim.values * (1 / start))


@rule
def join(parts: tuple[Fact[Measure], ...]) -> Measure:
    """The integral over adjacent intervals, given from left to right, is the sum over them.

    Where two meet, one must hold the point, so that f is known to be defined there.
    """
    subjects, total = list[Integral](), Interval.point(ZERO)
    for claim in (part.claim for part in parts):
        lower, upper = (end.rational if end else None for end in (claim.lower, claim.upper))
        if not isinstance(claim.subject, Integral) or lower is None or upper is None:
            raise Rejected("a part is not an integral between two rationals")
        subjects.append(claim.subject)
        with working(1 << 12):
            total = (total + Interval(lower, upper)).shortened()
    require(len(subjects) > 0, "there is nothing to join")
    for left, right in pairwise(subjects):
        require((left.f, left.name) == (right.f, right.name), "the integrands differ")
        require(left.over.upper == right.over.lower, "the intervals are not adjacent")
        require(not (left.over.upper_open and right.over.lower_open), "a point is left out")
    first = subjects[0]
    return _measure(Integral(first.f, first.name, first.over.hull(subjects[-1].over)), total)
