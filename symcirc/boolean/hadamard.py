"""Hadamard matrices, and Lindsey's lemma about the sums of their submatrices."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product
from typing import Any

import numpy as np
from flint import fmpq, fmpz, fmpz_poly, fq_default_ctx

from symcirc.boolean.measured import Measured
from symcirc.formats import arrays, tables
from symcirc.formats.values import integer
from symcirc.functions import sqrt
from symcirc.kernel import signs, walsh
from symcirc.kernel.certificate import Certificate
from symcirc.kernel.errors import InputError
from symcirc.kernel.files import PathLike
from symcirc.kernel.rules import lindsey as rules
from symcirc.kernel.rules.cite import cite
from symcirc.kernel.walsh import Integers


class HadamardMatrix:
    """A square matrix of +1 and -1 whose rows are orthogonal. Anything else is refused.

    Give an array, rows of numbers, or rows of text such as ``"+-+-"``.
    """

    def __init__(self, rows: Any) -> None:
        self.signs: signs.SignMatrix = (
            rows.signs
            if isinstance(rows, HadamardMatrix)
            else signs.SignMatrix.of(arrays.sign_matrix(rows))
        )
        self.order = self.signs.order
        with tables.as_input():
            signs.hadamard(self.signs)

    @classmethod
    def read(cls, path: PathLike) -> "HadamardMatrix":
        """From a file with one row on each line, as numbers or as ``+`` and ``-``."""
        with tables.naming(path):
            return cls(tables.sign_rows(tables.text(path)))

    @classmethod
    def sylvester(cls, order: int) -> "HadamardMatrix":
        """The matrix whose entry (u, x) is (-1)^(u.x). The order is a power of two."""
        signs.ORDER.check(order := integer(order, "the order", 1))
        if order.bit_count() != 1:
            raise InputError(f"the order of a Sylvester matrix is a power of two, not {order}")
        return cls(walsh.sylvester(order.bit_length() - 1))

    @classmethod
    def paley(cls, q: int) -> "HadamardMatrix":
        """Paley's matrix for an odd prime power q.

        Its order is q + 1 if q is 3 modulo 4 (type I), and 2(q + 1) if q is 1 modulo 4 (type II).
        """
        q = integer(q, "the size of the field", 3)
        signs.ORDER.check(q + 1 if q % 4 == 3 else 2 * q + 2)
        if not _odd_prime_power(q):
            raise InputError(f"Paley's construction needs an odd prime power, not {q}")
        core, one = np.ones((q + 1, q + 1), np.int8), np.eye(q + 1, dtype=np.int8)
        core[0, 0], core[1:, 0], core[1:, 1:] = 0, 1 if q % 4 == 1 else -1, _jacobsthal(q)
        if q % 4 == 3:
            return cls(core + one)
        zero_block = np.array([[1, -1], [-1, -1]], np.int8)
        return cls(np.kron(core, walsh.sylvester(1)) + np.kron(one, zero_block))

    @classmethod
    def of_order(cls, order: int) -> "HadamardMatrix":
        """A Sylvester matrix, or a Paley matrix doubled as often as is needed."""
        signs.ORDER.check(order := integer(order, "the order", 1))
        if order.bit_count() == 1:
            return cls.sylvester(order)
        if order % 4:
            raise InputError(f"no Hadamard matrix has order {order}: it is not a multiple of 4")
        for k in range((order & -order).bit_length() - 2):
            for q, residue in (((order >> k) - 1, 3), ((order >> k + 1) - 1, 1)):
                if q % 4 == residue and _odd_prime_power(q):
                    return cls(np.kron(walsh.sylvester(k), cls.paley(q).signs.entries()))
        raise InputError(f"Sylvester's and Paley's constructions miss order {order}: give the rows")

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Integers:
        return self.signs.entries().astype(dtype or np.int64)

    def __eq__(self, other: object) -> bool:
        return self.signs == other.signs if isinstance(other, HadamardMatrix) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.signs)

    def __str__(self) -> str:
        return "\n".join(map("".join, np.where(self.signs.entries() > 0, "+", "-")))

    def __repr__(self) -> str:
        return f"<Hadamard matrix of order {self.order}>"


def _odd_prime_power(q: int) -> bool:
    return q % 2 == 1 and len(fmpz(q).factor()) == 1


def _jacobsthal(q: int) -> Integers:
    """The quadratic character of a - b, for all a and b in the field with q elements."""
    [(prime, degree)] = fmpz(q).factor()
    p, field = int(prime), fq_default_ctx(prime, int(degree))
    elements = list(product(range(p), repeat=degree))
    character = np.array(
        [1 if field(fmpz_poly(list(a))).is_square() else -1 for a in elements], np.int8
    )
    character[0], index = 0, np.zeros((q, q), np.int16)
    for digit in np.array(elements, np.int16).T:
        index = index * p + (digit[:, None] - digit) % p
    return character[index]


@dataclass(frozen=True, eq=False, repr=False)
class Submatrix:
    """Lindsey's lemma for one submatrix. `quantity` is the size of its sum."""

    sum: fmpq
    bound: Any
    equality: bool
    quantity: Any
    certificate: Certificate

    def __repr__(self) -> str:
        relation = "=" if self.equality else "<"
        return f"<Lindsey, {self.certificate.verdict}: |{self.sum}| {relation} {self.bound}>"


