"""Fitting an exactly continuous rational spline to a function. Nothing here is certified.

Each piece is a truncated Chebyshev interpolant. A piece that needs too high a degree is cut, and
neighbours that fit one polynomial are joined. A linear correction then makes each piece take an
agreed dyadic value at its knots.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from flint import acb, arb, arb_poly, fmpq, fmpq_poly

from symcirc.kernel.errors import InputError
from symcirc.kernel.interval import Interval
from symcirc.kernel.limits import Limit
from symcirc.kernel.numbers import INF, ZERO, Infinity, exact, magnitude, power_of_two, working
from symcirc.search.samples import Sampler, exponent_of, to_grid

FITS = Limit("intervals tried for a spline approximant", 20_000)
FIT_BITS = Limit("bits of accuracy, and of magnitude, in a spline approximant", 2048)


@dataclass(frozen=True)
class _Piece:
    lower: fmpq
    upper: fmpq
    chebyshev: list[arb]  # coefficients on [lower, upper]
    precision: int


class Fitter:
    """Splines within about 2^-bits / 2 of f, with pieces of degree at most `degree`.

    By default a piece may have as many terms as its values have significant bits.
    """

    def __init__(self, f: Sampler, bits: int, degree: int | None = None) -> None:
        FIT_BITS.check(bits)
        self.f, self.bits, self.degree = f, bits, degree
        self.tolerance, self._tried = power_of_two(-bits - 2), 0

    def spline(
        self, parts: Sequence[Interval], cuts: Sequence[fmpq] = ()
    ) -> tuple[list[fmpq], list[fmpq_poly]]:
        """Knots and pieces for disjoint intervals in order; a line spans each gap between them."""
        if len(parts) == 1 and parts[0].is_point:
            return [], [fmpq_poly([self._value(parts[0].middle)])]
        ends: list[fmpq] = []
        pieces: list[fmpq_poly] = []
        for part in parts:
            lower, upper = self._bounded(part)
            inner = sorted({x for x in (*cuts, *self.f.knots()) if lower < x < upper})
            if ends:
                pieces.append(self._pinned(fmpq_poly([]), ends[-1], lower))
            ends.append(lower)
            for a, b in pairwise([lower, *inner, upper]):
                for piece in self._joined(a, b):
                    ends.append(piece.upper)
                    pieces.append(self._pinned(self._rounded(piece), piece.lower, piece.upper))
        knots = ends[1:-1]
        if isinstance(parts[0].lower, Infinity):
            knots, pieces = [ends[0], *knots], [fmpq_poly([self._value(ends[0])]), *pieces]
        if isinstance(parts[-1].upper, Infinity):
            knots, pieces = [*knots, ends[-1]], [*pieces, fmpq_poly([self._value(ends[-1])])]
        return knots, pieces

    def polynomial(self, part: Interval) -> fmpq_poly | None:
        """One piece for a whole bounded interval, if the degree allows."""
        piece = self._fit(exact(part.lower), exact(part.upper))
        return self._rounded(piece) if piece else None

    def _bounded(self, part: Interval) -> tuple[fmpq, fmpq]:
        """The part, without infinite tails on which a constant will do."""
        start = max(
            [abs(end) + 1 for end, _ in part.ends if isinstance(end, fmpq)], default=fmpq(1)
        )
        lower, upper = (
            self._tail(start * end.sign) if isinstance(end, Infinity) else end
            for end, _ in part.ends
        )
        return lower, upper

    def _tail(self, x: fmpq) -> fmpq:
        with working(2 * self.bits + 64):
            for _ in range(16 * self.bits + 64):
                values = self.f.spread(Interval(x, INF) if x > 0 else Interval(-INF, x))
                if values and values.radius <= self.tolerance:
                    return x
                x *= 2
        raise InputError(f"found no limit of {self.f.f} at infinity: give a bounded domain")

    def _joined(self, lower: fmpq, upper: fmpq) -> list[_Piece]:
        pieces: list[_Piece] = []
        for piece in self._cut(lower, upper):
            if pieces and (both := self._fit(pieces[-1].lower, piece.upper)):
                pieces[-1] = both
            else:
                pieces.append(piece)
        return pieces

    def _cut(self, lower: fmpq, upper: fmpq) -> Iterator[_Piece]:
        finest = power_of_two(-4 * self.bits - 32 - max(lower.height_bits(), upper.height_bits()))
        stack = [(lower, upper)]
        while stack:
            a, b = stack.pop()
            if piece := self._fit(a, b):
                yield piece
            elif b - a < finest * min(abs(a), abs(b)) or b - a < finest**32:
                raise InputError(
                    f"no spline follows {self.f.f} on {Interval(a, b).rounded()}: "
                    "it seems to have a pole or a jump there"
                )
            else:
                middle = _middle(a, b)
                stack += [(middle, b), (a, middle)]

    def _fit(self, lower: fmpq, upper: fmpq) -> _Piece | None:
        self._tried += 1
        FITS.check(self._tried)
        side = Interval(lower, upper)
        with working(64):
            size = max(exponent_of(self.f(x).mid()) for x in (lower, side.middle, upper))
        needed = self.bits + max(size, 0)
        FIT_BITS.check(needed)
        degree = self.degree or max(needed, 8)
        count = degree + degree // 2 + 4
        precision = needed + 32 + magnitude(exact(side.magnitude) / side.radius)
        while True:
            with working(precision):
                series = self._chebyshev(side, count)
                if series[0].rad() * count < self.tolerance / 16:
                    break
            precision *= 2
        dropped = arb(0)
        with working(32):
            while len(series) > 1 and (dropped := dropped + abs(series[-1])) < self.tolerance:
                series.pop()
        return _Piece(lower, upper, series, precision) if len(series) <= degree + 1 else None

    def _chebyshev(self, side: Interval, count: int) -> list[arb]:
        """The interpolant at the extrema of T_count, by a discrete Fourier transform."""
        middle, radius = arb(side.middle), arb(side.radius)
        inner = [self.f(middle + radius * arb.cos_pi_fmpq(fmpq(k, count))) for k in range(1, count)]
        ring = [self.f(exact(side.upper)), *inner, self.f(exact(side.lower)), *inner[::-1]]
        series = [z.real / count for z in acb.dft([acb(y) for y in ring])[: count + 1]]
        return [series[0] / 2, *series[1:-1], series[-1] / 2]

    def _rounded(self, piece: _Piece) -> fmpq_poly:
        """The piece with dyadic coefficients about a short dyadic centre."""
        side, terms = Interval(piece.lower, piece.upper), len(piece.chebyshev)
        centre = to_grid(side.middle, magnitude(side.radius) - 2)
        reach = magnitude(side.radius + abs(centre - side.middle)) + 1
        with working(piece.precision + 4 * terms):
            t = arb_poly([(centre - side.middle) / side.radius, 1 / side.radius])
            later = latest = arb_poly([])
            for c in piece.chebyshev[:0:-1]:  # Clenshaw's recurrence
                later, latest = latest, 2 * t * latest - later + c.mid()
            local = (t * latest - later + piece.chebyshev[0].mid()).coeffs()
            grid = -self.bits - 5 - terms.bit_length()
            rounded = fmpq_poly([to_grid(c, grid - k * reach) for k, c in enumerate(local)])
        return rounded(fmpq_poly([-centre, 1]))

    def _value(self, x: fmpq) -> fmpq:
        precision = self.bits + 32
        while True:
            with working(precision):
                if (y := self.f(x)).rad() < self.tolerance / 16:
                    return to_grid(y, -self.bits - 5)
            precision *= 2

    def _pinned(self, piece: fmpq_poly, lower: fmpq, upper: fmpq) -> fmpq_poly:
        left, right = (self._value(x) - piece(x) for x in (lower, upper))
        return piece + left + fmpq_poly([-lower, 1]) * ((right - left) / (upper - lower))


def _middle(lower: fmpq, upper: fmpq) -> fmpq:
    """A short number to cut at: by order of magnitude if the ends differ much in that."""
    if lower < 0 < upper:
        return ZERO
    if upper <= 0:
        return -_middle(-upper, -lower)
    if 8 * lower < upper:
        top = magnitude(upper)
        return power_of_two((magnitude(lower) + top) // 2 if lower else top - 2)
    return to_grid((lower + upper) / 2, magnitude(upper - lower) - 3)
