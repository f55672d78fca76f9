"""Rationals and balls, and the only doors between them.

Inside the kernel every number is an `fmpq`. A ball is made only from integers and rationals, and
leaves only through `ends`.
"""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from flint import arb, arb_series, ctx, fmpq, fmpz

from symcirc.kernel.errors import InputError, Rejected, require
from symcirc.kernel.limits import BITS, DEGREE, POLYNOMIAL_BITS, PRECISION

ZERO, ONE, HALF = fmpq(0), fmpq(1), fmpq(1, 2)
_SMALL, _LARGE = arb((1, -8000)), arb((1, 8000))  # Between these, an end is kept as it is.


@dataclass(frozen=True)
class Infinity:
    """An end of the real line. It compares with rationals, and is no value of any function."""

    sign: int

    def __lt__(self, other: object) -> bool:
        return self.sign < 0 and self != other

    def __gt__(self, other: object) -> bool:
        return self.sign > 0 and self != other

    def __le__(self, other: object) -> bool:
        return not self > other

    def __ge__(self, other: object) -> bool:
        return not self < other

    def __neg__(self) -> "Infinity":
        return Infinity(-self.sign)

    def __abs__(self) -> "Infinity":
        return INF

    def __float__(self) -> float:
        return self.sign * float("inf")

    def __repr__(self) -> str:
        return "inf" if self.sign > 0 else "-inf"


INF = Infinity(1)
Extended: TypeAlias = fmpq | Infinity

_CONTEXT = threading.RLock()


@contextmanager
def working(precision: int, terms: int = 1) -> Iterator[None]:
    """Set flint's precision and series cap, and put the caller's back afterwards.

    Both are shared by all threads, so only one thread computes with balls at a time.
    """
    require(precision >= 2 and terms >= 1, "the precision and the series length must be positive")
    PRECISION.check(precision)
    DEGREE.check(terms)
    POLYNOMIAL_BITS.check(precision * terms)
    with _CONTEXT:
        before = ctx.prec, ctx.cap
        ctx.prec, ctx.cap = precision, terms
        try:
            yield
        finally:
            ctx.prec, ctx.cap = before


def finite(ball: arb) -> arb:
    """NaN passes containment tests and can vanish in a product, so it is stopped at once."""
    if not ball.is_finite():
        raise Rejected("a value is too large or too uncertain at this precision")
    return ball


def coefficients(series: arb_series, terms: int) -> list[arb]:
    """The first `terms` coefficients. Past the cap flint would read them as exact zeros."""
    require(series.prec >= terms, "a series was cut short")
    known = [finite(c) for c in series.coeffs()[:terms]]
    return known + [arb(0)] * (terms - len(known))


def ends(ball: arb) -> tuple[Extended, Extended]:
    """Rational bounds on a ball. Huge and tiny ends go outward, since `fmpq` would abort."""
    if not ball.is_finite():
        return -INF, INF
    lower, upper = ball.lower(), ball.upper()
    if _SMALL < abs(lower) < _LARGE and _SMALL < abs(upper) < _LARGE:
        return lower.fmpq(), upper.fmpq()
    return -_round_up(-lower), _round_up(upper)


def _round_up(point: arb) -> Extended:
    mantissa, exponent = point.man_exp()
    size = exponent + mantissa.bit_length()
    if size > (huge := max(1 << 16, 4 * ctx.prec)):
        return INF if mantissa > 0 else -power_of_two(huge - 1)
    if size < (tiny := -max(1 << 13, 4 * ctx.prec)):
        return power_of_two(tiny) if mantissa > 0 else ZERO
    return point.fmpq()


def exact(number: Extended) -> fmpq:
    """The number itself, which must not be infinite."""
    if isinstance(number, Infinity):
        raise Rejected("a value is not bounded")
    return number


@lru_cache(maxsize=32)
def power_of_two(exponent: int) -> fmpq:
    return power(fmpq(2), exponent)


def power(base: fmpq, exponent: int) -> fmpq:
    """An integer power whose size is checked first."""
    if base in (0, 1, -1) and exponent > 0:
        return base if exponent % 2 else abs(base)
    BITS.check(max(base.height_bits() - 1, 1) * abs(exponent))
    return base**exponent


def height(number: fmpq) -> fmpz:
    """max(|p|, |q|) for p/q in lowest terms."""
    return max(abs(number.p), number.q)


def log_size(number: fmpq) -> int:
    """The least integer s with |p|, |q| <= 2^s (DasGupta and Schnitger, Definition 1.2)."""
    return int((height(number) - 1).bit_length())


def magnitude(number: fmpq) -> int:
    """An integer within 1 of log2 |number|."""
    return int(number.p.bit_length() - number.q.bit_length())


def round_down(number: fmpq, bits: int) -> fmpq:
    """The largest dyadic number of about `bits` significant bits that is at most `number`."""
    scale = power_of_two(bits - magnitude(number))
    return (number * scale).floor() / scale


def round_up(number: fmpq, bits: int) -> fmpq:
    return -round_down(-number, bits)


_STORED = re.compile(r"-?[0-9]+(/[1-9][0-9]*)?")


def stored_rational(text: object) -> fmpq:
    """Read ``p`` or ``p/q`` and nothing else: `fmpq` itself would take ``1 2`` for 12."""
    if not isinstance(text, str) or not _STORED.fullmatch(text):
        raise InputError(f'{str(text)[:40]!r} is not a rational number written as "p/q"')
    BITS.check(len(text) * 3 // 2)
    return fmpq(text)


def decimal(number: Extended, digits: int = 7, *, up: bool) -> str:
    """A decimal rounded up or down, in integer arithmetic."""
    if isinstance(number, Infinity) or not number:
        return str(number)
    shift = digits + 2 - magnitude(number) * 30103 // 100000
    scaled = number * fmpq(10) ** shift
    shift -= len(str(abs(scaled).floor())) - digits
    scaled = number * fmpq(10) ** shift
    figures = str(abs(scaled.ceil() if up else scaled.floor()))
    point, figures = len(figures) - shift, figures.rstrip("0")
    if not -4 < point <= digits + 3:
        text = f"{figures[0]}.{figures[1:]}".rstrip(".") + f"e{point - 1}"
    elif point <= 0:
        text = "0." + "0" * -point + figures
    else:
        text = f"{figures[:point].ljust(point, '0')}.{figures[point:]}".rstrip(".")
    return "-" + text if number < 0 else text
