"""One cell of a one-input search, and the smooth way to enclose a function on it."""

from dataclasses import dataclass, replace
from math import ceil, log2

from flint import arb, fmpq

from symcirc.kernel.claims import Enclosure, Same, Value
from symcirc.kernel.errors import Rejected
from symcirc.kernel.facts import Fact
from symcirc.kernel.graph import Node, constant
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.numbers import HALF, Infinity, exact, magnitude, power_of_two, working
from symcirc.kernel.rules import enclose
from symcirc.kernel.rules.taylor import Peaked, expansion, taylor

_REACHES = (2, 3, 8, 32, 256, 1 << 14, 1 << 32)
_FEW_NODES = 100  # With more, the long series of the shortest reach costs more than halving does.
OFF_CENTRE = 0.2360679  # a place in a cell where nothing special is likely to happen


class Stuck(Exception):
    """No further subdivision can help."""

    def __init__(self, why: str, where: Interval) -> None:
        self.why, self.where = why, where


@dataclass(frozen=True)
class Cell:
    """An interval, and a function g that equals the searched function on it."""

    g: Node
    name: str
    side: Interval
    sames: tuple[Fact[Same], ...] = ()  # from the searched function down to g
    depth: int = 0
    best: Fact[Enclosure] | None = None  # of the searched function, on this cell or a larger one
    precision: int = 64

    @property
    def box(self) -> Box:
        return Box({self.name: self.side})

    def is_within(self, band: Interval) -> bool:
        return self.best is not None and self.best.claim.values.within(band)

    def part(self, side: Interval) -> "Cell":
        return replace(self, side=side, depth=self.depth + 1)

    def cut(self, *points: fmpq) -> list["Cell"]:
        """The parts between those of the points, given in order, that are strictly inside."""
        parts, rest = [], self.side
        for point in points:
            if rest.lower < point < rest.upper:
                left, rest = rest.cut(point)
                parts.append(self.part(left))
        return [*parts, self.part(rest)]

    def halves(self) -> list["Cell"]:
        return self.cut(waist(self.side))

    def rewritten(self, same: Fact[Same]) -> "Cell":
        return replace(self, g=same.claim.g, sames=(*self.sames, same))

    def lifted(self, fact: Fact[Enclosure]) -> Fact[Enclosure]:
        for same in reversed(self.sames):
            fact = enclose.transfer(same, fact)
        return fact

    def lifted_value(self, fact: Fact[Value]) -> Fact[Value]:
        for same in reversed(self.sames):
            fact = enclose.transfer_value(same, fact)
        return fact

    def point(self, x: fmpq) -> tuple[tuple[str, Node], ...]:
        return ((self.name, constant(x)),)

    def at(self, t: float) -> fmpq:
        """The member of the cell at about t, on a scale from -1 to 1."""
        if not self.side.is_bounded:
            return waist(self.side)
        unit = 1 << 44
        steps = min(max(round(t * unit), self.side.lower_open - unit), unit - self.side.upper_open)
        return self.side.middle + self.side.radius * fmpq(steps, unit)


def waist(side: Interval) -> fmpq:
    """Where to cut an interval: in the middle, by order of magnitude if it spans many."""
    lower, upper = side.lower, side.upper
    if upper <= 0 and lower < 0:
        return -waist(-side)
    if isinstance(lower, Infinity) or isinstance(upper, Infinity):
        return (
            fmpq(0) if lower < 0 else power_of_two(3 * max(0, magnitude(exact(lower) + 1)) // 2 + 2)
        )
    if lower > 0 and upper > 256 * lower:
        return power_of_two((magnitude(lower) + magnitude(upper)) // 2)
    if lower <= 0 and side.magnitude > 1 << 16:
        return fmpq(0 if lower < 0 else 1)
    return (lower + upper) * HALF


def simplest(lower: fmpq, upper: fmpq) -> fmpq:
    """The rational with the least denominator in a closed interval."""
    if lower <= 0:
        return fmpq(0) if upper >= 0 else -simplest(-upper, -lower)
    quotients = []
    while lower.ceil() > upper:
        quotients.append(whole := lower.floor())
        lower, upper = 1 / (upper - whole), 1 / (lower - whole)
    result = fmpq(lower.ceil())
    for whole in reversed(quotients):
        result = whole + 1 / result
    return result


def _log2(size: arb) -> int:
    mantissa, exponent = size.man_exp()
    most = 1 << 40
    return max(-most, min(most, int(exponent + mantissa.bit_length()))) if mantissa else -most


def smooth(
    cell: Cell, tolerance: int | None, lazy: bool, bits: int, most: int
) -> tuple[Fact[Peaked], int]:
    """A Taylor enclosure within about 2^tolerance, and the precision that it took.

    If `lazy`, the tolerance is eased to what twice the cell's precision gives.
    `Rejected` if the function is not analytic round the cell, or the cell is too wide.
    """
    plan, centre, radius = expansion(cell.g, cell.name), cell.side.middle, cell.side.radius
    place = max(0, magnitude(centre) - magnitude(radius)) if centre else 0
    precision, count, reach, size = max(cell.precision, place + 64), 1 << 60, 0, 0
    with working(precision):
        for wider in _REACHES[len(plan.nodes) > _FEW_NODES :]:
            try:
                bound = _log2(plan.majorant(centre, radius * wider))
            except Rejected:
                if not reach:
                    raise
                break
            size = size if reach else bound
            if tolerance is None or (lazy and tolerance < min(size - 2 * precision, -48)):
                tolerance = min(max(size, 0) - 2 * precision, -48)
            needed = max(1, ceil((bound - tolerance + 1) / log2(wider)))
            if needed >= count:
                break
            gain, count, reach = needed / count, needed, wider
            if count <= 12 or gain > 0.8:
                break
    assert tolerance is not None
    if count > min(1000, max(64, min(precision, size - tolerance) // 2)):
        raise Rejected("the function varies too much")
    precision = max(precision, min(most, size - tolerance + count + 32))
    while True:
        fact = taylor(cell.g, cell.box, fmpq(reach), count, precision, bits)
        lost = magnitude(fact.claim.blur) - tolerance if fact.claim.blur else 0
        if lost <= 0 or precision >= most:
            return fact, precision
        precision = min(most, precision + lost + 24)
