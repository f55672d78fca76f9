"""Limits, checked before the work starts, because FLINT aborts the process on huge requests."""

from dataclasses import dataclass

from symcirc.kernel.errors import LimitError


@dataclass(frozen=True)
class Limit:
    """The most that is accepted of something. The manual lists every module-level `Limit`."""

    what: str
    most: int

    def check(self, amount: int) -> None:
        if amount > self.most:
            shown = f"{amount:,}" if amount < 10**18 else f"about 2^{int(amount).bit_length()}"
            raise LimitError(f"too many {self.what}: {shown}, and the limit is {self.most:,}")


BITS = Limit("bits in a rational number", 1 << 22)
PRECISION = Limit("bits of working precision", 1 << 18)
DEGREE = Limit("terms in a polynomial or series", 1 << 14)
POLYNOMIAL_BITS = Limit("bits in all coefficients of a polynomial or series", 1 << 28)
NODES = Limit("nodes in a graph", 5_000_000)
EDGES = Limit("edges in a stored graph", 50_000_000)
GATE_NESTING = Limit("gates defined in terms of one another", 24)
GATE_COST = Limit("nodes in the definition of a gate", 200_000)
FILE_BYTES = Limit("bytes in a file", 1 << 30)
