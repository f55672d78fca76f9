"""Best polynomial approximation: Remez's algorithm finds it, and alternation proves it."""

from dataclasses import dataclass

from flint import fmpq

from symcirc.bounds import Bound, supnorm
from symcirc.circuit import Circuit
from symcirc.formats import line, values
from symcirc.formats.values import DomainLike, FunctionLike
from symcirc.kernel.claims import Axis
from symcirc.kernel.errors import InputError
from symcirc.kernel.gates import polynomial
from symcirc.kernel.graph import Node, variable
from symcirc.kernel.interval import Box
from symcirc.kernel.limits import Limit
from symcirc.kernel.numbers import INF, ZERO, exact, power_of_two, round_down
from symcirc.kernel.rules import alternation
from symcirc.kernel.rules.oscillation import swing
from symcirc.search.budget import Stall
from symcirc.search.remez import Guess, Remez
from symcirc.search.samples import Sampler, inner_intervals, rational_near

BEST_DEGREE = Limit("as the degree of a best polynomial", 512)
BEST_BITS = Limit("bits of accuracy in the error of a best polynomial", 1024)
_ATTEMPTS = 12  # exchanges, each told of a peak of the error that the one before it missed


@dataclass(frozen=True, repr=False)
class BestPolynomial(Bound):
    """No polynomial of the degree has an error below ``lower``; this one is within ``upper``.

    ``coefficients`` has the constant term first. At the points of ``reference`` the error
    alternates in sign. ``error`` is the sup norm of this polynomial's own error.
    """

    polynomial: Circuit
    coefficients: tuple[fmpq, ...]
    reference: tuple[fmpq, ...]
    error: Bound


def best_polynomial(
    f: FunctionLike, degree: int, domain: DomainLike = (-1, 1), bits: int = 20
) -> BestPolynomial:
    """The polynomial closest to f in the sup norm, with ``upper <= lower * (1 + 2^-bits)``.

    The domain is a bounded interval, or a union of them. Where the two bounds cannot be brought
    that close they still hold, and ``stalled`` says why.
    """
    node = values.function(f)
    BEST_DEGREE.check(degree := values.integer(degree, "the degree"))
    BEST_BITS.check(bits := values.integer(bits, "bits", 1))
    axis = line.axis(node, domain)
    parts = inner_intervals(axis.spans, 8 * bits + 64)
    if not all(part.is_bounded for part in parts):
        raise InputError(f"a best polynomial needs a bounded domain, not {axis}")
    sampler = Sampler(node, axis.name)
    if not node.total and not all(map(sampler.spread, parts)):
        _norm(node, axis, 1)  # Remez would chase a pole for a long time.
    search, missed = Remez(sampler, degree, parts, bits), list[fmpq]()
    for _ in range(_ATTEMPTS):
        result = _certified(node, axis, search.guess(missed), bits, Box({axis.name: search.hull}))
        if not result.stalled or result.error.stalled or not result.at:
            break
        if (worst := rational_near(result.at[axis.name], 8 * bits + 64)) in missed:
            break
        missed.append(worst)
    return result


def _norm(f: Node, axis: Axis, bits: int) -> Bound:
    norm = supnorm(f, 0, {axis.name: list(axis.spans)}, bits)
    if norm.upper == INF:
        raise InputError(f"the function must be defined and bounded, but: {norm.stalled}")
    return norm


def _certified(f: Node, axis: Axis, guess: Guess, bits: int, where: Box) -> BestPolynomial:
    coefficients, points = tuple(guess.coefficients), tuple(guess.reference)
    p = polynomial(coefficients, variable(axis.name))
    error = _norm(f - p, axis, bits + 1)
    errors = alternation.errors(f, axis.name, coefficients, points, guess.precision)
    lower = exact(max(swing(errors), ZERO))
    if lower.height_bits() > 128 or not all(value.is_point for value in errors):
        # Leave room for a later release to round differently.
        lower = round_down(lower * (1 - power_of_two(-bits - 12)), bits + 10)
    fact = alternation.best(f, axis, coefficients, points, lower, guess.precision, error.fact)
    stall = None
    if error.upper > lower * (1 + power_of_two(-bits)):
        why = "the error could not be levelled" if lower else "the error cannot be told from zero"
        stall = error.stalled or Stall(where, why)
    circuit = Circuit(p, [axis.name])
    return BestPolynomial(fact, error.at, stall, circuit, coefficients, points, error)
