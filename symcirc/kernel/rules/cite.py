"""The classical results that a proof may take on trust. A certificate lists those that it uses."""

from typing import Literal, TypeAlias

from msgspec import Struct

from symcirc.kernel.claims import Claim, Phrase, Relation
from symcirc.kernel.errors import require
from symcirc.kernel.facts import Fact, rule
from symcirc.kernel.gates import ABS, EXP, FACTORIAL, LN, THRESHOLD
from symcirc.kernel.gates.symbolic import FLOOR, Determinant, Operation, over
from symcirc.kernel.graph import Node, constant, substitute, variable
from symcirc.kernel.logic import Clause, Sequent, defined, whole

Name: TypeAlias = Literal[
    "Cauchy-Schwarz",
    "Taylor's remainder",
    "Hoeffding's lemma",
    "Hadamard's inequality",
    "Cramer's rule",
]
STATEMENTS: dict[Name, str] = {
    "Cauchy-Schwarz": "(Σ a_i b_i)^2 <= (Σ a_i^2) (Σ b_i^2) for real numbers a_i and b_i",
    "Taylor's remainder": "a smooth f differs at x from its Taylor polynomial of degree n about 0 "
    "by the integral of f^(n+1)(t) (x - t)^n / n! over t from 0 to x",
    "Hoeffding's lemma": "E exp(t (X - E X)) <= exp(t^2/2) for a random variable X in [-1, 1]",
    "Hadamard's inequality": "a determinant is at most the product of the lengths of the columns",
    "Cramer's rule": "if M x = b, then det(M) x_k is the determinant of M with b as column k; and "
    "a determinant is an integer polynomial in the entries",
}


class Cited(Claim, frozen=True):
    name: Name

    @property
    def assumption(self) -> str:
        return f"{self.name}: {STATEMENTS[self.name]}"

    def phrase(self) -> Phrase:
        return ("cited, not checked: ", self.assumption)


@rule
def cite(name: Name) -> Cited:
    """One of the `STATEMENTS`, for other rules to take as a premise."""
    require(name in STATEMENTS, "there is no such cited result")
    return Cited(name)


def _cites(fact: Fact[Cited], name: Name) -> None:
    require(fact.claim.name == name, f"the premise does not cite {name}")


@rule
def cauchy_schwarz(
    cited: Fact[Cited], a: Node, b: Node, index: str, first: Node, last: Node
) -> Sequent:
    """(Σ a b)^2 <= (Σ a^2) (Σ b^2), summed over `index`, when the right side is defined."""
    _cites(cited, "Cauchy-Schwarz")
    ab, aa, bb = (over(term, index, first, last) for term in (a * b, a**2, b**2))
    return Sequent(Clause(Relation(ab**2, "<=", aa * bb), (defined(aa * bb),)))


@rule
def taylor(cited: Fact[Cited], function: Literal["exp", "ln"]) -> Sequent:
    """Taylor's remainder for all x and integers n >= 0, with x^k written as a product.

    ``|exp(x) - Σ_(k=0..n) x^k/k!| <= exp(|x|) |x|^(n+1)/(n+1)!``, and for 0 <= x < 1,
    ``|ln(1 - x) + Σ_(k=1..n) x^k/k| <= x^(n+1)/((1 - x) (n + 1))``.
    """
    _cites(cited, "Taylor's remainder")
    x, n, k, zero, one = variable("x"), variable("n"), variable("k"), constant(0), constant(1)

    def power(base: Node, exponent: Node) -> Node:
        return over(base, "j", one, exponent, "product")

    hypotheses = [whole(n), Relation(zero, "<=", n)]
    if function == "exp":
        error = EXP(x) - over(power(x, k) / FACTORIAL(k), "k", zero, n)
        bound = EXP(ABS(x)) * power(ABS(x), n + 1) / FACTORIAL(n + 1)
    else:
        hypotheses += [Relation(zero, "<=", x), Relation(x, "<", one)]
        error, bound = (
            LN(1 - x) + over(power(x, k) / k, "k", one, n),
            power(x, n + 1) / (1 - x) / (n + 1),
        )
    return Sequent(Clause(Relation(ABS(error), "<=", bound), tuple(hypotheses), ("x", "n")))


