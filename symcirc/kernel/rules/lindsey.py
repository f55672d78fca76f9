"""Lindsey's lemma: the sums of the submatrices of a Hadamard matrix."""

from collections import Counter

import numpy as np

from symcirc.kernel.claims import Claim, Measure, Phrase, Scope, Subject
from symcirc.kernel.errors import require
from symcirc.kernel.facts import Fact, rule
from symcirc.kernel.limits import Limit
from symcirc.kernel.rules.cite import Cited
from symcirc.kernel.signs import SignMatrix, hadamard
from symcirc.kernel.walsh import weights

ENUMERATED = Limit("rows in a matrix whose submatrices are all enumerated", 20)


class SubmatrixSum(Subject, frozen=True):
    matrix: SignMatrix
    rows: tuple[int, ...]
    columns: tuple[int, ...]

    @property
    def label(self) -> str:
        return "sum"

    def phrase(self) -> Phrase:
        rows, columns = (", ".join(map(str, part)) for part in (self.rows, self.columns))
        yield f"the sum over rows {{{rows}}} and columns {{{columns}}} of the Hadamard matrix "
        yield self.matrix


@rule
def submatrix(matrix: SignMatrix, rows: tuple[int, ...], columns: tuple[int, ...]) -> Measure:
    """The sum of the entries of a Hadamard matrix in some rows and columns, numbered from 0."""
    for part in (rows, columns):
        require(len(set(part)) == len(part), "a row or column is listed twice")
        require(all(0 <= i < matrix.order for i in part), "a row or column is outside the matrix")
    total = hadamard(matrix)[list(rows)][:, list(columns)].sum(dtype=np.int64)
    return Measure.exactly(SubmatrixSum(matrix, rows, columns), int(total))


class Lindsey(Claim, frozen=True):
    """The lemma for every submatrix. `equalities` counts the tight ones: (|A|, |B|, how many)."""

    matrix: SignMatrix
    equalities: tuple[tuple[int, int, int], ...] | None = None

    @property
    def scope(self) -> Scope:
        return Scope.EXHAUSTIVE

    def phrase(self) -> Phrase:
        yield from ("in the Hadamard matrix ", self.matrix, ", the entries in any rows A and ")
        yield f"columns B have a sum of size at most sqrt({self.matrix.order} |A| |B|)"
        if self.equalities is not None:
            shapes = ", ".join(f"{count} of shape {a} x {b}" for a, b, count in self.equalities)
            yield f"; the non-empty submatrices with equality are {shapes or 'none'}"


@rule
def enumerated(matrix: SignMatrix) -> Lindsey:
    """Check every submatrix of a Hadamard matrix, and count the cases of equality.

    For each set A of rows, sort the column sums. Among the sets of k columns, the last k have
    the greatest sum and the first k the least, so only these need the test. Where one of them
    gives equality, the next column sum must differ, so that no other set ties with it.
    """
    ENUMERATED.check(n := matrix.order)
    sums = np.zeros((1, n), np.int16)
    for row in hadamard(matrix):
        sums = np.concatenate([sums, sums + row])
    sums, sizes = np.sort(sums[1:]).T.copy(), weights(n)[1:].astype(np.int32)
    tight: Counter[tuple[int, int]] = Counter()
    for ordered in (sums[::-1], -sums):
        total = np.zeros(len(sizes), np.int32)
        for k in range(1, n + 1):
            total += ordered[k - 1]
            room = n * k * sizes - total * abs(total)
            require(bool(room.min() >= 0), "a submatrix is over the bound")
            [equal] = np.nonzero(room == 0)
            tied = k < n and bool((ordered[k, equal] == ordered[k - 1, equal]).any())
            require(not tied, "the cases of equality cannot be counted")
            tight.update((a, k) for a in sizes[equal].tolist())
    return Lindsey(matrix, tuple((a, b, count) for (a, b), count in sorted(tight.items())))


@rule
def orthogonal(matrix: SignMatrix, cited: Fact[Cited]) -> Lindsey:
    """Check that M M^T = nI, which settles every submatrix at once.

    Let c be the sum of the rows in A. They are orthogonal, so the squares of the entries of c add
    up to n |A|. By the Cauchy-Schwarz inequality, the square of the sum of the entries of c in the
    columns B is at most |B| times that.
    """
    require(cited.claim.name == "Cauchy-Schwarz", "the premise cites another result")
    hadamard(matrix)
    return Lindsey(matrix)
