"""Taylor models of one layer of gates, in which the same series recur.

A layer is a circuit of depth 2 in x: an affine function plus a sum of terms w γ(a x + b).
"""

from itertools import pairwise

from flint import arb, arb_poly, arb_series, fmpq

from symcirc.kernel import measure
from symcirc.kernel.chebyshev import TERMS, polynomial_range
from symcirc.kernel.claims import Enclosure
from symcirc.kernel.effort import Allowance, cost, spend
from symcirc.kernel.errors import Rejected, require
from symcirc.kernel.evaluate import Intervals
from symcirc.kernel.facts import rule
from symcirc.kernel.gates import ABS, SIGNUM, Formula, Gate
from symcirc.kernel.graph import Apply, Node, X, substitute, terms
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.numbers import (
    HALF,
    ZERO,
    coefficients,
    ends,
    exact,
    finite,
    round_up,
    working,
)
from symcirc.kernel.rules.simulation import Close
from symcirc.kernel.sizes import allowance, size
from symcirc.kernel.survey import Region

_KEPT_BITS = 1 << 31  # Series are forgotten when they take more room than this.


def _line(node: Node) -> tuple[fmpq, fmpq]:
    """a and b, where the node is a x + b."""
    weighted, offset = terms(node)
    require([arg for _, arg in weighted] == [X], "the function is not one layer of gates in x")
    return weighted[0][0], offset


def _allowance(f: Node, cuts: tuple[fmpq, ...] = ()) -> Allowance:
    """More gates and longer numbers cancel more, and so need more terms, bits and cells."""
    formulas = any(isinstance(gate, Formula) for gate in measure.gates(f))
    words = sum(cut.height_bits() for cut in cuts) // 64
    return allowance(f, more=lambda: (size(f) + words) ** 2 // (4 if formulas else 16))


class _Layer:
    """Encloses a layer on cells, at the `working` precision and series length."""

    def __init__(self, f: Node, reach: fmpq, count: int, precision: int) -> None:
        require(reach > 1, "the disc must be wider than the cell")
        TERMS.check(count)
        weighted, self.offset = terms(f)
        self.slope, self.gates = ZERO, list[tuple[arb, Gate, fmpq, fmpq]]()
        for weight, node in weighted:
            if isinstance(node, Apply):
                self.gates.append((arb(weight), node.gate, *_line(node.args[0])))
            else:
                self.slope += weight * _line(node)[0]
        self.reach, self.count, self.room = reach, count, _KEPT_BITS // count // (precision + 384)
        self.decay = arb(1 / reach) ** count / arb(1 - 1 / reach)
        self.series: dict[object, tuple[fmpq, arb_poly]] = {}
        self.models: dict[object, tuple[arb_poly, arb]] = {}

    def _model(self, gate: Gate, centre: fmpq, radius: fmpq) -> tuple[arb_poly, arb]:
        """γ(centre + radius t) for |t| <= 1: its first terms, and a bound on all the others."""
        place = (gate, centre.p, centre.q)
        if (key := (*place, radius.p, radius.q)) not in self.models:
            if len(self.models) > self.room:
                self.series, self.models = {}, {}
            spend(40 + 8 * cost() + self.count * (4 + cost()) // 8)
            image = finite(gate.disc(arb(centre) + arb(0, arb(radius * self.reach).abs_upper())))
            if place not in self.series:
                spend(self.count + 2 * cost(terms=self.count))
                series = gate.series(arb_series([arb(centre), arb(radius)], prec=self.count))
                self.series[place] = radius, arb_poly(coefficients(series, self.count))
            first, poly = self.series[place]
            scaled = poly if first == radius else poly(arb_poly([0, arb(radius / first)]))
            self.models[key] = scaled, image.rad() * self.decay
        return self.models[key]

    def enclose(self, cell: Interval) -> Interval:
        middle, radius = cell.middle, cell.radius
        require(radius > 0, "a cell is a point")
        spend(400 + len(self.gates) * (8 + self.count * (4 + cost()) // 32))
        total = arb_poly([arb(self.offset + self.slope * middle), arb(self.slope * radius)])
        tail = arb(0)
        for weight, gate, a, b in self.gates:
            poly, rest = self._model(gate, a * middle + b, a * radius)
            total, tail = total + poly * weight, tail + rest * abs(weight)
        found = polynomial_range([finite(c) for c in total.coeffs()], 8)
        return Interval(ends(found.lower - tail)[0], ends(found.upper + tail)[1])


@rule
def layer(f: Node, cell: Interval, reach: fmpq, count: int, precision: int) -> Enclosure:
    """A layer on a bounded cell, from `count` terms of each gate's Taylor series.

    Each gate is proved analytic, and within M of a constant, on the complex disc `reach` times as
    wide as its input's range. By Cauchy's estimate the terms left out of its series add up to at
    most M reach^-count / (1 - 1/reach). Gates with one centre share one series.
    """
    with working(precision, count), _allowance(f):
        values = _Layer(f, reach, count, precision).enclose(cell)
    return Enclosure(f, Box({"x": cell}), values)


@rule
def ladder(
    profile: Node,
    odd: bool,
    side: Interval,
    cuts: tuple[fmpq, ...],
    reach: fmpq,
    count: int,
    precision: int,
) -> Close:
    """For a layer G: G(x²) is close to |x|, or if `odd`, x G(x²) to signum x, for |x| in `side`.

    With y = x², the errors are |G(y) - √y| and √y |G(y) - 1/√y|. These differences are enclosed
    as in ``layer`` between consecutive `cuts`, which must span the values of y. Only in the first
    case may `side` start at 0, and then interval arithmetic covers y up to the first cut.
    """
    inner, outer = exact(side.lower), exact(side.upper)
    require(len(cuts) > 1 and cuts[0] > 0 and outer * outer <= cuts[-1], "the cuts span too little")
    if not (inner == 0 and not odd) and not (inner > 0 and cuts[0] <= inner * inner):
        raise Rejected("the cuts span too little")
    difference, errors = profile - X ** (-HALF if odd else HALF), list[fmpq]()
    with working(precision, count), _allowance(profile, cuts):
        cells = _Layer(difference, reach, count, precision)
        for lower, upper in pairwise(cuts):
            scale = exact(ends(arb(upper).sqrt())[1]) if odd else 1
            errors.append(exact(cells.enclose(Interval(lower, upper)).magnitude) * scale)
        if inner == 0:
            errors.append(
                exact(Intervals({"x": Interval(ZERO, cuts[0])}).walk(difference).magnitude)
            )
    sides = (side.hull(-side),) if ZERO in side else (-side, side)
    even, region = substitute(profile, {"x": X**2}), Region(tuple(Box({"x": s}) for s in sides))
    g, f = (X * even, SIGNUM(X)) if odd else (even, ABS(X))
    return Close(g, f, region, round_up(max(errors), 32))
