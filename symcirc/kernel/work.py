"""A budget for exact algebra, whose cost cannot be told from the size of its input."""

from math import isqrt

from symcirc.kernel.errors import LimitError
from symcirc.kernel.limits import BITS, DEGREE, POLYNOMIAL_BITS, Limit

WORK = Limit("units of exact algebra (about a microsecond each) in one step", 1 << 26)
HELD = Limit("bytes of exact polynomials in one step", 1 << 30)
USUAL = 1 << 21


class Meter:
    """Work is counted from degrees and bit lengths, so a result repeats on any machine."""

    def __init__(self, units: int = USUAL) -> None:
        WORK.check(units)
        self.units, self.spent, self.held = units, 0, 0

    def spend(self, units: int) -> None:
        self.spent += units
        if self.spent > self.units:
            raise LimitError(f"the exact algebra needs more than {self.units:,} units of work")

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
