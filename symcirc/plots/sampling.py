"""Enclosures of a function at enough points to draw it."""

import heapq
from collections.abc import Iterable

from flint import arb, fmpq

from symcirc.formats import values
from symcirc.kernel.errors import InputError, Rejected
from symcirc.kernel.evaluate import Balls, Intervals
from symcirc.kernel.graph import Node, order
from symcirc.kernel.interval import Interval
from symcirc.kernel.numbers import ZERO, exact, working

Samples = list[tuple[fmpq, Interval | None]]  # None where no value was found
FINEST = 4096  # an enclosure must be this many times narrower than the picture is high
MOST_PRECISION = 1 << 16


def ranges(domain: values.DomainLike, inputs: Iterable[str]) -> tuple[str, list[tuple[fmpq, fmpq]]]:
    """The one input, and the rational ends of each part of its domain."""
    axis, *others = values.domain(domain, inputs) or values.domain((-1, 1), ())
    if others:
        raise InputError("a curve has one input: fix the others with Circuit.substitute")
    parts = []
    for span in axis.spans:
        if span.lower is None or span.upper is None:
            raise InputError("a picture needs a bounded domain")
        with working(128):
            lower, upper = Intervals({}).walk(span.lower), Intervals({}).walk(span.upper)
        parts.append((exact(lower.upper), exact(upper.lower)))
    return axis.name, parts


class Sampler:
    """Raises the precision until rounding errors are too small to see."""

    def __init__(self, f: Node, name: str) -> None:
        self.f, self.name, self.nodes = f, name, order(f)
        self.precision, self.height = 64, ZERO

    def at(self, x: fmpq, precision: int) -> Interval | None:
        with working(precision):
            try:
                found = Interval.around(Balls({self.name: arb(x)}).run(self.nodes, {})[self.f])
            except Rejected:
                try:
                    found = Intervals({self.name: Interval.point(x)}).walk(self.f)
                except Rejected:
                    return None
        return found if found.is_bounded else None

    def _sharp(self, value: Interval | None) -> bool:
        return value is not None and value.radius * FINEST <= self.height

    def _measure(self, found: Iterable[Interval | None]) -> None:
        self.height = max([self.height, *(exact(abs(v).lower) for v in found if v is not None)])

    def calibrate(self, points: list[fmpq]) -> None:
        while True:
            found = [self.at(x, self.precision) for x in points]
            self._measure(found)
            seen = [value for value in found if value is not None]
            if (seen and all(map(self._sharp, seen))) or self.precision >= MOST_PRECISION:
                break
            if self.precision >= 1 << 13 and not self.height:
                break
            self.precision *= 2
        self.precision = min(self.precision, 1 << 13)

    def __call__(self, x: fmpq) -> Interval | None:
        value = self.at(x, self.precision)
        self._measure([value])
        if self.height and not self._sharp(value):
            value = self.at(x, 4 * self.precision)
        return value

    def curve(self, lower: fmpq, upper: fmpq, points: int, also: Iterable[fmpq] = ()) -> Samples:
        """Half of the points evenly spread, and the rest where the curve bends most."""
        self.calibrate([lower + (upper - lower) * fmpq(k, 37) for k in (2, 11, 18, 29, 36)])
        if lower == upper:
            return [(lower, self(lower))]
        cells = max(points // 4, 1)
        grid = {lower + (upper - lower) * fmpq(k, cells) for k in range(cells + 1)}
        grid |= {x for x in also if lower <= x <= upper}
        edges = sorted(grid)
        found = {x: self(x) for x in edges}
        bent: list[tuple[fmpq, fmpq, fmpq, fmpq]] = []

        def halve(a: fmpq, b: fmpq) -> None:
            middle = a + (b - a) * fmpq(63, 128)  # off centre, so as not to beat with a period
            left, centre, right = found[a], found.setdefault(middle, self(middle)), found[b]
            if left and centre and right:
                bend = abs(centre.middle - (65 * left.middle + 63 * right.middle) / 128)
                if bend * 256 > self.height and (b - a) * 2**14 > upper - lower:
                    heapq.heappush(bent, (-bend, a, middle, b))

        for index in range(len(edges) - 1):
            halve(edges[index], edges[index + 1])
        while bent and len(found) < points:
            _, a, middle, b = heapq.heappop(bent)
            halve(a, middle)
            halve(middle, b)
        return sorted(found.items())


def sample(
    f: Node,
    name: str,
    parts: list[tuple[fmpq, fmpq]],
    points: int | None,
    also: Iterable[fmpq] = (),
) -> Samples:
    """f on each part, with a gap after each. A large circuit gets fewer points."""
    sampler = Sampler(f, name)
    if points is None:
        work = sum(1 + len(node.args) for node in sampler.nodes)
        points = max(120, min(900, 200_000 // work))
    each = values.integer(points, "points", 2) // len(parts)
    found = [s for a, b in parts for s in (*sampler.curve(a, b, each, also), (b, None))]
    if not any(value for _, value in found):
        raise InputError(f"{f} has no value on this domain")
    return found
