"""Rational functions in lowest terms, so that ``==`` decides equality."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from flint import arb, arb_poly, fmpq, fmpq_poly, fmpz, fmpz_poly

from symcirc.kernel.algebraic import Real
from symcirc.kernel.effort import spend
from symcirc.kernel.work import Meter, gcd

UNIT = fmpq_poly([1])


def _common(p: fmpq_poly, q: fmpq_poly) -> fmpq_poly:
    spend(4)
    return fmpq_poly(gcd(p.numer(), q.numer()))


class Ratio:
    """A quotient of coprime polynomials whose denominator is monic and not constant."""

    __slots__ = ("above", "below")

    def __init__(self, above: fmpq_poly, below: fmpq_poly) -> None:
        self.above, self.below = above, below

    def __add__(self, other: "Piece | fmpq") -> "Piece":
        if not isinstance(other, Ratio):
            return Ratio(self.above + self.below * other, self.below)
        shared = _common(self.below, other.below)
        own, theirs = self.below // shared, other.below // shared
        above = self.above * theirs + other.above * own
        common = _common(above, shared)
        return coprime(above // common, own * (other.below // common))

    def __mul__(self, other: "Piece | fmpq") -> "Piece":
        above, below = (UNIT * other, UNIT) if isinstance(other, fmpq) else parts(other)
        first, second = _common(self.above, below), _common(above, self.below)
        return coprime(
            (self.above // first) * (above // second), (self.below // second) * (below // first)
        )

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Ratio":
        return Ratio(-self.above, self.below)

    def __sub__(self, other: "Piece | fmpq") -> "Piece":
        return self + -other

    def __rsub__(self, other: fmpq_poly) -> "Piece":
        return -self + other

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ratio) and parts(self) == parts(other)

    def __call__(self, x: fmpq) -> fmpq:
        return self.above(x) / self.below(x)


Piece: TypeAlias = fmpq_poly | Ratio


def coprime(above: fmpq_poly, below: fmpq_poly) -> Piece:
    """The quotient of two polynomials with no common factor."""
    lead = below.leading_coefficient()
    return above / lead if below.degree() == 0 or not above else Ratio(above / lead, below / lead)


def parts(u: Piece) -> tuple[fmpq_poly, fmpq_poly]:
    """The numerator and the denominator."""
    return (u.above, u.below) if isinstance(u, Ratio) else (u, UNIT)


def size(u: Piece) -> tuple[int, int]:
    """Bounds on the number of terms, and on the bits of a coefficient."""
    if isinstance(u, Ratio):
        (m, a), (n, b) = size(u.above), size(u.below)
        return m + n, max(a, b)
    return u.length(), u.numer().height_bits() + u.denom().bit_length()


def largest(pieces: Sequence[Any]) -> tuple[int, int]:
    """The same for all of several pieces."""
    if len(pieces) == 1:
        return size(pieces[0])
    if Ratio in map(type, pieces):
        terms, bits = zip(*map(size, pieces), strict=True)
        return max(terms), max(bits)
    above = max(map(fmpz_poly.height_bits, map(fmpq_poly.numer, pieces)))
    below = fmpz.bit_length(max(map(fmpq_poly.denom, pieces)))
    return max(map(len, pieces)), above + below


def times(u: Piece, v: Piece, meter: Meter) -> Piece:
    (m, a), (n, b) = size(u), size(v)
    meter.build(m + n, a + b, passes=min(m, n, 8) + 1)
    if isinstance(u, Ratio) or isinstance(v, Ratio):
        meter.shift(m + n, a + b)
    return u * v


def raised(u: Piece, exponent: int, meter: Meter) -> Piece:
    """An integer power. For a negative one u is not zero."""
    (terms, bits), n = size(u), abs(exponent)
    meter.build(n * max(terms - 1, 0) + 1, n * (bits + terms.bit_length()), passes=4)
    if exponent > 0 and not isinstance(u, Ratio):
        return u**n
    above, below = parts(u)
    return coprime(above**n, below**n) if exponent > 0 else coprime(below**n, above**n)


def composed(p: fmpq_poly, u: Piece, meter: Meter) -> Piece:
    """p(u)."""
    (terms, bits), n = size(u), max(p.degree(), 0)
    terms, bits = n * max(terms - 1, 0) + 1, n * (bits + terms.bit_length()) + size(p)[1]
    meter.build(terms, bits, passes=2 + n // 16)
    if not isinstance(u, Ratio):
        return p(u)
    meter.compute(terms, bits, 2 * n)
    above, below = UNIT * p[n], UNIT
    for c in reversed(p.coeffs()[:-1]):
        below *= u.below
        above = above * u.above + below * c
    return coprime(above, below)


def value(u: Piece, x: fmpq, meter: Meter) -> fmpq:
    """u(x), where x is no pole."""
    terms, bits = size(u)
    meter.compute(terms, bits + terms * x.height_bits())
    return u(x)


def on_balls(u: Piece) -> Callable[[arb], arb]:
    """u in ball arithmetic, at the working precision. A value need not be finite."""
    above, below = map(arb_poly, parts(u))
    return lambda x: above(x) / below(x)


def rational_value(u: Piece, x: Real, meter: Meter) -> fmpq | None:
    """u(x) if that is rational. With the minimal polynomial of x, None means that it is not.

    P/Q = c at each root of m if the remainders of P and Q modulo m are in the ratio c.
    """
    if isinstance(x, fmpq):
        return value(u, x, meter)
    terms, bits = size(u)
    meter.shift(terms, bits + max(terms - x.of.degree, 1) * x.of.bits)
    above, below = (part % fmpq_poly(x.of.poly) for part in parts(u))
    c = above.leading_coefficient() / below.leading_coefficient()
    return c if above == below * c else None
