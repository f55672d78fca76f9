"""Bounds that are touched, such as sin x <= x at 0: find the point, and differentiate."""

from contextlib import suppress

from flint import fmpq

from symcirc.kernel.claims import Enclosure
from symcirc.kernel.errors import LimitError, Rejected
from symcirc.kernel.evaluate import derivative
from symcirc.kernel.facts import Fact
from symcirc.kernel.interval import LINE, NONNEGATIVE, POSITIVE, Interval
from symcirc.kernel.numbers import ZERO, exact
from symcirc.kernel.rules import calculus, enclose
from symcirc.search.cell import OFF_CENTRE, Cell, simplest
from symcirc.search.obstacles import Prover, equals
from symcirc.search.sampling import Sampler


def contact_point(cell: Cell, t: float, sampler: Sampler) -> fmpq | None:
    """A rational point of the closed cell, near t, at which a bound is met exactly."""
    lower, upper = exact(cell.side.lower), exact(cell.side.upper)
    x, r = cell.at(t), cell.side.radius
    near = [simplest(max(lower, x - w), min(upper, x + w)) for w in (r / 1024, r / 8, 2 * r)]
    points = dict.fromkeys((*near, lower, upper))
    return next((point for point in points if sampler.meets_level(cell, point)), None)


def moving_away(cell: Cell, band: Interval, prover: Prover) -> Fact[Enclosure] | None:
    """If a bound is met at an end of the cell, prove that the function moves away from it."""
    if band.is_point:
        return None
    side = cell.side
    for (x, _), rightward in zip(side.ends, (True, False), strict=True):
        for (level, strict), above in zip(band.ends, (True, False), strict=True):
            if isinstance(x, fmpq) and isinstance(level, fmpq) and equals(cell.g, cell, x, level):
                rising = POSITIVE if strict else NONNEGATIVE
                with suppress(Rejected, LimitError):
                    if fact := _by_slope(
                        cell, x, rising if rightward == above else -rising, prover
                    ):
                        return fact
    return None


def _by_slope(cell: Cell, x: fmpq, slopes: Interval, prover: Prover) -> Fact[Enclosure] | None:
    side, rate = cell.side, derivative(cell.g, cell.name)
    far = side.upper if x == side.lower else side.lower
    flat = isinstance(far, fmpq) and equals(rate, cell, far, ZERO)
    if flat and not equals(rate, cell, cell.at(OFF_CENTRE), ZERO):
        return None  # As for sin on [0, pi/2], each derivative would send us to the other end.
    slope, _ = prover(rate, cell.part(Interval(side.lower, side.upper, True, True)), slopes)
    if slope is None:
        return None
    defined, _ = prover(cell.g, cell.part(cell.side.hull(Interval.point(x))), LINE)
    start = enclose.exact_value(cell.g, cell.point(x), 2 * cell.precision)
    return defined and calculus.mean_value(cell.box, start, defined, slope)
