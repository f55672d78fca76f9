"""The classical results that a proof may take on trust. A certificate lists those that it uses."""

from typing import Literal, TypeAlias

from symcirc.kernel.claims import Claim, Phrase, Relation
from symcirc.kernel.errors import require
from symcirc.kernel.facts import Fact, rule
from symcirc.kernel.gates import ABS, EXP, FACTORIAL, LN
from symcirc.kernel.gates.symbolic import over
from symcirc.kernel.graph import Node, constant, variable
from symcirc.kernel.logic import Clause, Sequent, defined, whole

Name: TypeAlias = Literal["Cauchy-Schwarz", "Taylor's remainder"]
STATEMENTS: dict[Name, str] = {
    "Cauchy-Schwarz": "(Σ a_i b_i)^2 <= (Σ a_i^2) (Σ b_i^2) for real numbers a_i and b_i",
    "Taylor's remainder": "a smooth f differs at x from its Taylor polynomial of degree n about 0 "
    "by the integral of f^(n+1)(t) (x - t)^n / n! over t from 0 to x",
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


@rule
def cauchy_schwarz(
    cited: Fact[Cited], a: Node, b: Node, index: str, first: Node, last: Node
) -> Sequent:
    """(Σ a b)^2 <= (Σ a^2) (Σ b^2), summed over `index`, when the right side is defined."""
    require(cited.claim.name == "Cauchy-Schwarz", "the premise cites another result")
    ab, aa, bb = (over(term, index, first, last) for term in (a * b, a**2, b**2))
    return Sequent(Clause(Relation(ab**2, "<=", aa * bb), (defined(aa * bb),)))


@rule
def taylor(cited: Fact[Cited], function: Literal["exp", "ln"]) -> Sequent:
    """Taylor's remainder for all x and integers n >= 0, with x^k written as a product.

    ``|exp(x) - Σ_(k=0..n) x^k/k!| <= exp(|x|) |x|^(n+1)/(n+1)!``, and for 0 <= x < 1,
    ``|ln(1 - x) + Σ_(k=1..n) x^k/k| <= x^(n+1)/(1 - x)``.
    """
    require(cited.claim.name == "Taylor's remainder", "the premise cites another result")
    x, n, k, zero, one = variable("x"), variable("n"), variable("k"), constant(0), constant(1)

    def power(base: Node, exponent: Node) -> Node:
        return over(base, "j", one, exponent, multiply=True)

    hypotheses = [whole(n), Relation(zero, "<=", n)]
    if function == "exp":
        error = EXP(x) - over(power(x, k) / FACTORIAL(k), "k", zero, n)
        bound = EXP(ABS(x)) * power(ABS(x), n + 1) / FACTORIAL(n + 1)
    else:
        hypotheses += [Relation(zero, "<=", x), Relation(x, "<", one)]
        error, bound = LN(1 - x) + over(power(x, k) / k, "k", one, n), power(x, n + 1) / (1 - x)
    return Sequent(Clause(Relation(ABS(error), "<=", bound), tuple(hypotheses), ("x", "n")))
