"""A budget for exact algebra, whose cost cannot be told from the size of its input."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import isqrt

from flint import fmpz_poly, nmod_poly

from symcirc.kernel import effort
from symcirc.kernel.errors import LimitError
from symcirc.kernel.limits import BITS, DEGREE, POLYNOMIAL_BITS, Limit

WORK = Limit("units of exact algebra (about a microsecond each) in one step", 1 << 26)
HELD = Limit("bytes of exact polynomials in one step", 1 << 29)
USUAL = 1 << 21
_PRIME = (1 << 61) - 1


class Meter:
    """Work is counted from degrees and bit lengths, so a result repeats on any machine.

    What any meter spends also counts against the allowance of the step that it runs in.
    """

    def __init__(self, units: int = USUAL) -> None:
        WORK.check(units)
        self.units, self.spent, self.held = units, 0, 0

    def spend(self, units: int) -> None:
        self.spent += units
        if self.spent > self.units:
            raise LimitError(f"the exact algebra needs more than {self.units:,} units of work")
        effort.spend(units)

    def compute(self, terms: int, bits: int, passes: int = 1) -> None:
        """Pay for passes over a polynomial of this size, each with a reduction to lowest terms."""
        if terms * bits > 1 << 12:
            DEGREE.check(terms)
            BITS.check(bits)
            POLYNOMIAL_BITS.check(terms * bits)
        words = bits // 64 + 1
        self.spend(passes + passes * words * (terms + 2 * isqrt(words)) // 64)

    def build(self, terms: int, bits: int, count: int = 1, passes: int = 1) -> None:
        """Pay for making and keeping `count` polynomials of this size."""
        self.compute(terms, bits, count * passes)
        self.held += count * (128 + terms * (8 + bits // 8))
        HELD.check(self.held)

    def shift(self, terms: int, bits: int, count: int = 1) -> None:
        """Pay for Taylor shifts or greatest common divisors: quadratic in the degree."""
        self.compute(terms, bits, count * (4 + terms // 32))


@contextmanager
def metered(units: int) -> Iterator[Meter]:
    """A meter whose units also pay for the graph work and the other meters in the block."""
    meter = Meter(units)
    limit = Limit("units of work (about a microsecond each) in one step", units)
    with effort.Allowance(int, limit):
        yield meter


def gcd(p: fmpz_poly, q: fmpz_poly) -> fmpz_poly:
    """The greatest common divisor, with a positive leading coefficient.

    One prime shows polynomials coprime. A common factor takes a prime for each word.
    """
    terms, (primes, words) = len(p) + len(q), sorted((p.height_bits() // 64, q.height_bits() // 64))
    if primes > 4 and min(len(p), len(q)) > 1 and p != q:
        meter, image = Meter(WORK.most), nmod_poly(p, _PRIME)
        meter.spend(terms * (4 + words // 16))
        if len(image) < len(p) or image.gcd(nmod_poly(q, _PRIME)).degree():
            meter.spend(terms * primes * (1 + terms.bit_length() // 6 + words // 224))
    return p.gcd(q)
