"""Sup norms, ranges, relative errors and Lipschitz constants."""

from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from flint import fmpq

from symcirc.bounds.running import budgeted
from symcirc.claims import Claim
from symcirc.formats import values
from symcirc.formats.notebook import Displayed
from symcirc.formats.values import DomainLike, FunctionLike
from symcirc.kernel import domains
from symcirc.kernel.certificate import Certificate
from symcirc.kernel.claims import Domain, Measure, Value
from symcirc.kernel.errors import InputError, Rejected
from symcirc.kernel.facts import Fact
from symcirc.kernel.graph import Node, constant
from symcirc.kernel.interval import LINE, Interval
from symcirc.kernel.limits import Limit
from symcirc.kernel.numbers import (
    INF,
    ZERO,
    Extended,
    exact,
    magnitude,
    power_of_two,
    round_down,
    round_up,
)
from symcirc.kernel.rules import bound
from symcirc.kernel.rules.compare import both
from symcirc.kernel.slopes import gradient, steepness
from symcirc.quantity import Quantity
from symcirc.search import points
from symcirc.search.budget import Stall
from symcirc.search.goals import Goal, Inside, Norm, Range
from symcirc.search.points import sharp_value
from symcirc.search.ranges import Survey, survey

ACCURACY = Limit("bits of accuracy asked of a bound", 10_000)

Point = dict[str, fmpq | Node]


def point_of(value: Value) -> Point:
    """The coordinates of a value: rationals, or exact constants where they are irrational."""
    return {name: at if at.rational is None else at.rational for name, at in value.point}


