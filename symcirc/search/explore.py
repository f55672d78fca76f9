"""Enclosing a function on a box, by the method that suits it."""

from symcirc.kernel.errors import Rejected
from symcirc.kernel.gates import ABS
from symcirc.kernel.graph import Apply, Node, constant, terms
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.numbers import ZERO
from symcirc.kernel.rules import enclose
from symcirc.search.budget import Budget, Stall
from symcirc.search.goals import Goal, Inside, Norm, Outcome
from symcirc.search.points import sharp_value


def explore(f: Node, box: Box, goal: Goal, budget: Budget) -> Outcome:
    """Enclose f in the goal's band, and show the goal the extreme values met on the way."""
    if outcome := _through_abs(f, box, goal, budget):
        return outcome
    if len(box) == 1:
        from symcirc.search import line

        return line.explore(f, box, goal, budget)
    if all(side.is_point for side in box.values()):
        return _at_point(f, box, goal, budget)
    from symcirc.search import boxes

    return boxes.explore(f, box, goal, budget)


def _through_abs(f: Node, box: Box, goal: Goal, budget: Budget) -> Outcome | None:
    """An upper bound on |u| is a bound on u from both sides, and needs none of u's zeros."""
    weighted, offset = terms(f)
    if len(weighted) != 1 or not isinstance(node := weighted[0][1], Apply) or node.gate != ABS:
        return None
    weight, inner = weighted[0][0], goal.fresh()
    if goal.fixed and weight:
        sizes = (goal.band() - Interval.point(offset)) * (1 / weight)
        if ZERO not in sizes:
            return None
        inner = Inside(Interval(-sizes.upper, sizes.upper, sizes.upper_open, sizes.upper_open))
    elif offset or type(goal) is not Norm:
        return None
    found = explore(node.args[0], box, inner, budget)
    for value in filter(None, (inner.low, inner.high)):
        goal.see(enclose.outer_value(f, value, 2 * goal.bits + 64))
    outer = found.enclosure and enclose.intervals(f, box, 2 * goal.bits + 64, (found.enclosure,))
    return Outcome(outer, found.stall)


def _at_point(f: Node, box: Box, goal: Goal, budget: Budget) -> Outcome:
    if not budget.spend():
        return Outcome(None, Stall(box, budget.why))
    try:
        value = sharp_value(f, {n: constant(s.middle) for n, s in box.items()}, goal.bits + 10)
    except Rejected as error:
        return Outcome(None, Stall(box, str(error)))
    goal.see(value)
    inside = value.claim.values.within(goal.band())
    return Outcome(enclose.at_point(value), None if inside else Stall(box, "the bound is not met"))