@rule
def hoeffding(cited: Fact[Cited]) -> Sequent:
    """Hoeffding's lemma for a random sign of mean x, for all t and all x in [-1, 1].

    ``(1 + x)/2 exp(t (1 - x)) + (1 - x)/2 exp(-t (1 + x)) <= exp(t^2/2)``.
    """
    _cites(cited, "Hoeffding's lemma")
    t, x, one = variable("t"), variable("x"), constant(1)
    mean = (1 + x) / 2 * EXP(t * (1 - x)) + (1 - x) / 2 * EXP(-t * (1 + x))
    hypotheses = Relation(-one, "<=", x), Relation(x, "<=", one)
    return Sequent(Clause(Relation(mean, "<=", EXP(t**2 / 2)), hypotheses, ("t", "x")))


class Matrix(Struct, frozen=True, forbid_unknown_fields=True):
    """The square matrix with this entry at the integers `row` and `column` from 1 to `size`."""

    entry: Node
    row: str
    column: str
    size: Node

    def along(self, name: str, term: Node, operation: Operation = "sum") -> Node:
        apart = self.row != self.column and self.size.inputs.isdisjoint((self.row, self.column))
        require(apart and term.total, "a matrix is malformed, or an entry may be undefined")
        return over(term, name, constant(1), self.size, operation)

    def determinant(self) -> Node:
        return Determinant()(
            self.along(self.row, self.along(self.column, self.entry, "list"), "list")
        )

    def with_column(self, k: Node, b: Node) -> "Matrix":
        gap = variable(self.column) - k
        here = THRESHOLD(gap) + THRESHOLD(-gap) - 1
        return Matrix(here * b + (1 - here) * self.entry, self.row, self.column, self.size)


def _from_one(k: Node) -> tuple[Relation, ...]:
    return whole(k), Relation(constant(1), "<=", k)


@rule
def hadamard(cited: Fact[Cited], matrix: Matrix) -> Sequent:
    """det(M)^2 <= Π_column Σ_row entry^2, when the size is a positive integer."""
    _cites(cited, "Hadamard's inequality")
    lengths = matrix.along(matrix.column, matrix.along(matrix.row, matrix.entry**2), "product")
    return Sequent(
        Clause(Relation(matrix.determinant() ** 2, "<=", lengths), _from_one(matrix.size))
    )


@rule
def cramer(cited: Fact[Cited], matrix: Matrix, x: Node, b: Node, k: Node) -> Sequent:
    """det(M) x(k) is the determinant with b as column k, when Σ_row (Σ_column entry x - b)^2 = 0.

    x is a term in the column's name, b one in the row's, and k is an integer from 1 to the size.
    """
    _cites(cited, "Cramer's rule")
    row, column = matrix.row, matrix.column
    stray = row in x.inputs | k.inputs or column in b.inputs | k.inputs
    require(not stray, "a vector depends on the wrong index")
    residual = matrix.along(row, (matrix.along(column, matrix.entry * x) - b) ** 2)
    scaled = matrix.determinant() * substitute(x, {column: k})
    hypotheses = *_from_one(matrix.size), *_from_one(k), Relation(k, "<=", matrix.size)
    equation = Relation(scaled, "==", matrix.with_column(k, b).determinant())
    return Sequent(Clause(equation, (*hypotheses, Relation(residual, "==", constant(0)))))


@rule
def integer_determinant(cited: Fact[Cited], matrix: Matrix) -> Sequent:
    """det(M) is an integer when the fractional parts of the entries add up to 0."""
    _cites(cited, "Cramer's rule")
    parts = matrix.along(
        matrix.row, matrix.along(matrix.column, matrix.entry - FLOOR(matrix.entry))
    )
    hypotheses = *_from_one(matrix.size), Relation(parts, "==", constant(0))
    return Sequent(Clause(whole(matrix.determinant()), hypotheses))
