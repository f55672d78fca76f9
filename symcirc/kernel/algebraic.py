"""Real algebraic numbers: a square-free polynomial, and a rational interval with one root of it.

The interval narrows as questions are asked. No answer depends on how far it has narrowed.
"""

from collections.abc import Callable
from functools import cached_property
from math import isfinite, isqrt
from operator import eq, ge, gt, le, lt
from typing import TYPE_CHECKING, Any, TypeAlias

from flint import arb, arb_poly, fmpq, fmpq_poly, fmpz, fmpz_poly

from symcirc.kernel.effort import spend
from symcirc.kernel.interval import Interval
from symcirc.kernel.limits import PRECISION
from symcirc.kernel.numbers import ZERO, Infinity, decimal, power_of_two, working
from symcirc.kernel.work import Meter, gcd

if TYPE_CHECKING:
    from symcirc.kernel.graph import Node


def signum(number: fmpq | fmpz) -> int:
    return 1 if number > 0 else -1 if number else 0


def _sign_of(poly: fmpz_poly | fmpq_poly, x: fmpq) -> int:
    if (bits := len(poly) * x.height_bits()) > 1 << 10:
        Meter().compute(len(poly), bits)
    return signum(poly(x))


class Squarefree:
    """An integer polynomial with no repeated root, and what its roots share."""

    def __init__(self, poly: fmpz_poly) -> None:
        self.poly, self.degree, self.bits = poly, poly.degree(), poly.height_bits()
        self._factors: list[Squarefree] | None = None

    @cached_property
    def balls(self) -> tuple[arb_poly, arb_poly]:
        """The polynomial and its derivative, with exact coefficients."""
        with working(self.bits + 32):
            return arb_poly(self.poly), arb_poly(self.poly.derivative())

    def sign(self, at: fmpq) -> int:
        return _sign_of(self.poly, at)

    def pay(self, at: fmpq, meter: Meter) -> None:
        """Pay for `sign`."""
        meter.compute(self.degree, self.bits + self.degree * at.height_bits(), 4)

    def factors(self, meter: Meter) -> list["Squarefree"]:
        """The irreducible factors: primitive, with positive leading coefficients."""
        if self._factors is None:
            meter.spend(self.degree**2 * (self.degree // 32 + self.bits // 128))
            meter.compute(self.degree, self.bits, 16 + self.degree)
            factors = [Squarefree(factor) for factor, _ in self.poly.factor()[1]]
            for factor in factors:
                factor._factors = [factor]
            self._factors = factors
        return self._factors

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.poly.coeffs(),)


def _unpickled(coefficients: list[fmpz]) -> Squarefree:
    return Squarefree(fmpz_poly(coefficients))


def _comparison(holds: Callable[[float, float], bool]) -> Callable[["Root", object], bool]:
    def compare(self: "Root", other: Any) -> Any:
        if isinstance(other, Root):
            return holds(self._against_root(other), 0)
        if isinstance(other, fmpq | fmpz | int):
            return holds(self._against(fmpq(other)), 0)
        if isinstance(other, float) and not isfinite(other):
            return holds(0, other)
        if hasattr(other, "as_integer_ratio"):
            return holds(self._against(fmpq(*other.as_integer_ratio())), 0)
        return NotImplemented

    return compare


class Root:
    """A real algebraic number. It compares exactly with rationals and with others of its kind."""

    def __init__(self, of: Squarefree, lower: fmpq, upper: fmpq, rising: bool) -> None:
        """`of` has one root between the ends and none at them; it is negative first if `rising`."""
        self.of, self._around, self._rising = of, (lower, upper), rising

    @property
    def polynomial(self) -> tuple[fmpz, ...]:
        """The coefficients, constant term first, of a polynomial with this root."""
        return tuple(self.of.poly.coeffs())

    def is_root_of(self, poly: fmpz_poly) -> bool:
        """A common factor has no other root in the interval, so it changes sign or has none."""
        spend(8 + len(poly) + self.of.degree)
        common, (lower, upper) = gcd(self.of.poly, poly), self._around
        return common.degree() > 0 and _sign_of(common, lower) != _sign_of(common, upper)

    def simplest(self, meter: Meter) -> "Real":
        """The same number: a rational, or a root of its minimal polynomial."""
        lower, upper = self._around
        of = next(f for f in self.of.factors(meter) if f.sign(lower) != f.sign(upper))
        if of.degree == 1:
            return fmpq(-of.poly[0], of.poly[1])
        return Root(of, lower, upper, of.sign(lower) < 0)

    def floor(self, bits: int) -> fmpz:
        """The integer part of 2^bits times the number."""
        spend(8)
        (lower, upper), scale = self._narrow(bits + 8), fmpz(1) << bits
        top = (upper * scale).floor()
        return top if top <= lower * scale or self._against(fmpq(top, scale)) >= 0 else top - 1

    def enclose(self, bits: int = 64) -> Interval:
        """The interval between two neighbouring multiples of 2^-bits that holds the number."""
        count, step = self.floor(bits), power_of_two(-bits)
        return Interval(count * step, (count + 1) * step)

    def ball(self, bits: int) -> arb:
        return arb(2 * self.floor(bits) + 1, 1) * arb(fmpq(1, fmpz(2) << bits))

    def _against(self, other: fmpq) -> int:
        lower, upper = self._around
        if lower < other < upper:
            return self.of.sign(other) * (-1 if self._rising else 1)
        return 1 if other <= lower else -1

    def _against_root(self, other: "Root") -> int:
        bits = 0
        while self is not other:
            spend(3)
            (a, b), (c, d) = self._around, other._around
            if b <= c or d <= a:
                return -1 if b <= c else 1
            if not bits and self.is_root_of(other.of.poly) and self > c and self < d:
                break
            bits = 2 * bits or 32
            self._narrow(bits)
            other._narrow(bits)
        return 0

    __lt__, __le__, __ge__, __gt__ = map(_comparison, (lt, le, ge, gt))
    __eq__ = _comparison(eq)

    def __hash__(self) -> int:
        return hash(self.floor(32))

    def _narrow(self, bits: int) -> tuple[fmpq, fmpq]:
        """Ends within 2^-bits: by Newton's method, and by ever more halvings while that fails."""
        PRECISION.check(bits)
        width, halvings, meter = fmpq(1, fmpz(1) << bits), 0, Meter()
        while True:
            lower, upper = self._around
            if upper - lower <= width:
                return lower, upper
            halvings += 1
            if halvings.bit_count() == 1 and self._newton(bits, halvings, meter):
                continue
            middle, quarter = (lower + upper) / 2, (upper - lower) / 4
            self.of.pay(middle, meter)
            parts = (middle - quarter, middle + quarter), (middle, upper), (lower, middle)
            self._around = parts[self._against(middle)]

    def _newton(self, bits: int, effort: int, meter: Meter) -> bool:
        """Only the signs at the new ends are trusted; the iteration merely proposes them."""
        (lower, upper), (poly, slope) = self._around, self.of.balls
        spare = (24 + 3 * self.of.degree // 2) * effort + abs(upper).floor().bit_length()
        precision = min(bits + spare, PRECISION.most)
        meter.spend(32)
        meter.compute(self.of.degree, precision, 4 + isqrt(precision) // 4)
        with working(precision):
            a, b, radius = arb(lower), arb(upper), arb(fmpq(1, fmpz(4) << bits))
            x, small = ((a + b) / 2).mid(), radius.sqrt() / 256
            for _ in range(bits.bit_length() + 8):
                value = poly(x)
                a, b = (x, b) if (value < 0) == self._rising else (a, x)
                step = value / slope(x)
                x = (x - step).mid()
                if abs(step) < small:
                    break
                if not a < x < b:
                    x = ((a + b) / 2).mid()
            for _ in range(2):
                a, b = (x - radius).mid(), (x + radius).mid()
                if a > lower and b < upper and 0 < b - a < 4 * radius and poly(a) * poly(b) < 0:
                    self._around = a.fmpq(), b.fmpq()
                    return True
                x = (x - poly(x) / slope(x)).mid()
        return False

    def _near(self) -> fmpq:
        """A rational that agrees with the number to 64 bits."""
        bits = 64
        while self != 0 and abs(self.floor(bits)).bit_length() < 64:
            bits *= 2
        return fmpq(self.floor(bits), fmpz(1) << bits)

    def __float__(self) -> float:
        return float(self._near())

    def __repr__(self) -> str:
        near = self._near()
        return f"<algebraic number of degree {self.of.degree}, {decimal(near, 10, up=near < 0)}...>"

    def as_node(self) -> "Node":
        from symcirc.kernel.gates.algebraic import real_constant

        return real_constant(self)


Real: TypeAlias = fmpq | Root
Place: TypeAlias = fmpq | Root | Infinity


def ball_at(x: Real, bits: int) -> arb:
    return x.ball(bits) if isinstance(x, Root) else arb(x)


def sign_at(poly: fmpq_poly, x: Real) -> int:
    """The sign of a polynomial at a real algebraic number."""
    if not isinstance(x, Root):
        return _sign_of(poly, x)
    if x.is_root_of(poly.numer()):
        return 0
    bits, meter = 64, Meter()
    while True:
        meter.compute(poly.length(), bits, 4 + isqrt(bits))
        with working(2 * bits):
            value = arb_poly(poly.numer())(x.ball(bits))
            if value > 0 or value < 0:
                return 1 if value > 0 else -1
        bits *= 2


def bracket(x: Real, bits: int) -> tuple[fmpq, fmpq]:
    """Rationals below and above, at most 2^-bits apart."""
    if not isinstance(x, Root):
        return x, x
    count, scale = x.floor(bits), fmpz(1) << bits
    return fmpq(count, scale), fmpq(count + 1, scale)


def between(a: Place, b: Place) -> fmpq:
    """A rational strictly between a and b, where a < b."""
    if isinstance(a, Infinity):
        return ZERO if isinstance(b, Infinity) else bracket(b, 0)[0] - 1
    if isinstance(b, Infinity):
        return bracket(a, 0)[1] + 1
    bits = 8
    while not (lower := bracket(a, bits)[1]) < (upper := bracket(b, bits)[0]):
        bits *= 2
    return (lower + upper) / 2
