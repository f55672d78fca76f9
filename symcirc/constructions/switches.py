"""|x| and signum from one kind of gate, still with exact squares and products.

Each function takes powers of two for its ranges, and None as the gate for 1-splines.
"""

from itertools import pairwise

from flint import fmpq

from symcirc.constructions.ladder import ladder
from symcirc.constructions.rewriting import identical, on_line
from symcirc.constructions.target import bits_in, far_end, floor_of_two, limits
from symcirc.kernel import measure
from symcirc.kernel.facts import Fact
from symcirc.kernel.gates import ABS, SIGNUM, Gate
from symcirc.kernel.graph import Node, X
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.numbers import HALF, ZERO, magnitude
from symcirc.kernel.rules.enclose import cover, intervals
from symcirc.kernel.rules.simulation import Close, block, chain, compose
from symcirc.search.cell import simplest


def _saturated(gate: Gate, inner: fmpq, tolerance: fmpq) -> Node | None:
    """signum x for |x| >= inner as one steep gate, if the gate has two limits."""
    if (found := limits(gate, tolerance / 2)) is None:
        return None
    far, low, high = found
    slack = tolerance * abs(high - low) / 4
    low, high = (simplest(limit - slack, limit + slack) for limit in (low, high))
    return (2 * gate(X * (far / inner)) - low - high) * (1 / (high - low))


def absolute(gate: Gate, radius: fmpq, tolerance: fmpq) -> Fact[Close]:
    """|x| on [-radius, radius]."""
    inner = min(floor_of_two(tolerance), radius) / 2
    sign = _saturated(gate, inner, min(tolerance / radius, HALF))
    if sign is None:
        return ladder(far_end(gate), ZERO, radius, tolerance)
    # Written as |x| plus a product, the error has a small factor on every cell.
    whole, excess = Interval(-radius, radius), X * (sign - SIGNUM(X))
    ends = [-radius, -inner, ZERO, inner, radius]
    cells = [Interval(a, b, False, b == 0) for a, b in pairwise(ends)]
    precision = bits_in(tolerance / radius) + 64
    parts = tuple(intervals(excess, Box({"x": cell}), precision) for cell in cells)
    near = block(ABS(X) + excess, ABS(X), (cover(Box({"x": whole}), "x", parts),))
    halves = on_line(Interval(-radius, ZERO, False, True), Interval(ZERO, radius))
    return chain(identical(X * sign, near.claim.g, halves), near)


def signum(gate: Gate | None, inner: fmpq, radius: fmpq, tolerance: fmpq) -> Fact[Close]:
    """signum x where inner <= |x| <= radius."""
    sides = Interval(-radius, -inner), Interval(inner, radius)
    if gate is not None and (sign := _saturated(gate, inner, min(tolerance, HALF))) is not None:
        precision = bits_in(tolerance) + 64
        parts = tuple(intervals(sign - SIGNUM(X), Box({"x": side}), precision) for side in sides)
        return block(sign, SIGNUM(X), parts)
    if gate is not None and not far_end(gate).holds(HALF):
        return ladder(far_end(gate), inner, radius, tolerance)
    kinks, region = (ABS(X + inner), ABS(X - inner)), on_line(*sides)
    ramp = identical((kinks[0] - kinks[1]) * (HALF / inner), SIGNUM(X), region)
    if gate is None:
        return ramp
    part = absolute(gate, 2 * radius, floor_of_two(tolerance * inner))
    precision = 64 + measure.log_size(part.claim.g) + magnitude(radius / inner)
    return chain(compose(ramp.claim.g, region, kinks, (part, part), precision), ramp)
