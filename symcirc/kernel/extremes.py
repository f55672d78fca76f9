"""The infimum and supremum of a piecewise rational function.

On a cell, P/Q is monotone between the roots of P'Q - PQ'. So its bounds are among its values
there, and its values or limits at the ends of the cell.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from math import isqrt
from operator import attrgetter

from flint import fmpq, fmpq_poly, fmpz, nmod_poly

from symcirc.kernel import ratios
from symcirc.kernel.algebraic import Place, Real, Root, Squarefree, sign_at, signum
from symcirc.kernel.interval import Interval
from symcirc.kernel.numbers import INF, ZERO, Extended, Infinity, ends, power_of_two, working
from symcirc.kernel.piecewise import After, Piecewise, inner, place
from symcirc.kernel.ratios import Piece, Ratio, parts
from symcirc.kernel.roots import isolate
from symcirc.kernel.work import Meter

_PRIMES = [p for p in range(1 << 20, (1 << 20) + 256) if fmpz(p).is_prime()]


@dataclass(slots=True, eq=False)
class Candidate:
    """A value or a one-sided limit of the function, which lies in [lower, upper]."""

    cell: int
    at: Place
    side: int  # 0 for a value, 1 for a limit from the right and -1 for one from the left
    lower: Extended = -INF
    upper: Extended = INF
    exact: bool = False  # lower = upper; in a result, False means that the value is irrational
    bits: int = 0  # how well `at` was known when the bounds were computed


def extremes(f: Piecewise, bits: int, meter: Meter) -> tuple[Interval, Candidate, Candidate]:
    """The range of f where it is defined, as it is somewhere, and the places of its two bounds.

    A rational bound is exact, and open unless attained. Another has `bits` correct bits.
    """
    search = _Search(f, bits, meter)
    candidates = [c for cell in range(len(f.pieces)) for c in search.candidates(cell)]
    (low, lower), (high, upper) = search.best(candidates, -1), search.best(candidates, 1)
    lower_open, upper_open = (c.exact and c.side != 0 for c in (low, high))
    return Interval(lower, upper, lower_open, upper_open), low, high


class _Search:
    def __init__(self, f: Piecewise, bits: int, meter: Meter) -> None:
        self.f, self.bits, self.meter = f, bits, meter
        # What is known of a cell's piece at all the roots of a polynomial.
        self.values: dict[tuple[int, Squarefree | fmpq], fmpq | None] = {}
        self.hopeless: dict[tuple[int, Squarefree], bool] = {}

    def candidates(self, cell: int) -> Iterator[Candidate]:
        u, start, end = self.f.pieces[cell], self.f.cuts[cell], self.f.cuts[cell + 1]
        if u is None:
            return
        self.meter.spend(8)
        above, below = parts(u)
        if not isinstance(u, Ratio) and len(u) < 2:
            yield Candidate(cell, inner(start, end), 0, u[0], u[0], True)
            return
        a, b = place(start), place(end)
        yield self._at(cell, a, int(isinstance(start, After | Infinity)))
        if not self.f.continuous or isinstance(end, After) or cell + 1 == len(self.f.pieces):
            yield self._at(cell, b, 0 if isinstance(end, After) else -1)
        slope = above.derivative()
        if isinstance(u, Ratio):
            self.meter.compute(*ratios.size(u), 32)
            slope = slope * below - above * below.derivative()
        if len(slope) > 1:
            for x in isolate(slope, a, b, self.meter):
                if x != a and x != b:
                    yield self._at(cell, x, 0)

    def _at(self, cell: int, x: Place, side: int) -> Candidate:
        u = self.f.pieces[cell]
        if isinstance(x, Infinity):
            limit = _at_infinity(u, x.sign)
        elif side and isinstance(u, Ratio) and sign_at(u.below, x) == 0:
            limit = Infinity(sign_at(u.above, x) * _sign_beside(u.below, x, side, self.meter))
        elif isinstance(x, Root):
            return Candidate(cell, x, side)
        else:
            limit = ratios.value(u, x, self.meter)
        return Candidate(cell, x, side, limit, limit, True)

    def best(self, candidates: list[Candidate], way: int) -> tuple[Candidate, Extended]:
        """The highest (`way` = 1) or lowest (-1) candidate, and a bound on them all."""
        scale, tolerance = 1, power_of_two(-self.bits)
        while True:
            self._enclose([c for c in candidates if not c.exact], scale)
            if way > 0:
                reached = max(c.lower for c in candidates)
                candidates = [c for c in candidates if c.upper >= reached]
            else:
                reached = min(c.upper for c in candidates)
                candidates = [c for c in candidates if c.lower <= reached]
            if all(c.exact for c in candidates):
                return min(candidates, key=lambda c: (abs(c.side), type(c.at) is Root)), reached
            if sum(self._settle(c) for c in candidates if not c.exact):
                continue
            bound = _outer_end(candidates, way)
            if isinstance(bound, fmpq) and isinstance(reached, fmpq):
                sharp = abs(bound - reached) <= tolerance * abs(reached)
                if sharp and not any(c.exact for c in candidates):
                    return next(c for c in candidates if reached in (c.lower, c.upper)), bound
            scale *= 2

    def _enclose(self, candidates: list[Candidate], scale: int) -> None:
        for cell, group in groupby(candidates, attrgetter("cell")):
            u = self.f.pieces[cell]
            terms = max(map(len, parts(u)))
            bits = scale * (self.bits + 16 + 3 * terms // 2)
            coarse = [c for c in group if c.bits < bits]
            self.meter.compute(terms, bits, (16 + isqrt(bits)) * len(coarse))
            with working(bits + 16):
                function = ratios.on_balls(u)
                for c in coarse:
                    assert isinstance(c.at, Root)
                    (c.lower, c.upper), c.bits = ends(function(c.at.ball(bits))), bits

    def _settle(self, c: Candidate) -> bool:
        """Make the value exact if it is rational, and say whether it is."""
        u, x = self.f.pieces[c.cell], c.at
        assert isinstance(x, Root)
        if (c.cell, x.of) not in self.hopeless:
            self.hopeless[c.cell, x.of] = _never_rational(u, x.of, self.meter)
        if self.hopeless[c.cell, x.of]:
            return False
        c.at = x = x.simplest(self.meter)
        key = c.cell, x.of if isinstance(x, Root) else x
        if key not in self.values:
            self.values[key] = ratios.rational_value(u, x, self.meter)
        if (value := self.values[key]) is None:
            return False
        c.lower, c.upper, c.exact = value, value, True
        return True


def _outer_end(candidates: list[Candidate], way: int) -> Extended:
    return max(c.upper for c in candidates) if way > 0 else min(c.lower for c in candidates)


def _never_rational(u: Piece, of: Squarefree, meter: Meter) -> bool:
    """Whether a cheap test shows P/Q irrational at every root of m. It saves factoring m.

    If P/Q = c at a root, a factor of m divides P - cQ. Modulo a prime p that keeps the degree of
    m, that factor then divides P^p Q - P Q^p. No bound rests on this test, only its sharpness.
    """
    for p in _PRIMES[: of.degree // 2]:
        meter.compute(of.degree + ratios.size(u)[0], 1, 512)
        m = nmod_poly(of.poly, p)
        if m.degree() == of.degree:
            above, below = (nmod_poly(part.numer(), p) % m for part in parts(u))
            if m.gcd(above.pow_mod(p, m) * below - above * below.pow_mod(p, m)).degree() == 0:
                return True
    return False


def _at_infinity(u: Piece, way: int) -> Extended:
    above, below = parts(u)
    excess, lead = above.degree() - below.degree(), above.leading_coefficient()
    return Infinity(signum(lead) * way**excess) if excess > 0 else ZERO if excess else lead


def _sign_beside(poly: fmpq_poly, x: Real, side: int, meter: Meter) -> int:
    """The sign just to the right (1) or left (-1) of x, from the first derivative with one."""
    while not (sign := sign_at(poly, x)):
        meter.compute(*ratios.size(poly), 4)
        poly = poly.derivative() * side
    return sign
