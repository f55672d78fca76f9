"""Enclosing a function on a box, by the method that suits it."""

from symcirc.kernel.graph import Node
from symcirc.kernel.interval import Box
from symcirc.search.budget import Budget
from symcirc.search.goals import Goal, Outcome


def explore(f: Node, box: Box, goal: Goal, budget: Budget) -> Outcome:
    """Enclose f in the goal's band, and show the goal the extreme values met on the way."""
    if len(box) == 1:
        from symcirc.search import line

        return line.explore(f, box, goal, budget)
    from symcirc.search import boxes

    return boxes.explore(f, box, goal, budget)
