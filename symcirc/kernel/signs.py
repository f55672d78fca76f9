"""Square matrices with entries +1 and -1."""

from functools import lru_cache

import numpy as np

from symcirc.kernel.claims import Phrase, Worded
from symcirc.kernel.cube import fingerprint
from symcirc.kernel.errors import Rejected, require
from symcirc.kernel.limits import Limit
from symcirc.kernel.walsh import Integers, pack_signs, unpack_signs

ORDER = Limit("rows in a Hadamard matrix", 4096)


class SignMatrix(Worded, frozen=True):
    """The entries row after row, one bit each, least significant first. A set bit is -1."""

    order: int
    data: bytes

    def __post_init__(self) -> None:
        ORDER.check(self.order)
        require(self.order > 0, "a matrix needs at least one row")
        require(len(self.data) == (self.order**2 + 7) // 8, "a matrix has the wrong size")

    @classmethod
    def of(cls, entries: Integers) -> "SignMatrix":
        return cls(len(entries), pack_signs(entries))

    def entries(self) -> Integers:
        return unpack_signs(self.data, self.order**2).reshape(self.order, self.order)

    def phrase(self) -> Phrase:
        if self.order > 4:
            return (f"#{fingerprint(self.data)} of order {self.order}",)
        rows = ("".join("+" if v > 0 else "-" for v in row) for row in self.entries())
        return (f"({' '.join(rows)})",)


@lru_cache(maxsize=1)
def hadamard(matrix: SignMatrix) -> Integers:
    """The entries, provided that M M^T = nI. Sums of n signs are exact in single precision."""
    entries = matrix.entries()
    floats = entries.astype(np.float32)
    products = floats @ floats.T
    np.fill_diagonal(products, 0)
    if products.any():
        i, j = divmod(int((products != 0).argmax()), matrix.order)
        raise Rejected(
            f"the matrix is not Hadamard: rows {i} and {j}, counted from 0, "
            f"have inner product {int(products[i, j])}"
        )
    entries.flags.writeable = False
    return entries
