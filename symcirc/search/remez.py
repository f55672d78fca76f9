"""Remez's exchange algorithm. It finds a polynomial and a reference, and certifies nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from flint import arb, arb_poly, fmpq

from symcirc.kernel.interval import Interval
from symcirc.kernel.numbers import exact, magnitude, power_of_two, working
from symcirc.search.cell import simplest
from symcirc.search.samples import Sampler, exponent_of, to_grid

_ROUNDS = 60  # exchanges, after which the best polynomial so far is returned
_HOPELESS = 1 << 12  # spare bits with which an error that is still noise is taken to be zero


class _Point(NamedTuple):
    x: arb
    y: arb  # f(x)
    part: int  # which interval of the domain x is in
    pinned: fmpq | None = None  # x itself, at an end or a knot, where rounding it would matter


class _Peak(NamedTuple):
    point: _Point
    error: arb


@dataclass(frozen=True)
class Guess:
    """A polynomial, and points where its error should alternate: none if the error is noise."""

    coefficients: list[fmpq]
    reference: list[fmpq]
    precision: int


class _Imprecise(Exception):
    """Rounding errors are not small against the error of the polynomial."""


class Remez:
    """The search for the best polynomial of a degree, on disjoint bounded intervals in order."""

    def __init__(self, f: Sampler, degree: int, parts: Sequence[Interval], bits: int) -> None:
        self.f, self.degree, self.parts, self.bits = f, degree, parts, bits + 6
        self.hull = parts[0].hull(parts[-1])
        self.reach = exact(self.hull.magnitude)
        self.guard = (degree + 2) * (4 + magnitude(self.reach / self.hull.radius))
        self.precision = 2 * self.bits + 64 + self.guard
        self.pins = [exact(end) for part in parts for end in (part.lower, part.upper)]
        for knot in f.knots():  # Its left neighbour matters if f jumps there.
            self.pins += [knot, knot - self.hull.radius * power_of_two(-2 * self.bits)]
        self.reference: list[_Point] = []
        self.polynomial = arb_poly([])

    def guess(self, also: Sequence[fmpq] = ()) -> Guess:
        """Exchange until the error is level. `also` are points that an earlier guess missed."""
        self.pins += [x for x in also if x not in self.pins]
        while True:
            with working(self.precision):
                try:
                    return self._converge()
                except _Imprecise:
                    if self.precision > _HOPELESS + 8 * (self.guard + self.bits):
                        return self._rounded(arb(2) ** (-4 * self.bits - self.guard - 64), [])
            self.precision = 2 * self.precision + 8 * self.degree

    def _converge(self) -> Guess:
        grid = self._grid()
        if self.reference:
            self.reference = [p._replace(y=self._at(p.x, p.pinned)) for p in self.reference]
        else:
            self.reference = self._start()
        tolerance, gap = arb(2) ** -self.bits, arb(1)
        best: tuple[arb, arb_poly, list[_Peak]] | None = None
        for _ in range(_ROUNDS):
            self.polynomial, level = self._level(self.reference)
            peaks = self._exchange(grid, level, tolerance.max(gap * gap / 64).mid())
            self.reference = [peak.point for peak in peaks]
            sizes = [abs(peak.error) for peak in peaks]
            if (
                best is None
                or max(sizes) < best[0]
                or max(sizes) - min(sizes) < tolerance * best[0]
            ):
                best = max(sizes), self.polynomial, peaks
            settled, gap = gap * gap / 64 < tolerance, (1 - min(sizes) / max(sizes)).mid()
            if gap < tolerance and settled:
                break
        assert best is not None
        size, self.polynomial, peaks = best
        return self._rounded(size * tolerance, [peak.point for peak in peaks])

    def _at(self, x: arb, pinned: fmpq | None = None) -> arb:
        return self.f(x if pinned is None else pinned)

    def _pinned(self, x: fmpq, part: int) -> _Point:
        return _Point(arb(x).mid(), self.f(x), part, x)

    def _chebyshev(self, part: int, count: int) -> list[_Point]:
        """The `count` extrema of a Chebyshev polynomial on one interval."""
        side = self.parts[part]
        angles = (fmpq(k, count - 1) for k in range(1, count - 1))
        inner = [(side.middle - side.radius * arb.cos_pi_fmpq(a)).mid() for a in angles]
        first, last = (self._pinned(exact(end), part) for end in (side.lower, side.upper))
        return [first, *(_Point(x, self.f(x), part) for x in inner), last][:count]

    def _grid(self) -> list[_Point]:
        indices = range(len(self.parts))
        pins = [self._pinned(x, i) for i in indices for x in self.pins if x in self.parts[i]]
        return pins + [p for i in indices for p in self._chebyshev(i, 2 * self.degree + 34)[1:-1]]

    def _start(self) -> list[_Point]:
        """Chebyshev points, or lopsided ones if symmetry makes the level of those vanish."""
        size, count = self.degree + 2, len(self.parts)

        def spread(total: int) -> list[_Point]:
            return [p for i in range(count) for p in self._chebyshev(i, (total + i) // count)]

        starts = spread(size), spread(size + 1)[:size]
        return max(starts, key=lambda points: abs(self._level(points)[1].mid()))

    def _level(self, reference: list[_Point]) -> tuple[arb_poly, arb]:
        """The p and h for which f - p is h, -h, h, ... on the reference."""
        xs, top = [point.x for point in reference], self.degree + 1
        values = arb_poly.interpolate(xs, [point.y.mid() for point in reference], "newton")
        signs = arb_poly.interpolate(xs, [(-1) ** k for k in range(len(xs))], "newton")
        level = (values[top].mid() / signs[top].mid()).mid()
        if not level.is_finite():
            raise _Imprecise
        return arb_poly([(values[k] - level * signs[k]).mid() for k in range(top)]), level

    def _peak(self, point: _Point) -> _Peak:
        return _Peak(point, (point.y - self.polynomial(point.x)).mid())

    def _exchange(self, grid: list[_Point], level: arb, accuracy: arb) -> list[_Peak]:
        """A reference on which the error alternates, is at least the level, and has its maximum."""
        between = [
            _Point(x := ((a.x + b.x) / 2).mid(), self.f(x), a.part)
            for a, b in pairwise(self.reference)
            if a.part == b.part
        ]
        samples = _in_order([self._peak(p) for p in (*grid, *self.reference, *between)])
        size = max(abs(sample.error) for sample in samples)
        kept = [self._peak(point) for point in self.reference]
        noise = max(
            (abs(abs(peak.error) - abs(level)) + peak.point.y.rad()).upper() for peak in kept
        ) + max(abs(peak.point.y.mid()) for peak in kept) * arb(2) ** (self.guard - self.precision)
        if not noise * 2 ** (self.bits + 8) < size:
            raise _Imprecise
        level = level if abs(level) > noise else noise + size * arb(2) ** -self.precision
        found = [_Peak(peak.point, (level * (-1) ** k).mid()) for k, peak in enumerate(kept)]
        found += [p for p in self._summits(samples, accuracy) if abs(p.error) > abs(level)]
        return _alternating(_in_order(found), self.degree + 2)

    def _summits(self, samples: list[_Peak], accuracy: arb) -> Iterator[_Peak]:
        """The local extrema of the error."""
        for index, here in enumerate(samples):
            sign = 1 if here.error > 0 else -1
            near = [
                other
                for other in (*samples[max(index - 1, 0) : index], *samples[index + 1 : index + 2])
                if other.point.part == here.point.part
            ]
            if all(sign * other.error <= sign * here.error for other in near):
                yield self._climb(near[0], here, near[1], accuracy) if len(near) == 2 else here

    def _climb(self, left: _Peak, top: _Peak, right: _Peak, accuracy: arb) -> _Peak:
        """Parabolic steps inside a bracket, with golden ones when they do not shrink it."""
        sign, enough = (1 if top.error > 0 else -1), abs(top.error) * accuracy / 4
        for count in range(4 * self.bits):
            a, b = top.point.x - left.point.x, right.point.x - top.point.x
            fall_a, fall_b = sign * (top.error - left.error), sign * (top.error - right.error)
            rise, fall = fall_a / a, fall_b / b
            if not (rise * b).max(fall * a) > enough:  # A concave error can gain no more.
                break
            bend = (rise + fall) / (a + b)
            step, least = (rise / bend - a) / 2, (enough / bend).sqrt() / 2
            wider = b if b > a else -a
            if count > 3 and count % 2:
                step = wider * 0.382
            elif abs(step) < least:
                step = least.min(abs(wider) / 2) * wider.sgn()
            x = (top.point.x + step).mid()
            if not left.point.x < x < right.point.x or x == top.point.x:
                break
            new = self._peak(_Point(x, self.f(x), top.point.part))
            if sign * new.error > sign * top.error:
                left, top, right = (top, new, right) if step > 0 else (left, new, top)
            else:
                left, right = (left, new) if step > 0 else (new, right)
        return top

    def _parity(self, slack: arb) -> int | None:
        """0 or 1 if f seems even or odd on a symmetric domain: then so is its best polynomial."""
        if [-part for part in reversed(self.parts)] == list(self.parts):
            mirrored = [(p.y, self._at(-p.x, p.pinned and -p.pinned)) for p in self.reference]
            for parity, sign in enumerate((1, -1)):
                if all(abs(y - sign * z) < slack / 256 for y, z in mirrored):
                    return parity
        return None

    def _rounded(self, slack: arb, reference: list[_Point]) -> Guess:
        """Rationals that change the error by about `slack`: simple ones, if all can be."""
        grid = exponent_of(slack) - 2 - (self.degree + 1).bit_length()
        scale = magnitude(self.reach - power_of_two(-64) * self.reach) + 1
        scale -= power_of_two(scale - 1) >= self.reach
        parity = self._parity(slack) if self.reference else None
        coefficients = _short(
            [
                (self.polynomial[k] if parity in (None, k % 2) else arb(0), grid - k * scale)
                for k in range(self.degree + 1)
            ]
        )
        gaps = [exponent_of(b.x - a.x) for a, b in pairwise(reference)]
        points = [
            point.pinned
            if point.pinned is not None
            else self._placed(point, min(gaps[max(k - 1, 0) : k + 1]), slack)
            for k, point in enumerate(reference)
        ]
        return Guess(
            coefficients, list(map(self._off_holes, points)), self.precision + 8 * self.bits
        )

    def _off_holes(self, x: fmpq) -> fmpq:
        """The point itself, or a neighbour if f only has a limit there."""
        if self.f.is_defined(x):
            return x
        step = power_of_two(magnitude(self.hull.radius) - 2 * self.bits - 32)
        return x + step if any(x + step in part for part in self.parts) else x - step

    def _placed(self, point: _Point, gap: int, slack: arb) -> fmpq:
        """A short rational near the point at which the error is as good."""
        error, middle = self._peak(point).error, point.x.fmpq()
        for depth in (self.bits // 2 + 4, self.bits + 8, 4 * self.bits):
            radius = power_of_two(gap - depth)
            x = simplest(middle - radius, middle + radius)
            if x in self.parts[point.part]:
                moved = self._peak(self._pinned(x, point.part)).error
                if abs(moved - error) < slack or abs(moved) > abs(error):
                    return x
        return middle


def _short(wanted: list[tuple[arb, int]]) -> list[fmpq]:
    """Each number to within about 2^exponent, as a dyadic one unless all are simple fractions."""
    dyadic = [to_grid(value, exponent) for value, exponent in wanted]
    simple = []
    for value, (_, exponent) in zip(dyadic, wanted, strict=True):
        simple.append(simplest(value - power_of_two(exponent), value + power_of_two(exponent)))
        if 2 * simple[-1].q.bit_length() + 8 > -exponent:
            return dyadic
    return simple


def _in_order(peaks: list[_Peak]) -> list[_Peak]:
    """Sorted, and with the first of those that share a place."""
    peaks = sorted(peaks, key=lambda peak: peak.point.x)
    return peaks[:1] + [b for a, b in pairwise(peaks) if a.point.x != b.point.x]


def _alternating(peaks: list[_Peak], count: int) -> list[_Peak]:
    """`count` of the peaks, of alternating sign, among them the largest."""
    chain: list[_Peak] = []
    for peak in peaks:
        if not chain or (chain[-1].error > 0) != (peak.error > 0):
            chain.append(peak)
        elif abs(peak.error) > abs(chain[-1].error):
            chain[-1] = peak
    while len(chain) > count:
        sizes = [abs(peak.error) for peak in chain]
        k = sizes.index(min(sizes))
        if len(chain) == count + 1 or k in (0, len(chain) - 1):
            chain.pop(0 if sizes[0] < sizes[-1] else -1)
        else:
            k -= sizes[k - 1] < sizes[k + 1]
            del chain[k : k + 2]
    if len(chain) < count:
        raise _Imprecise
    return chain
