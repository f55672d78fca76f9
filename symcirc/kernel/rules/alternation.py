"""The error of the best polynomial, from both sides."""

from flint import fmpq

from symcirc.kernel import domains
from symcirc.kernel.claims import Axis, Measure, Phrase, Subject
from symcirc.kernel.errors import require
from symcirc.kernel.facts import Fact, rule
from symcirc.kernel.gates import Polynomial, polynomial
from symcirc.kernel.graph import Node, constant, variable
from symcirc.kernel.interval import Interval
from symcirc.kernel.limits import POLYNOMIAL_BITS
from symcirc.kernel.numbers import ZERO
from symcirc.kernel.rules.bound import Extreme
from symcirc.kernel.rules.oscillation import increasing, sampling, swing, values_at


class BestError(Subject, frozen=True):
    f: Node
    axis: Axis
    degree: int

    @property
    def label(self) -> str:
        return "best error"

    def phrase(self) -> Phrase:
        yield f"the least sup-norm distance from a polynomial of degree at most {self.degree} to "
        yield from (self.f, " for ", self.axis)


def errors(
    f: Node, name: str, coefficients: tuple[fmpq, ...], points: tuple[fmpq, ...], precision: int
) -> list[Interval]:
    """Enclosures of f - p at the points, where p is evaluated exactly."""
    POLYNOMIAL_BITS.check(
        len(coefficients) * sum(n.height_bits() + 1 for n in coefficients + points)
    )
    p, values = Polynomial(coefficients).poly, values_at(f, name, points, precision)
    return [value - Interval.point(p(x)) for x, value in zip(points, values, strict=True)]


@rule
def best(
    f: Node,
    axis: Axis,
    coefficients: tuple[fmpq, ...],
    points: tuple[fmpq, ...],
    lower: fmpq,
    precision: int,
    norm: Fact[Measure],
) -> Measure:
    """The infimum of sup |f - q| over the real polynomials q with as many coefficients as p.

    p has the n + 1 `coefficients`, constant term first. The infimum is at most the sup `norm` of
    f - p. It is at least `lower` > 0 if at n + 2 increasing `points` of the domain f - p is in
    turn >= lower and <= -lower: for a closer q, the polynomial q - p would change sign n + 1
    times (de la Vallée Poussin). If `lower` is 0 the points are ignored.
    """
    require(len(coefficients) > 0 and lower >= ZERO, "no polynomial, or a negative bound")
    error = f - polynomial(coefficients, variable(axis.name))
    require(norm.claim.subject == Extreme(error, (axis,), "sup norm"), "not the norm of f - p")
    if lower:
        require(len(points) == len(coefficients) + 1, "degree n needs n + 2 points")
        require(increasing(points), "the points do not increase")
        inside = (domains.in_domain({axis.name: constant(x)}, (axis,)) for x in points)
        with sampling(error, len(points)):
            require(all(inside), "a point is outside the domain")
            level = swing(errors(f, axis.name, coefficients, points, precision))
        require(level >= lower, "the error does not alternate at that height")
    return Measure(BestError(f, axis, len(coefficients) - 1), constant(lower), norm.claim.upper)