@dataclass(frozen=True, repr=False)
class Bound(Displayed):
    """Certified bounds ``lower`` and ``upper`` on one number. Comparing it builds a claim.

    ``at`` is a point that comes near the extreme. ``stalled`` is None if the bounds are as tight
    as asked, and otherwise says where the search gave up and why.
    """

    fact: Fact[Measure]
    at: Point | None
    stalled: Stall | None

    @property
    def lower(self) -> Extended:
        return _end(self.fact.claim.lower, -INF)

    @property
    def upper(self) -> Extended:
        return _end(self.fact.claim.upper, INF)

    @property
    def certificate(self) -> Certificate:
        return Certificate(self.fact)

    @property
    def quantity(self) -> Quantity:
        return Quantity.measured(self.fact)

    def __lt__(self, other: object) -> Claim:
        return self.quantity < other

    def __le__(self, other: object) -> Claim:
        return self.quantity <= other

    def __ge__(self, other: object) -> Claim:
        return self.quantity >= other

    def __gt__(self, other: object) -> Claim:
        return self.quantity > other

    def __str__(self) -> str:
        span = Interval(self.lower, self.upper)
        digits = 7
        if span.is_bounded and not span.is_point:
            digits = min(
                60,
                max(7, 1 + (magnitude(exact(span.magnitude)) - magnitude(span.radius)) * 3 // 10),
            )
        shown = f"= {constant(span.middle)}" if span.is_point else f"in {span.rounded(digits)}"
        stalled = f"; stalled: {self.stalled}" if self.stalled else ""
        return f"{self.fact.claim.subject.label} {shown}{stalled}"

    def __repr__(self) -> str:
        return f"<{self}>"


SupNorm = Bound


def _end(node: Node | None, missing: Extended) -> Extended:
    return missing if node is None or node.rational is None else node.rational


def _stated(lower: Extended, upper: Extended, bits: int) -> Interval:
    """Short bounds, with room for a later release to round differently."""
    if lower != upper:
        room = power_of_two(-bits - 12)
        if isinstance(lower, fmpq) and lower.height_bits() > bits:
            lower = round_down(lower - abs(lower) * room, bits + 10)
        if isinstance(upper, fmpq) and upper.height_bits() > bits:
            upper = round_up(upper + abs(upper) * room, bits + 10)
    return Interval(lower, upper)


def _accuracy(bits: int) -> int:
    ACCURACY.check(bits := values.integer(bits, "bits", 1))
    return bits


def _highest(goal: Goal) -> Fact[Value] | None:
    """The value seen with the largest absolute value."""
    seen = [value for value in (goal.high, goal.low) if value]
    return max(seen, key=lambda value: abs(value.claim.values).lower, default=None)


def _extreme(
    f: Node,
    domain: Domain,
    kind: Literal["sup norm", "maximum", "minimum"],
    found: Survey,
    goal: Goal,
) -> Bound:
    value = {"maximum": goal.high, "minimum": goal.low}.get(kind) or _highest(goal)
    known = bound.between(
        kind,
        found.bounded.claim.values if found.bounded else LINE,
        value.claim.values if value else None,
    )
    stated = _stated(known.lower, known.upper, goal.bits)
    fact = bound.extreme(f, domain, kind, stated, found.bounded, value)
    return Bound(fact, point_of(value.claim) if value else None, found.stall)


def supnorm(
    f: FunctionLike,
    g: FunctionLike = 0,
    domain: DomainLike = None,
    bits: int = 20,
    *,
    cells: int | None = None,
    executor: Executor | None = None,
) -> Bound:
    """The supremum of ``|f - g|`` on a domain, with ``upper <= lower * (1 + 2^-bits)``.

    `cells` replaces the default budget. With an `executor`, a long search uses its workers.
    """
    error = values.function(f) - values.function(g)
    axes, goal = values.domain(domain, error.inputs), Norm(_accuracy(bits))
    with budgeted(axes, cells, executor, goal.bits) as budget:
        return _extreme(error, axes, "sup norm", survey(error, axes, goal, budget), goal)


def relative_error(
    f: FunctionLike,
    reference: FunctionLike,
    domain: DomainLike = None,
    bits: int = 20,
    *,
    cells: int | None = None,
    executor: Executor | None = None,
) -> Bound:
    """The supremum of ``|f - reference| / |reference|``. A common zero takes its limit."""
    true = values.function(reference)
    return supnorm(
        (values.function(f) - true) / true, 0, domain, bits, cells=cells, executor=executor
    )


@dataclass(frozen=True)
class Extremes(Displayed):
    """The infimum and the supremum of a function."""

    minimum: Bound
    maximum: Bound

    @property
    def certificate(self) -> Certificate:
        return Certificate(both((self.minimum.fact, self.maximum.fact)))

    def __repr__(self) -> str:
        return f"<{self.minimum}; {self.maximum}>"


def extremes(
    f: FunctionLike,
    domain: DomainLike = None,
    bits: int = 20,
    *,
    cells: int | None = None,
    executor: Executor | None = None,
) -> Extremes:
    """The range of f. Each end is enclosed to within ``2^-bits`` times the sup norm of f."""
    node = values.function(f)
    axes, goal = values.domain(domain, node.inputs), Range(_accuracy(bits))
    with budgeted(axes, cells, executor, goal.bits) as budget:
        found = survey(node, axes, goal, budget)
    return Extremes(*(_extreme(node, axes, kind, found, goal) for kind in ("minimum", "maximum")))


def lipschitz_constant(
    f: FunctionLike,
    domain: DomainLike = None,
    bits: int = 20,
    *,
    cells: int | None = None,
    executor: Executor | None = None,
) -> Bound:
    """The least L with ``|f(x) - f(y)| <= L max|x_i - y_i|`` on a box.

    This is the true constant of the function. `lipschitz_bound` is a property of a circuit.
    """
    node = values.function(f)
    axes, goal = values.domain(domain, node.inputs), Norm(_accuracy(bits) + 1)
    if any(len(a.spans) > 1 or a.spans[0].integer or a.spans[0].is_point for a in axes):
        raise InputError("a Lipschitz constant needs one interval for each input")
    names = [axis.name for axis in axes]
    try:
        slope = steepness(node, names)
    except Rejected as error:
        raise InputError(f"no Lipschitz constant: {error}") from None
    with budgeted(axes, cells, executor, goal.bits) as budget:
        defined = survey(node, axes, Inside(LINE), budget)
        steep = survey(slope, bound.slope_domain(axes), goal, budget)
    peak, stall = _highest(goal), defined.stall or steep.stall
    chord = _chord(node, axes, peak.claim, goal.bits) if peak else ()
    known = bound.lipschitz_between(node, axes, defined.bounded, steep.bounded, chord)
    fact = bound.lipschitz(
        node,
        axes,
        _stated(known.lower, known.upper, goal.bits),
        defined.bounded,
        steep.bounded,
        chord,
    )
    if not stall and not (known.is_point or points.is_sharp(known, bits)):
        stall = Stall(
            domains.chart(node, axes)[1], "no chord is as steep as the derivative's bound"
        )
    return Bound(fact, point_of(peak.claim) if peak else None, stall)


def _chord(f: Node, domain: Domain, peak: Value, bits: int) -> tuple[Fact[Value], ...]:
    """Two close points near the steepest one, along the direction of steepest change."""
    start = {name: points.enclose(at, {}, 4 * bits + 64).middle for name, at in peak.point}
    place = {name: constant(x) for name, x in start.items()}
    best: tuple[Extended, tuple[Fact[Value], ...]] = (ZERO, ())
    with suppress(Rejected, InputError):
        slopes = [points.enclose(g, place, 8) for g in gradient(f, list(start))]
        signs = [1 if slope.upper >= 0 or len(slopes) == 1 else -1 for slope in slopes]
        for shrink in (1, 2, 8, 32):
            step = power_of_two(-shrink * (bits + 12))
            for offsets in ((0, 1), (-1, 0), (1, 2)):
                ends = [
                    {
                        n: constant(x + k * s * step)
                        for (n, x), s in zip(start.items(), signs, strict=True)
                    }
                    for k in offsets
                ]
                ends = _inward(ends, domain, step)
                if all(domains.in_domain(end, domain) for end in ends):
                    chord = tuple(sharp_value(f, end, (shrink + 2) * (bits + 12)) for end in ends)
                    rise = abs(chord[0].claim.values - chord[1].claim.values).lower
                    if exact(rise) / step > best[0]:
                        best = exact(rise) / step, chord
                if best[0] >= exact(abs(peak.values).lower) * (1 - power_of_two(-bits - 3)):
                    return best[1]
    return best[1]


def _inward(ends: list[dict[str, Node]], domain: Domain, step: fmpq) -> list[dict[str, Node]]:
    """Shift a chord along each axis on which it sticks out of the box."""
    for axis in domain:
        for shift in (ZERO, 2 * step, -2 * step):
            if all(domains.in_span(end[axis.name] + shift, axis.spans[0]) for end in ends):
                ends = [{**end, axis.name: end[axis.name] + shift} for end in ends]
                break
    return ends
