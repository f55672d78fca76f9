"""From enclosures and point values to verdicts, suprema and Lipschitz constants."""

from contextlib import suppress
from functools import reduce
from typing import Literal

from flint import fmpq
from msgspec.structs import replace

from symcirc.kernel import domains
from symcirc.kernel.claims import (
    Claim,
    Domain,
    Enclosure,
    ForAll,
    Measure,
    Phrase,
    Refuted,
    Relation,
    Subject,
    Undecided,
    Value,
    joined,
)
from symcirc.kernel.errors import Rejected, require
from symcirc.kernel.evaluate import Intervals
from symcirc.kernel.facts import Fact, rule
from symcirc.kernel.gates import ABS, maximum
from symcirc.kernel.graph import Node, constant
from symcirc.kernel.interval import LINE, POSITIVE, Interval
from symcirc.kernel.numbers import ZERO, exact, working
from symcirc.kernel.slopes import steepness


class Bounded(Claim, frozen=True):
    """On all of the domain, f is defined and takes values in the interval."""

    f: Node
    domain: Domain
    values: Interval

    def phrase(self) -> Phrase:
        return self.f, " lies in ", self.values, " for all ", *joined(self.domain)


@rule
def chart(f: Node, domain: Domain, enclosure: Fact[Enclosure]) -> Bounded:
    """f on a domain with one span for each variable, from an enclosure on a rational box.

    Where a span from a to b has an irrational end, the enclosure is of f(a + (b - a)x) on
    [0, 1], or on a half-line of f(a + x) or f(b + x).
    """
    domains.well_formed(domain, f)
    g, box, _ = domains.chart(f, domain)
    require(enclosure.claim.f is g, "the enclosure is of another function")
    require(box.within(enclosure.claim.box), "the enclosure covers too little")
    require(g.inputs == f.inputs or not enclosure.remarked, "a limit is taken along one line only")
    return Bounded(f, domain, enclosure.claim.values)


@rule
def union(domain: Domain, along: int, parts: tuple[Fact[Bounded], ...]) -> Bounded:
    """f on a domain, from domains that differ from it on one axis and cover that axis in order."""
    claims = [fact.claim for fact in parts]
    require(len(claims) > 0 and 0 <= along < len(domain), "there is nothing to join")
    domains.well_formed(domain, claims[0].f)
    for claim in claims:
        require(claim.f is claims[0].f, "the parts are about different functions")
        others = (*domain[:along], *claim.domain[along : along + 1], *domain[along + 1 :])
        require(len(others) == len(domain) and claim.domain == others, "a part has other axes")
        require(claim.domain[along].name == domain[along].name, "a part has other axes")
    spans = [span for claim in claims for span in claim.domain[along].spans]
    require(all(domains.covered(s, spans) for s in domain[along].spans), "the parts leave a gap")
    return Bounded(claims[0].f, domain, reduce(Interval.hull, (c.values for c in claims)))


@rule
def holds(
    relation: Relation, margin: Fact[Bounded], hypotheses: tuple[Relation, ...] = ()
) -> ForAll:
    """A relation holds wherever the difference of its sides has the right sign.

    With hypotheses, it is enough that the `leeway` is positive.
    """
    f, values = margin.claim.f, margin.claim.values
    if f is relation.margin and relation.holds(values):
        return _claim(relation, margin.claim.domain, hypotheses)
    require(f is leeway(relation, hypotheses), "the bound does not imply the relation")
    require(values.within(POSITIVE), "the bound does not imply the relation")
    return _claim(relation, margin.claim.domain, hypotheses)


def leeway(relation: Relation, hypotheses: tuple[Relation, ...]) -> Node:
    """A function that is positive only where the relation holds or a hypothesis fails."""

    def room(r: Relation) -> Node:
        return {"==": r.margin * 0, "!=": ABS(r.margin)}.get(r.sign, r.margin)

    return reduce(maximum, (room(h.negated()) for h in hypotheses), room(relation))


def _claim(relation: Relation, domain: Domain, hypotheses: tuple[Relation, ...]) -> ForAll:
    sides = [side for r in (relation, *hypotheses) for side in (r.left, r.right)]
    domains.well_formed(domain, *sides)
    return ForAll(relation, domain, hypotheses)


class Counterexample(Claim, frozen=True):
    """A point, and there the two sides of a relation and their difference."""

    value: Value
    sides: tuple[Interval, ...]  # none at a point where a side takes a limit

    def phrase(self) -> Phrase:
        for index, (name, at) in enumerate(self.value.point):
            yield from (", " if index else "at ", f"{name} = ", at)
        named = zip(("the left side", "the right side"), self.sides, strict=False)
        for index, (words, values) in enumerate((*named, ("the margin", self.value.values))):
            yield f"{', ' if index else ' ' * bool(self.value.point)}{words} is "
            yield from (values.middle,) if values.is_point else ("in ", values)


def _sides(relation: Relation, value: Value) -> tuple[Interval, ...]:
    """Both sides at the point, at a precision that tells them apart if 2,048 bits will."""
    sides: tuple[Interval, ...] = ()
    for precision in (128, 2048):
        with suppress(Rejected), working(precision):
            at = Intervals({name: Intervals({}).walk(x) for name, x in value.point})
            sides = at.walk(relation.left), at.walk(relation.right)
            if sides[0].meet(sides[1]) is None:
                break
    return sides


