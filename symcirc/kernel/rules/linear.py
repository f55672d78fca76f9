"""Exact linear algebra: non-singular matrices, solutions, and polynomials as shifted powers."""

from collections.abc import Iterable, Sequence
from functools import reduce
from math import comb
from operator import mul
from typing import Literal

from flint import fmpq, fmpz, nmod_mat

from symcirc.kernel.claims import Claim, Measure, Phrase, Subject, joined
from symcirc.kernel.errors import require
from symcirc.kernel.facts import Fact, rule
from symcirc.kernel.gates import LOG2
from symcirc.kernel.graph import constant
from symcirc.kernel.limits import BITS, Limit
from symcirc.kernel.numbers import height

ORDER = Limit("rows in an exact linear system", 2048)
PRODUCTS = Limit("word products in checking a linear system", 1 << 34)

Vector = tuple[fmpq, ...]
Matrix = tuple[Vector, ...]


def _vector(vector: Vector) -> Phrase:
    if len(vector) <= 6:
        return "(", *joined(vector), ")"
    return "(", *joined(vector[:2]), f", and {len(vector) - 2:,} more)"


def _matrix(matrix: Matrix) -> Phrase:
    yield f"the {len(matrix)} by {len(matrix)} matrix with rows "
    for index, row in enumerate(matrix if len(matrix) <= 4 else matrix[:2]):
        yield from (", " if index else "", *_vector(row))
    yield "" if len(matrix) <= 4 else f", and {len(matrix) - 2:,} more"


def cleared(vector: Sequence[fmpq]) -> tuple[list[fmpz], fmpz]:
    """The numerators over the least common denominator, and that denominator."""

    def joint(so_far: fmpz, entry: fmpq) -> fmpz:
        BITS.check(so_far.bit_length())
        PRODUCTS.check(len(vector) * so_far.bit_length() * 16)
        return so_far if not so_far % entry.q else so_far.lcm(entry.q)

    below = reduce(joint, vector, fmpz(1))
    return [entry.p * (below // entry.q) for entry in vector], below


def _words(numbers: Iterable[fmpz]) -> int:
    return max(map(fmpz.bit_length, numbers)) // 64 + 1


class Nonsingular(Claim, frozen=True):
    matrix: Matrix

    def phrase(self) -> Phrase:
        return *_matrix(self.matrix), " is non-singular"


@rule
def nonsingular(matrix: Matrix, prime: int) -> Nonsingular:
    """A square matrix is non-singular if its determinant is not zero modulo a prime below 2^62.

    The prime must divide no denominator.
    """
    ORDER.check(n := len(matrix))
    require(n > 0 and all(len(row) == n for row in matrix), "the matrix is not square")
    require(1 < prime < 1 << 62 and bool(fmpz(prime).is_prime()), "the modulus is not a prime")
    entries = [entry for row in matrix for entry in row]
    require(all(q % prime for q in map(fmpq.denom, entries)), "the prime divides a denominator")
    require(nmod_mat(n, n, entries, prime).rank() == n, "the determinant is zero modulo the prime")
    return Nonsingular(matrix)


class Solution(Claim, frozen=True):
    matrix: Matrix
    right: Vector
    solution: Vector

    def phrase(self) -> Phrase:
        yield from ("x = ", *_vector(self.solution), " is the only solution of A x = ")
        yield from (*_vector(self.right), ", where A is ", *_matrix(self.matrix))


@rule
def solution(regular: Fact[Nonsingular], right: Vector, solution: Vector) -> Solution:
    """The one solution of A x = b for a non-singular A, checked by multiplying out."""
    matrix = regular.claim.matrix
    require(len(right) == len(solution) == len(matrix), "a vector has the wrong length")
    x, below = cleared(solution)
    words, products = _words(x), 0
    for row, b in zip(matrix, right, strict=True):
        a, scale = cleared(row)
        PRODUCTS.check(products := products + len(x) * words * _words(a))
        require(sum(map(mul, a, x)) * b.q == b.p * below * scale, "an equation does not hold")
    return Solution(matrix, right, solution)


class Shifted(Claim, frozen=True):
    coefficients: Vector
    weights: Vector

    def phrase(self) -> Phrase:
        n = len(self.weights) - 1
        yield from ("the polynomial with coefficients ", *_vector(self.coefficients))
        yield f", constant term first, is the sum of a_i (x + i)^{n} for i = 1 to {n + 1}"
        yield from (", with a = ", *_vector(self.weights))


@rule
def shifted_powers(coefficients: Vector, weights: Vector) -> Shifted:
    """Σ c_k x^k = Σ a_i (x + i)^n, with k from 0 to n and i from 1 to n + 1.

    Comparing the coefficients of x^(n - m), this says that binomial(n, m) Σ a_i i^m = c_(n - m).
    """
    ORDER.check(count := len(weights))
    require(len(coefficients) == count > 0, "there must be as many weights as coefficients")
    terms, below = cleared(weights)
    PRODUCTS.check(2 * count**2 * (_words(terms) + count // 6))
    shifts = list(map(fmpz, range(1, count + 1)))
    for m, c in enumerate(reversed(coefficients)):
        require(comb(count - 1, m) * sum(terms) * c.q == c.p * below, "a coefficient differs")
        terms = list(map(mul, terms, shifts))
    return Shifted(coefficients, weights)


Part = Literal["matrix", "right side", "solution", "coefficients", "weights"]


class EntrySize(Subject, frozen=True):
    system: Solution | Shifted
    part: Part

    @property
    def label(self) -> str:
        return f"size of {self.part}"

    def phrase(self) -> Phrase:
        return f"the largest logarithmic size in the {self.part} (", self.system, ")"


@rule
def entry_size(system: Fact[Solution | Shifted], part: Part) -> Measure:
    """log2 max(|p|, |q|) over the entries p/q of one part of a solved system.

    A ``solution`` has a matrix, a right side and a solution; ``shifted_powers`` has the others.
    """
    claim = system.claim
    rows: dict[Part, Matrix]
    if isinstance(claim, Solution):
        rows = {"matrix": claim.matrix, "right side": (claim.right,), "solution": (claim.solution,)}
    else:
        rows = {"coefficients": (claim.coefficients,), "weights": (claim.weights,)}
    require(part in rows, "the system has no such part")
    most = max(height(entry) for row in rows[part] for entry in row)
    return Measure.exactly(EntrySize(claim, part), LOG2(constant(fmpq(most))))
