"""Exact linear systems with certified sizes (DasGupta and Schnitger, Fact 2.1, Proposition 2.3)."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import comb
from operator import mul
from typing import Any

from flint import fmpq, fmpz, fmpz_mat, fmpz_poly, nmod_mat

from symcirc.formats import values
from symcirc.formats.values import NumberLike
from symcirc.kernel.certificate import Certificate
from symcirc.kernel.errors import InputError, Rejected
from symcirc.kernel.facts import Fact
from symcirc.kernel.limits import BITS, Limit
from symcirc.kernel.numbers import INF, ZERO, power
from symcirc.kernel.propagate import propagate
from symcirc.kernel.rules import linear as rules
from symcirc.kernel.rules.linear import ORDER, Matrix, Vector, cleared
from symcirc.kernel.work import Meter
from symcirc.quantity import Quantity

__all__ = ["ShiftedPowers", "Solution", "nonsingular", "power_matrix", "shifted_powers", "solve"]

ANSWER_BITS = Limit("bits in all entries of an exact solution or a matrix of powers", 1 << 31)


class _Answer(Sequence[fmpq]):
    """A tuple of rationals that carries its proof."""

    def __init__(self, fact: Fact[Any], entries: Vector) -> None:
        self._fact, self._entries = fact, entries

    @property
    def certificate(self) -> Certificate:
        return Certificate(self._fact)

    def _size(self, part: rules.Part) -> Quantity:
        return Quantity.measured(rules.entry_size(self._fact, part))

    def __getitem__(self, index: Any) -> Any:
        return self._entries[index]

    def __len__(self) -> int:
        return len(self._entries)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, list | tuple | _Answer):
            return NotImplemented
        return self._entries == tuple(map(values.number, other))

    def __hash__(self) -> int:
        return hash(self._entries)

    def __repr__(self) -> str:
        bits = max(map(fmpq.height_bits, self))
        if len(self) * (bits + 8) > 1000:
            return f"<{len(self):,} rationals of up to {bits:,} bits>"
        return repr(list(self._entries))


class Solution(_Answer):
    """The solution of a linear system. A size is log2 of the largest numerator or denominator."""

    @property
    def log_size(self) -> Quantity:
        """The logarithmic size of the solution."""
        return self._size("solution")

    @property
    def matrix_size(self) -> Quantity:
        """The logarithmic size of the matrix."""
        return self._size("matrix")

    @property
    def right_size(self) -> Quantity:
        """The logarithmic size of the right side."""
        return self._size("right side")


class ShiftedPowers(_Answer):
    """The weights a_1, ..., a_(n+1) with p(x) = Σ a_i (x + i)^n."""

    @property
    def log_size(self) -> Quantity:
        """log2 of the largest numerator or denominator among the weights."""
        return self._size("weights")

    @property
    def coefficient_size(self) -> Quantity:
        """The same for the coefficients of p."""
        return self._size("coefficients")


def solve(matrix: Iterable[Iterable[NumberLike]], right: Iterable[NumberLike]) -> Solution:
    """The exact solution of A x = b, with a certificate that it is the only one."""
    a, b = _matrix(matrix), _vector(right, "the right side")
    if len(b) != len(a):
        raise InputError(f"the matrix has {len(a)} rows, but the right side has {len(b)} entries")
    top, below = cleared(b)
    rows, scales = zip(*map(cleared, a), strict=True)
    BITS.check(bits := sum(max(map(fmpz.bit_length, row)) + 6 for row in rows))
    ANSWER_BITS.check(len(a) * bits)
    regular = _nonsingular(a)
    x: Any = fmpz_mat(list(rows)).solve(fmpz_mat(len(a), 1, list(map(mul, top, scales))))
    entries = tuple((x / below).entries())
    return Solution(rules.solution(regular, b, entries), entries)


def nonsingular(matrix: Iterable[Iterable[NumberLike]]) -> Certificate:
    """Certify that a square matrix is non-singular. The error for a singular one names a row."""
    return Certificate(_nonsingular(_matrix(matrix)))


def power_matrix(points: Iterable[NumberLike], exponents: Iterable[NumberLike]) -> Matrix:
    """The matrix with entries x_i^(k_j), for natural numbers k_j."""
    xs = _vector(points, "the points")
    ks = [values.integer(k, "an exponent") for k in _vector(exponents, "the exponents")]
    ANSWER_BITS.check(sum(map(fmpq.height_bits, xs)) * sum(ks))
    return tuple(tuple(power(x, k) for k in ks) for x in xs)


def shifted_powers(p: Any, degree: int | None = None) -> ShiftedPowers:
    """The weights a_1, ..., a_(n+1) with p(x) = Σ a_i (x + i)^n, and a certificate.

    `p` is a list of n + 1 coefficients, constant term first, or a polynomial as a formula.
    `degree` asks for a larger n.
    """
    c = _coefficients(p)
    n = len(c) - 1 if degree is None else values.integer(degree, "the degree", len(c) - 1)
    ORDER.check(n + 1)
    c += (ZERO,) * (n + 1 - len(c))
    # The moments Σ a_i i^m are given. Their series is Σ a_i / (1 - i t) = N(t) / Π (1 - i t),
    # so one product gives N, and the a_i are its partial fractions.
    moments, below = cleared([c[n - m] / comb(n, m) for m in range(n + 1)])
    ANSWER_BITS.check((n + 1) * (max(map(fmpz.bit_length, moments)) + 12 * n))
    factors = [fmpz_poly([1, -i]) for i in range(1, n + 2)]
    while len(factors) > 1:
        factors = [*factors[2:], factors[0] * factors[1]]
    low = fmpz_poly(moments).mul_low(factors[0], n + 1)
    numerator = fmpz_poly([low[n - k] for k in range(n + 1)])
    factorial = list(accumulate(range(1, n + 1), mul, initial=fmpz(1)))
    weights = tuple(
        fmpq(numerator(i + 1) * (-1) ** (n - i), factorial[i] * factorial[n - i] * below)
        for i in range(n + 1)
    )
    return ShiftedPowers(rules.shifted_powers(c, weights), weights)


def _coefficients(p: Any) -> Vector:
    if isinstance(p, Iterable) and not isinstance(p, str):
        return _vector(p, "the coefficients")
    f = values.function(p)
    try:
        function = propagate(f, min(f.inputs, default="x"), -INF, INF, Meter())
        knots, pieces = function.spline()
    except Rejected:
        raise InputError(f"{f} is not a polynomial in one input") from None
    if knots:
        raise InputError(f"{f} is not a polynomial: it has a knot at {knots[0]}")
    return tuple(pieces[0].coeffs()) or (ZERO,)


def _nonsingular(a: Matrix) -> Fact[rules.Nonsingular]:
    """Only finitely many primes fail for a non-singular matrix; a singular one shows a relation."""
    for prime in filter(fmpz.is_prime, map(fmpz, range((1 << 30) + 1, 1 << 31, 2))):
        try:
            return rules.nonsingular(a, int(prime))
        except Rejected:
            if (row := _dependent_row(a, int(prime))) is not None:
                how = "a combination of the rows above it" if any(a[row]) else "zero"
                raise InputError(f"the matrix is singular: row {row + 1} is {how}") from None
    raise AssertionError("unreachable within the limits")


def _dependent_row(a: Matrix, prime: int) -> int | None:
    """The first row that depends on earlier ones modulo the prime, if it also does exactly."""
    rows = [cleared(row)[0] for row in a]
    reduced, rank = nmod_mat(rows, prime).transpose().rref()
    row = next((i for i in range(rank) if not reduced[i, i]), rank)
    return row if row < len(a) and fmpz_mat(rows[: row + 1]).rank() <= row else None


def _vector(entries: Any, what: str) -> Vector:
    entries = entries.tolist() if hasattr(entries, "tolist") else entries
    if isinstance(entries, str | set | dict) or not isinstance(entries, Iterable):
        raise InputError(f"{what} must be a list of numbers, not {str(entries)[:40]!r}")
    result = []
    for place, entry in enumerate(entries, 1):
        try:
            result.append(values.number(entry[0] if _is_single(entry) else entry))
        except InputError as error:
            raise type(error)(f"entry {place} of {what}: {error}") from None
    if not result:
        raise InputError(f"there is nothing in {what}")
    return tuple(result)


def _is_single(entry: object) -> bool:
    """Whether an entry is a row of a column vector."""
    return type(entry) is list and len(entry) == 1


def _matrix(matrix: Any) -> Matrix:
    matrix = matrix.tolist() if hasattr(matrix, "tolist") else matrix
    if isinstance(matrix, str) or not isinstance(matrix, Iterable) or not (rows := list(matrix)):
        raise InputError("a matrix is a list of one or more rows")
    ORDER.check(len(rows))
    result = tuple(_vector(row, f"row {place}") for place, row in enumerate(rows, 1))
    for place, row in enumerate(result, 1):
        if len(row) != len(rows):
            shape = f"it has {len(rows)} rows, and row {place} has {len(row)} entries"
            raise InputError(f"the matrix is not square: {shape}")
    return result
