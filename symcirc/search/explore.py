"""Enclosing a function on a box, by the method that suits it."""

from symcirc.kernel.errors import Rejected
from symcirc.kernel.graph import Node, constant
from symcirc.kernel.interval import Box
from symcirc.kernel.rules import enclose
from symcirc.search.budget import Budget, Stall
from symcirc.search.goals import Goal, Outcome
from symcirc.search.points import sharp_value


def explore(f: Node, box: Box, goal: Goal, budget: Budget) -> Outcome:
    """Enclose f in the goal's band, and show the goal the extreme values met on the way."""
    if len(box) == 1:
        from symcirc.search import line

        return line.explore(f, box, goal, budget)
    if all(side.is_point for side in box.values()):
        return _at_point(f, box, goal, budget)
    from symcirc.search import boxes

    return boxes.explore(f, box, goal, budget)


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
