"""Certified counts of how often a function swings. Lower bounds on circuits rest on them."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from itertools import pairwise
from typing import TypeVar

from flint import arb, fmpq

from symcirc.bounds import Bound
from symcirc.formats import line, values
from symcirc.formats.values import DomainLike, FunctionLike, NumberLike
from symcirc.kernel.claims import Enclosure
from symcirc.kernel.errors import InputError, Rejected
from symcirc.kernel.evaluate import Balls, value_at
from symcirc.kernel.facts import Fact
from symcirc.kernel.graph import Node, order
from symcirc.kernel.interval import LINE, Box, Interval
from symcirc.kernel.numbers import ZERO, exact, working
from symcirc.kernel.rules import oscillation
from symcirc.search.budget import Budget
from symcirc.search.explore import explore
from symcirc.search.goals import Inside

T = TypeVar("T")
Sample = tuple[fmpq, Interval]
Pair = tuple[fmpq, fmpq]

_GRIDS = [131 << k for k in range(10)]  # An odd factor keeps the grid off a dyadic period.


def sign_changes(
    f: FunctionLike,
    domain: DomainLike = (-1, 1),
    margin: NumberLike = "2^-20",
    *,
    points: Iterable[NumberLike] = (),
) -> Bound:
    """A lower bound on how often f passes between ``>= margin`` and ``<= -margin``.

    Whatever stays closer than the margin to f changes sign as often. The search looks at finer
    and finer grids until the count settles, or only at `points` if some are given.
    """
    scan, height = _Scan(values.function(f), domain, points), _positive(margin, "the margin")

    def alternating(samples: Sequence[Sample]) -> list[fmpq]:
        clear = [(x, y.above(ZERO)) for x, y in samples if abs(y).above(height)]
        return [x for x, _ in clear[:1]] + [x for (_, a), (x, b) in pairwise(clear) if a != b]

    defined, found = scan.defined(scan.f), tuple(scan.longest(alternating))
    fact = oscillation.sign_changes(
        scan.f, scan.name, scan.over, height, found, scan.precision, defined
    )
    return Bound(fact, None, None)


def oscillations(
    f: FunctionLike,
    epsilon: NumberLike,
    domain: DomainLike = (-1, 1),
    *,
    level: NumberLike = 0,
    points: Iterable[NumberLike] = (),
) -> Bound:
    """Bounds on how many times a continuous f ε-oscillates, in DasGupta and Schnitger's sense.

    By their Definition 3.2, f returns t times to one value, at places ε or more apart, and gets
    ε or more away from it in between. The search tries the value `level`, on grids or at `points`
    as `sign_changes` does. The upper bound is the one that the spacing gives.
    """
    node, size, base = values.function(f), _positive(epsilon, "epsilon"), values.number(level)
    scan = _Scan(node - base, domain, points)

    def returns(samples: Sequence[Sample]) -> list[tuple[Pair, fmpq | None]]:
        """Each crossing of the level that counts, with the peak before it."""
        found: list[tuple[Pair, fmpq | None]] = []
        peak = None
        for before, (x, y) in zip([*samples[:1], *samples], samples, strict=False):
            crossing = scan.crossing(before, (x, y)) if peak is not None or not found else None
            if crossing and (not found or crossing[0] - found[-1][0][1] >= size):
                found.append((crossing, peak if found else None))
                peak = None
            if abs(y).above(size):
                peak = x
        return found

    defined, found = scan.defined(node), scan.longest(returns)
    crossings = tuple(crossing for crossing, _ in found)
    peaks = tuple(peak for _, peak in found if peak is not None)
    try:
        fact = oscillation.oscillations(
            node, scan.name, scan.over, size, base, crossings, peaks, scan.precision, defined
        )
    except Rejected as error:
        raise InputError(f"cannot count the oscillations of {node}: {error}") from None
    return Bound(fact, None, None)


def _positive(value: NumberLike, what: str) -> fmpq:
    if (number := values.number(value)) <= 0:
        raise InputError(f"{what} must be positive, not {number}")
    return number


class _Scan:
    """Enclosures of f along a bounded interval, just as the kernel will find them."""

    def __init__(self, f: Node, domain: DomainLike, points: Iterable[NumberLike]) -> None:
        self.f, (self.name, self.over) = f, line.rational_interval(f, domain)
        if not self.over.is_bounded:
            raise InputError(f"the domain must be bounded, and {self.over} is not")
        self.points = sorted(set(map(values.number, points)))
        self.precision, self._nodes = 256, order(f)
        self._at = cache(self._sample)

    def defined(self, f: Node) -> Fact[Enclosure] | None:
        """That f is defined on the interval, unless that goes without saying."""
        if f.total:
            return None
        found = explore(f, Box({self.name: self.over}), Inside(LINE), Budget(4000))
        if found.enclosure is None:
            place = found.stall.where.rounded() if found.stall else self.over
            raise InputError(f"{f} may be undefined for {place}")
        return found.enclosure

    def _sample(self, x: fmpq) -> Interval | None:
        """Ball arithmetic is quicker, but only exact arithmetic can hit a value exactly."""
        with suppress(Rejected):
            y = None if self.points else Balls({self.name: arb(x)}).run(self._nodes, {})[self.f]
            if y is None or y.is_exact() or y.contains(0):
                return value_at(self.f, {self.name: x})
            return Interval.around(y * arb(1, 2.0**-64))  # Surely wider than the kernel's.
        return None

    def longest(self, chain: Callable[[Sequence[Sample]], list[T]]) -> list[T]:
        """The longest chain that the grids give, up to one that adds nothing to two before it."""
        start, width = exact(self.over.lower), 2 * self.over.radius
        grids = ([start + width * fmpq(k, n) for k in range(n + 1)] for n in _GRIDS)
        chains: list[list[T]] = []
        with working(self.precision):
            for grid in [self.points] if self.points else grids:
                chains.append(
                    chain([(x, y) for x in grid if x in self.over and (y := self._at(x))])
                )
                if len(chains) > 2 and len(chains[-1]) <= len(chains[-3]) < len(grid) // 8:
                    break
        return max(chains, key=len)

    def crossing(self, left: Sample, right: Sample) -> Pair | None:
        """A short interval, after the left sample and up to the right one, that holds a zero."""
        if right[1] == Interval.point(ZERO):
            return right[0], right[0]
        if not oscillation.swing([left[1], right[1]]) > ZERO:
            return None
        for _ in range(6):
            x = (left[0] + right[0]) / 2
            if (y := self._at(x)) is None or ZERO in y:
                break
            left, right = (
                ((x, y), right) if y.above(ZERO) == left[1].above(ZERO) else (left, (x, y))
            )
        return left[0], right[0]