class AllSubmatrices:
    """Lindsey's lemma for all the submatrices of a matrix."""

    def __init__(self, matrix: HadamardMatrix, exhaustive: bool) -> None:
        if exhaustive:
            fact = rules.enumerated(matrix.signs)
        else:
            fact = rules.orthogonal(matrix.signs, cite("Cauchy-Schwarz"))
        self.matrix, self.certificate = matrix, Certificate(fact)
        self._counted = fact.claim.equalities

    @property
    def equality_counts(self) -> dict[tuple[int, int], int]:
        """How many non-empty submatrices of each shape meet the bound, as the kernel counted."""
        if self._counted is None:
            raise InputError("the cases of equality are known only after exhaustive=True")
        return {(a, b): count for a, b, count in self._counted}

    @cached_property
    def equalities(self) -> list[tuple[tuple[int, ...], tuple[int, ...]]]:
        """The rows and columns of each of those submatrices.

        The column sums of such rows are equal on these columns, and zero on all others.
        """
        n, heights = self.matrix.order, [a for a, _ in self.equality_counts]
        sets = np.flatnonzero(np.isin(walsh.weights(n), heights))
        chosen = sets[:, None] >> np.arange(n) & 1
        sums = chosen @ self.matrix.signs.entries()
        tight = sums.sum(1) ** 2 == n * chosen.sum(1) * (sums != 0).sum(1)
        return [
            (tuple(np.flatnonzero(a).tolist()), tuple(np.flatnonzero(b).tolist()))
            for a, b in zip(chosen[tight], sums[tight], strict=True)
        ]

    def __repr__(self) -> str:
        return f"<Lindsey, proved for all submatrices of a matrix of order {self.matrix.order}>"


def lindsey(
    matrix: Any,
    rows: Iterable[int] | None = None,
    columns: Iterable[int] | None = None,
    *,
    exhaustive: bool | None = None,
) -> Any:
    """Certify that a submatrix of a Hadamard matrix has ``|sum| <= sqrt(n |rows| |columns|)``.

    `matrix` is a `HadamardMatrix`, its rows, or the name of a file. With `rows` and `columns`,
    numbered from 0, the result is a `Submatrix`. With neither it is `AllSubmatrices`: these are
    enumerated if `exhaustive`, which is the default up to order 16; otherwise the proof checks
    that the rows are orthogonal, and cites the Cauchy-Schwarz inequality.
    """
    stored = isinstance(matrix, os.PathLike) or (isinstance(matrix, str) and "\n" not in matrix)
    matrix = HadamardMatrix.read(matrix) if stored else HadamardMatrix(matrix)
    if rows is None and columns is None:
        return AllSubmatrices(matrix, matrix.order <= 16 if exhaustive is None else exhaustive)
    if rows is None or columns is None or exhaustive:
        raise InputError("give both rows and columns for one submatrix, or neither for all")
    a, b = _indices(rows, "row", matrix.order), _indices(columns, "column", matrix.order)
    total, square = Measured(rules.submatrix(matrix.signs, a, b)), matrix.order * len(a) * len(b)
    value, bound = total.value, sqrt(square)
    assert isinstance(value, fmpq)
    return Submatrix(
        value, bound, value**2 == square, abs(total), (abs(total) <= bound).certificate
    )


def _indices(given: Iterable[int], what: str, order: int) -> tuple[int, ...]:
    listed = sorted(integer(i, f"a {what} number") for i in arrays.listed(given, f"the {what}s"))
    if listed and listed[-1] >= order:
        raise InputError(f"there is no {what} {listed[-1]}: they are numbered 0 to {order - 1}")
    if twice := [i for i, j in pairwise(listed) if i == j]:
        raise InputError(f"{what} {twice[0]} is listed twice")
    return tuple(listed)
