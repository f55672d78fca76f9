"""The classical results that an argument may cite. Its certificate lists those that it uses."""

from collections.abc import Callable
from itertools import count
from typing import Literal

from symcirc.arguments.steps import Step
from symcirc.arguments.terms import Term, indexed
from symcirc.circuit import Circuit
from symcirc.formats import values
from symcirc.formats.values import FunctionLike
from symcirc.kernel.errors import InputError
from symcirc.kernel.graph import Node, substitute, variable
from symcirc.kernel.rules import cite


def _renamed(index: str, stem: str, terms: list[Node], *others: Node) -> tuple[str, list[Node]]:
    """A name for the index that depends only on the formulas, as the certificate stores it."""
    taken = set[str]().union(*(node.inputs for node in (*terms, *others)))
    name = next(name for number in count() if (name := f"{stem}{number}") not in taken)
    return name, [substitute(term, {index: variable(name)}) for term in terms]


def cauchy_schwarz(a: Term, b: Term, first: FunctionLike, last: FunctionLike) -> Step:
    """(Σ a(i) b(i))^2 <= (Σ a(i)^2) (Σ b(i)^2)."""
    index, terms = indexed(a, b)
    name, (left, right) = _renamed(index, "i", terms)
    lower, upper = values.function(first), values.function(last)
    return Step(cite.cauchy_schwarz(cite.cite("Cauchy-Schwarz"), left, right, name, lower, upper))


def taylor(function: Literal["exp", "ln"]) -> Step:
    """Taylor's remainder for exp(x), or for ln(1 - x), as a step about x and the degree n."""
    if function not in ("exp", "ln"):
        raise InputError('Taylor\'s remainder is on the list for "exp" and "ln"')
    return Step(cite.taylor(cite.cite("Taylor's remainder"), function))


def hoeffding() -> Step:
    """Hoeffding's lemma for a random sign, as a step about t and the mean x."""
    return Step(cite.hoeffding(cite.cite("Hoeffding's lemma")))


class Matrix:
    """The matrix of ``entry(i, j)`` for i and j from 1 to `size`, and what is cited about it."""

    def __init__(
        self, entry: Callable[[Circuit, Circuit], FunctionLike], size: FunctionLike
    ) -> None:
        self.entry, self.size = entry, values.function(size)
        self.determinant = Circuit(self._stored()[0].determinant())

    def _stored(
        self, x: Term = Circuit, b: Term = Circuit, *others: Node
    ) -> tuple[cite.Matrix, Node, Node]:
        row, [i] = indexed(Circuit)
        column, terms = indexed(lambda j: self.entry(Circuit(i), j), x, lambda _: b(Circuit(i)))
        row, terms = _renamed(row, "i", terms, self.size, *others)
        column, terms = _renamed(column, "j", terms, self.size, *others)
        return cite.Matrix(terms[0], row, column, self.size), terms[1], terms[2]

    def hadamard(self) -> Step:
        """det^2 <= Π_j Σ_i entry(i, j)^2."""
        return Step(cite.hadamard(cite.cite("Hadamard's inequality"), self._stored()[0]))

    def cramer(self, x: Term, b: Term, k: FunctionLike) -> Step:
        """det x(k) is the determinant with b as column k, if Σ_i (Σ_j entry(i, j) x(j) - b(i))^2 =
        0.

        That matrix has the entries ``delta(j, k) * b(i) + (1 - delta(j, k)) * entry(i, j)``.
        """
        place = values.function(k)
        return Step(cite.cramer(cite.cite("Cramer's rule"), *self._stored(x, b, place), place))

    def integer(self) -> Step:
        """det is an integer, if Σ_i Σ_j (entry(i, j) - floor(entry(i, j))) = 0."""
        return Step(cite.integer_determinant(cite.cite("Cramer's rule"), self._stored()[0]))
