"""Enclosing a function on a whole domain: unions, irrational ends, and integers."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from flint import fmpq

from symcirc.kernel import domains
from symcirc.kernel.claims import Axis, Domain, Span, Value
from symcirc.kernel.errors import InputError, LimitError, Rejected
from symcirc.kernel.facts import Fact
from symcirc.kernel.graph import Node, constant, substitute
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.numbers import INF, ZERO, power_of_two
from symcirc.kernel.rules import bound, enclose
from symcirc.kernel.rules.bound import Bounded
from symcirc.search import points
from symcirc.search.budget import Budget, Stall
from symcirc.search.cell import simplest, waist
from symcirc.search.explore import explore
from symcirc.search.goals import Goal, Inside, Range

_FEW = 8  # So few integers are taken one at a time.


@dataclass(frozen=True)
class Survey:
    """The best bound on the whole domain, if any, and why it misses the band, if it does."""

    bounded: Fact[Bounded] | None
    stall: Stall | None = None


def default_cells(domain: Domain) -> int:
    if len(domain) <= 1:
        from symcirc.search.line import CELLS
    else:
        from symcirc.search.boxes import CELLS
    return CELLS


def survey(f: Node, domain: Domain, goal: Goal, budget: Budget) -> Survey:
    """Enclose f in the goal's band, and show the goal values at points of the domain."""
    for index, axis in enumerate(domain):
        if len(axis.spans) > 1:
            parts = [survey(f, _with(domain, index, span), goal, budget) for span in axis.spans]
            return _joined(domain, index, parts)
    for index, axis in enumerate(domain):
        if axis.spans[0].integer and not axis.spans[0].is_point:
            return _integers(f, domain, index, goal, budget)
    return _reals(f, domain, goal, budget)


def _with(domain: Domain, index: int, span: Span) -> Domain:
    return (*domain[:index], Axis(domain[index].name, (span,)), *domain[index + 1 :])


def _joined(domain: Domain, index: int, parts: list[Survey]) -> Survey:
    stall = next((part.stall for part in parts if part.stall), None)
    facts = tuple(part.bounded for part in parts if part.bounded)
    return Survey(bound.union(domain, index, facts) if len(facts) == len(parts) else None, stall)


def _reals(f: Node, domain: Domain, goal: Goal, budget: Budget) -> Survey:
    """One span on each axis, taken as real."""
    g, box, change = domains.chart(f, domain)
    if goal.lost:
        return Survey(None, Stall(box, "a value lies outside the bounds"))
    if not change:
        outcome = explore(g, box, goal, budget)
    else:
        relay = goal.fresh()
        outcome = explore(g, box, relay, budget)
        for value in filter(None, (relay.low, relay.high)):
            _see_uncharted(f, domain, change, value.claim, goal)
    stall = outcome.stall
    if stall and change:
        stall = Stall(
            Box({n: _image(change.get(n), n, s) for n, s in stall.where.items()}), stall.why
        )
    return Survey(bound.chart(f, domain, outcome.enclosure) if outcome.enclosure else None, stall)


def _image(change: Node | None, name: str, side: Interval) -> Interval:
    return side if change is None else enclose.intervals(change, Box({name: side}), 64).claim.values


def _see_uncharted(
    f: Node, domain: Domain, change: dict[str, Node], value: Value, goal: Goal
) -> None:
    """Show the goal a value found in a chart: at a rational point nearby, if that does as well."""
    place = dict(value.point)
    point = {
        name: substitute(change[name], place) if name in change else place[name] for name in place
    }
    candidates = [point]
    for side in (-1, 1):
        near = {}
        for name, at in point.items():
            around = points.enclose(at, {}, 2 * goal.bits + 40)
            step = side * (
                3 * around.radius + abs(around.middle) * power_of_two(-2 * goal.bits - 30)
            )
            ends = sorted((around.middle + step, around.middle + 2 * step))
            near[name] = at if around.is_point else constant(simplest(*ends))
        candidates.insert(0, near)
    for candidate in candidates:
        if domains.in_domain(candidate, domain) and not goal.lost:
            if candidate is point and not goal.fixed and goal.low:
                continue
            with suppress(Rejected, LimitError):
                goal.see(points.sharp_value(f, candidate, goal.bits + 10))


def _integers(f: Node, domain: Domain, index: int, goal: Goal, budget: Budget) -> Survey:
    """Bound f on the reals between the integers where that works, and cut the range where not."""
    name = domain[index].name
    pending = [domains.chart(constant(0), (domain[index],))[1][name]]
    parts: dict[Interval, Survey] = {}
    while pending:
        side = pending.pop()
        (span,) = domains.of_box(Box({name: side}))[0].spans
        piece = _with(domain, index, Span(span.lower, span.upper, integer=True))
        if side.is_point:
            parts[side] = found = survey(f, piece, goal, budget)
            if found.stall:
                return Survey(None, found.stall)
        elif not budget.spend():
            return Survey(None, Stall(Box({name: side}), budget.why))
        elif not parts or (side.is_bounded and 2 * side.radius < _FEW):
            first = next(end for end in (side.lower, side.upper, ZERO) if isinstance(end, fmpq))
            pending += _round(side, first)
        else:
            probe = Inside(goal.band())
            relaxed = _reals(f, piece, probe, budget.portion(100 if len(domain) == 1 else 2000))
            if relaxed.stall:
                pending += _round(side, *_trouble(name, side, probe, relaxed.stall))
            else:
                parts[side] = relaxed
    return _joined(domain, index, [parts[side] for side in sorted(parts, key=lambda s: s.ends)])


def _trouble(name: str, side: Interval, probe: Inside, stall: Stall) -> list[fmpq]:
    """Where the real relaxation failed, and the middle, so that the range shrinks in any case."""
    if value := probe.counterexample:
        return [points.enclose(dict(value.claim.point)[name], {}, 64).middle, waist(side)]
    ends = stall.where.get(name, side).ends
    return [*(end for end, _ in ends if isinstance(end, fmpq)), waist(side)]


def _round(side: Interval, *places: fmpq) -> list[Interval]:
    """A range of integers with those next to each place set apart, last in the list."""
    singles = sorted({fmpq(x.floor() + k) for x in places for k in (0, 1)})
    gaps = [Interval(-INF, singles[0] - 1), Interval(singles[-1] + 1, INF)]
    gaps += [Interval(a + 1, b - 1) for a, b in pairwise(singles) if b - a > 1]
    parts = sorted(gaps, key=lambda gap: gap.ends, reverse=True)
    parts += map(Interval.point, reversed(singles))
    return [part for part in (side.meet(part) for part in parts) if part]


def enclose_over(f: Node, domain: Domain, bits: int) -> Interval:
    """Bounds from a short search."""
    found = survey(f, domain, Range(min(bits, 20)), Budget(default_cells(domain) // 40))
    if found.bounded is None:
        raise InputError(f"no enclosure: {found.stall}")
    return found.bounded.claim.values
