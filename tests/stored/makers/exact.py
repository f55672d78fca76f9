"""Small certificates that use every rule about pieces and linear systems."""

from flint import fmpq

import symcirc as sc
from symcirc.kernel.interval import Box, Interval
from symcirc.search import exact
from symcirc.search.budget import Budget
from symcirc.search.goals import Range


def certificates():
    spline = sc.flatten("abs(x^3 - x - 1/4) + relu(2*x - 1)", domain=(-2, 2))
    yield "flattened", spline.equals(spline.to_circuit())
    yield "unequal", spline.equals("abs(x)")
    yield "knots", spline.knot_count <= 4
    box, goal = Box({"x": Interval(fmpq(-1), fmpq(2))}), Range(20)
    f = sc.parse("x^4 - x^2 + threshold(x - 3/2)/(1 + x^2)").node
    yield "range", sc.Certificate(exact.explore(f, box, goal, Budget(10)).enclosure)
    yield "algebraic-point", sc.Certificate(goal.low)
    cells = exact.smooth_pieces(sc.parse("abs(x^2 - 2) - sin(x)").node, box, Budget(10))
    yield "piece", sc.Certificate(cells[0])
    yield "solution", sc.solve([[1, -1], [2, "1/3"]], ["1/4", 5]).log_size <= 8
    yield "shifted-powers", sc.shifted_powers([1, 0, 3]).log_size <= 5