@rule
def fails(
    relation: Relation,
    domain: Domain,
    margin: Fact[Value],
    hypotheses: tuple[Relation, ...] = (),
    met: tuple[Fact[Value], ...] = (),
) -> Refuted:
    """A claim is false if, at a point of its domain, the hypotheses hold and the relation fails.

    `margin` and `met` are the differences of the sides, at that one point.
    """
    claim, value = _claim(relation, domain, hypotheses), margin.claim
    require(domains.in_domain(dict(value.point), domain), "the point is outside the domain")
    require(value.f is relation.margin, "the value is of another function")
    require(relation.fails(value.values), "the relation may hold at the point")
    require(len(met) == len(hypotheses), "a hypothesis is not met")
    for hypothesis, fact in zip(hypotheses, met, strict=True):
        require(fact.claim.f is hypothesis.margin, "the value is of another function")
        require(fact.claim.point == value.point, "the values are at different points")
        require(hypothesis.holds(fact.claim.values), "a hypothesis is not met")
    return Refuted(claim, Counterexample(value, _sides(relation, value)))


@rule
def undecided(
    relation: Relation, domain: Domain, hypotheses: tuple[Relation, ...] = ()
) -> Undecided:
    """A claim, with nothing asserted about it."""
    return Undecided(_claim(relation, domain, hypotheses))


Kind = Literal["sup norm", "maximum", "minimum", "Lipschitz constant"]


class Extreme(Subject, frozen=True):
    f: Node
    domain: Domain
    kind: Kind

    @property
    def label(self) -> str:
        return self.kind

    def phrase(self) -> Phrase:
        words = {"maximum": "supremum", "minimum": "infimum"}.get(self.kind, self.kind)
        return f"the {words} of ", self.f, " for ", *joined(self.domain)


def _measure(subject: Extreme, known: Interval, stated: Interval) -> Measure:
    require(known.within(stated), "the stated bounds do not follow")
    return Measure(subject, *(constant(e) if isinstance(e, fmpq) else None for e, _ in stated.ends))


def _values(f: Node, domain: Domain, bounded: Fact[Bounded] | None) -> Interval:
    domains.well_formed(domain, f)
    if bounded is None:
        return LINE
    require(bounded.claim.f is f and bounded.claim.domain == domain, "the bound does not fit")
    return bounded.claim.values


def _reached(f: Node, domain: Domain, value: Fact[Value]) -> Interval:
    require(value.claim.f is f, "the value is of another function")
    require(domains.in_domain(dict(value.claim.point), domain), "the point is outside the domain")
    return value.claim.values


@rule
def extreme(
    f: Node,
    domain: Domain,
    kind: Literal["sup norm", "maximum", "minimum"],
    stated: Interval,
    bounded: Fact[Bounded] | None,
    attained: Fact[Value] | None,
) -> Measure:
    """sup |f|, sup f or inf f lies in `stated`: between a value attained and a bound everywhere.

    Without `bounded`, the supremum is over the points where f is defined, and may be infinite.
    """
    reached = _reached(f, domain, attained) if attained else None
    known = between(kind, _values(f, domain, bounded), reached)
    return _measure(Extreme(f, domain, kind), known, stated)


def between(kind: Kind, values: Interval, reached: Interval | None) -> Interval:
    """Where an extreme lies, given all the values and one of them."""
    reached = reached or values
    if kind == "sup norm":
        values, reached = abs(values), abs(reached)
    if kind == "minimum":
        return Interval(values.lower, reached.upper)
    return Interval(reached.lower, values.upper)


def slope_domain(domain: Domain) -> Domain:
    """Where the steepness is needed: a right derivative is not needed at the right end."""
    if len(domain) != 1:
        return domain
    (axis,) = domain
    return (replace(axis, spans=tuple(replace(s, upper_open=True) for s in axis.spans)),)


@rule
def lipschitz(
    f: Node,
    domain: Domain,
    stated: Interval,
    defined: Fact[Bounded] | None,
    steep: Fact[Bounded] | None,
    chord: tuple[Fact[Value], ...],
) -> Measure:
    """The least L with |f(x) - f(y)| <= L max|x_i - y_i| on a box lies in `stated`.

    It is at least the slope of a `chord` between two rational points. If f is `defined` on the
    box, it is at most the supremum of `steep`: with one input the right derivative, and with
    several the sum of the absolute partial derivatives.
    """
    known = lipschitz_between(f, domain, defined, steep, chord)
    return _measure(Extreme(f, domain, "Lipschitz constant"), known, stated)


def lipschitz_between(
    f: Node,
    domain: Domain,
    defined: Fact[Bounded] | None,
    steep: Fact[Bounded] | None,
    chord: tuple[Fact[Value], ...],
) -> Interval:
    lower, upper = ZERO, LINE.upper
    _values(f, domain, defined)
    require(all(len(a.spans) == 1 and not a.spans[0].integer for a in domain), "not a box")
    if defined is not None:
        names = [axis.name for axis in domain]
        upper = _values(steepness(f, names), slope_domain(domain), steep).magnitude
    if chord:
        require(len(chord) == 2, "a chord has two ends")
        rise = abs(_reached(f, domain, chord[0]) - _reached(f, domain, chord[1])).lower
        start, stop = (dict(fact.claim.point) for fact in chord)
        runs = [(start[axis.name] - stop[axis.name]).rational for axis in domain]
        require(None not in runs and any(runs), "a chord needs two rational points")
        lower = exact(rise) / max(abs(run) for run in runs if run is not None)
    return Interval(lower, upper)
