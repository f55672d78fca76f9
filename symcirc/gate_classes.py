"""DasGupta and Schnitger's two conditions on a gate function, as certified predicates."""

from dataclasses import dataclass
from itertools import product

from flint import fmpq

from symcirc.bounds import Bound, supnorm
from symcirc.formats import values
from symcirc.formats.values import FunctionLike, NumberLike
from symcirc.integrals import integral
from symcirc.kernel.certificate import Certificate
from symcirc.kernel.claims import Verdict
from symcirc.kernel.errors import InputError, Rejected
from symcirc.kernel.evaluate import derivative, unfold
from symcirc.kernel.graph import X, substitute, variable
from symcirc.kernel.numbers import INF
from symcirc.kernel.rules.compare import both
from symcirc.kernel.rules.smooth import PARAMETER, smooth

_CENTRES = [fmpq(c) for c in (0, 2, 3, -2, *(2**k for k in range(2, 13)))]


@dataclass(frozen=True)
class Smoothness:
    """The parameters of Definition 2.2: the centre β, the radius α, and k."""

    centre: fmpq
    radius: fmpq
    k: int
    certificate: Certificate

    def __repr__(self) -> str:
        return f"<non-trivially smooth at {self.centre}, with k = {self.k}>"


def nontrivially_smooth(
    gate: FunctionLike, centre: NumberLike | None = None, last: int = 64
) -> Smoothness:
    """Definition 2.2, with the least k >= 2 that can be certified, at `centre` or at one we find.

    The series converges, and all derivatives are bounded, around the centre. The conditions on
    the coefficients are checked up to order `last`. An `InputError` says which condition failed.
    """
    body, last = values.gate(gate)(X), values.integer(last, "the last order", 2)
    centres = _CENTRES if centre is None else [values.number(centre)]
    radius, reasons = fmpq(1, 4), dict[fmpq, str]()
    for k, at, margin in product(range(2, PARAMETER.most + 1), centres, (fmpq(1), fmpq(1, 2))):
        try:
            return Smoothness(at, radius, k, Certificate(smooth(body, at, radius, k, last, margin)))
        except Rejected as error:
            reasons[at] = str(error)
    at = centres[len(centres) > 1]
    raise InputError(f"{body} was not found to be non-trivially smooth: at {at}, {reasons[at]}")


@dataclass(frozen=True)
class Convergence:
    """What Definition 3.1(a) asks of g, measured.

    `slope` is the supremum of x² |g'(x)| and `decay` that of x |g(x)|, over x >= 1. By the mean
    value theorem, |g(x) - g(x + ε)| <= slope ε / x². The tail of the `integral` of g(1 + u²)
    from x on is at most decay (π/2 - atan x), which is below 2 decay / (1 + ln(1 + x)).
    """

    slope: Bound
    decay: Bound
    integral: Bound

    @property
    def certificate(self) -> Certificate:
        """Both suprema are finite and the integral is positive; or that it is not positive."""
        positive = (self.integral.quantity > 0).certificate
        if positive.verdict is not Verdict.PROVED:
            return positive
        bounds = (self.slope.certificate, self.decay.certificate, positive)
        return Certificate(both(tuple(bound.fact for bound in bounds)))

    def __repr__(self) -> str:
        return f"<fast convergence, {self.certificate.verdict}: {self.integral}>"


def fast_converging(g: FunctionLike, bits: int = 8) -> Convergence:
    """Definition 3.1(a) for a differentiable formula in x, with its constants to `bits` bits."""
    body = unfold(values.gate(g)(X))
    try:
        products = X**2 * derivative(body, "x"), X * body
    except Rejected as error:
        raise InputError(f"{body} must be differentiable: {error}") from None
    slope, decay = norms = [supnorm(f, domain=(1, "inf"), bits=bits) for f in products]
    for f, norm in zip(products, norms, strict=True):
        if norm.upper == INF:
            raise InputError(f"{body} was not found to converge fast: no bound on {f} for x >= 1")
    h = substitute(body, {"x": 1 + variable("u") ** 2})
    return Convergence(slope, decay, integral(h, (0, "inf"), bits))
