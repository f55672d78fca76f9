"""Exactly continuous rational splines close to a function, as depth-2 circuits of 1-spline gates.

`spline_approximant` fits any function. The other five are DasGupta and Schnitger's Proposition
2.2, each on the paper's domain for the error 2^-s.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import factorial

from flint import fmpq, fmpq_poly

from symcirc.bounds import Bound, supnorm
from symcirc.circuit import Circuit
from symcirc.formats import line, values
from symcirc.formats.values import DomainLike, FunctionLike, NumberLike
from symcirc.kernel.certificate import Certificate
from symcirc.kernel.claims import Enclosure
from symcirc.kernel.constants import sign
from symcirc.kernel.errors import InputError, Rejected
from symcirc.kernel.facts import Fact
from symcirc.kernel.gates import EXP, LN, SIGMOID, Gate, TwoPiece
from symcirc.kernel.graph import Node, X
from symcirc.kernel.interval import LINE, Box, Interval
from symcirc.kernel.limits import Limit
from symcirc.kernel.numbers import HALF, magnitude, power_of_two
from symcirc.kernel.ratios import Ratio
from symcirc.kernel.rules.pieces import pieces
from symcirc.kernel.work import USUAL
from symcirc.search.budget import Budget
from symcirc.search.explore import explore
from symcirc.search.goals import Inside
from symcirc.search.samples import Sampler, inner_intervals, rational_near
from symcirc.search.spline_fit import FIT_BITS, Fitter
from symcirc.splines import Spline, real_roots

FAMILY_BITS = Limit("bits s in a spline on a domain that grows with s", 128)
_ATTEMPTS = 8  # fits, each with a knot where the one before it was found wanting


@dataclass(frozen=True)
class SplineApproximant:
    """A spline, its circuit, and their `error`. The certificate says that error <= 2^-bits."""

    spline: Spline
    circuit: Circuit
    bits: int
    error: Bound

    @property
    def certificate(self) -> Certificate:
        return (self.error <= power_of_two(-self.bits)).certificate

    def __repr__(self) -> str:
        shape = f"degree {self.spline.degree}, size {self.circuit.size}"
        return f"<spline approximant of {shape}: {self.error}>"


def _measured(
    f: Node, circuit: Node, spline: Spline, on: DomainLike, bits: int
) -> SplineApproximant:
    error = supnorm(circuit, f, {spline.input: on}, bits=8)
    return SplineApproximant(spline, Circuit(circuit, [spline.input]), bits, error)


def _gates(spline: Spline) -> Node:
    return spline.to_circuit(relu=False).node


def fitted(
    f: Node,
    name: str,
    parts: Sequence[Interval],
    bits: int,
    degree: int | None = None,
    cuts: Sequence[fmpq] = (),
) -> Spline:
    """A spline meant to be within 2^-bits of f on the parts, with no certificate."""
    knots, polynomials = Fitter(Sampler(f, name), bits, degree).spline(parts, cuts)
    return Spline(knots, [p.coeffs() for p in polynomials], {name: ("-inf", "inf")})


def spline_block(gate: Gate, interval: Interval, bits: int) -> tuple[Node, Fact[Enclosure]]:
    """A spline circuit in x, and the fact that it is within 2^-bits of the gate on the interval."""
    f, box, cuts = gate(X), Box({"x": interval}), list[fmpq]()
    for _ in range(_ATTEMPTS):
        block = _gates(fitted(f, "x", [interval], bits, None, cuts))
        goal = Inside(Interval(-power_of_two(-bits), power_of_two(-bits)))
        outcome = explore(block - f, box, goal, Budget(100_000))
        if outcome.enclosure and outcome.enclosure.claim.values.within(goal.values):
            return block, outcome.enclosure
        if not goal.counterexample:
            break
        cuts.append(rational_near(goal.counterexample.claim.point[0][1], 2 * bits + 64))
    raise InputError(
        f"certified no spline for {gate.name} on {interval.rounded()}: {outcome.stall}"
    )


def spline_approximant(
    f: FunctionLike, domain: DomainLike, bits: int, degree: int | None = None
) -> SplineApproximant:
    """A spline within 2^-bits of a continuous f, with few pieces of at most the given degree.

    The domain may be a union of intervals, and unbounded where f has a limit. By default the
    degree is at most the number of significant bits that the values of f need.
    """
    node, bits, cuts = values.function(f), _bits(bits, FIT_BITS), list[fmpq]()
    axis = line.axis(node, domain)
    parts = inner_intervals(axis.spans, 2 * bits + 64)
    most = None if degree is None else values.integer(degree, "the degree", 1)
    for _ in range(_ATTEMPTS):
        spline = fitted(node, axis.name, parts, bits, most, cuts)
        result = _measured(node, _gates(spline), spline, list(axis.spans), bits)
        if result.error.lower <= power_of_two(-bits) or not result.error.at:
            break
        cuts.append(rational_near(result.error.at[axis.name], 2 * bits + 64))
    return result


def _bits(s: NumberLike, limit: Limit = FAMILY_BITS) -> int:
    limit.check(bits := values.integer(s, "bits", 1))
    return bits


def exp_spline(s: int) -> SplineApproximant:
    """exp on (-inf, s]: its Taylor polynomial of degree 5s from -s on, and a constant before."""
    s = _bits(s)
    taylor = [fmpq(1, factorial(k)) for k in range(5 * s + 1)]
    sides = [fmpq_poly(taylor)(-s)], taylor
    gate = TwoPiece(fmpq(-s), *sides)  # As one gate it stays bounded towards -inf.
    return _measured(EXP(X), gate(X), Spline([-s], sides), ("-inf", s), s)


def ln_spline(s: int) -> SplineApproximant:
    """ln on [2^-s, 2^s]: P(x / 2^i) - i P(1/2) on [2^(i-1), 2^i].

    P is the Taylor polynomial of degree s at 1. Since P(1) = 0, the pieces meet exactly.
    """
    s = _bits(s)
    taylor = fmpq_poly([0, *(fmpq(-1, k) for k in range(1, s + 1))])(fmpq_poly([1, -1]))
    octaves = range(1 - s, s + 1)
    parts = [taylor(fmpq_poly([0, power_of_two(-i)])) - i * taylor(HALF) for i in octaves]
    spline = Spline(map(power_of_two, octaves[:-1]), [part.coeffs() for part in parts])
    return _measured(LN(X), _gates(spline), spline, (power_of_two(-s), power_of_two(s)), s)


def rational_spline(r: FunctionLike, s: int, gap: NumberLike | None = None) -> SplineApproximant:
    """A rational function on [-2^s, 2^s], at all points `gap` or more from its poles.

    The gap is 2^-s unless given. The paper's is 1/2.
    """
    node, s = values.function(r), _bits(s)
    distance = power_of_two(-s) if gap is None else values.number(gap)
    if distance <= 0:
        raise InputError(f"the gap must be positive, not {distance}")
    reach, margin = power_of_two(s), distance * fmpq(15, 16)
    ends = [-reach, *(p + side for p in _poles(node, distance / 16) for side in (-margin, margin))]
    spans = [
        (max(a, -reach), min(b, reach))
        for a, b in zip(ends[::2], [*ends[1::2], reach], strict=True)
    ]
    if not (spans := [(a, b) for a, b in spans if a < b]):
        raise InputError(f"a gap of {distance} leaves nothing of the domain")
    return spline_approximant(node, spans, s)


def _poles(r: Node, accuracy: fmpq) -> list[fmpq]:
    """Rationals within `accuracy` of the real poles, in increasing order."""
    try:
        whole = pieces(r, Box({line.axis(r, (0, 1)).name: LINE}), USUAL).claim.function
    except Rejected as error:
        raise InputError(f"{r} is not a rational function: {error}") from None
    below = [piece.below.coeffs() for piece in whole.pieces if isinstance(piece, Ratio)]
    poles = sorted({pole for coefficients in below for pole in real_roots(coefficients)})
    bits = max(2 - magnitude(accuracy), 1)
    return [x if isinstance(x, fmpq) else x.floor(bits) * power_of_two(-bits) for x in poles]


def root_spline(alpha: NumberLike, s: int) -> SplineApproximant:
    """x^alpha on [0, 2^s], or on [2^-s, 2^s] if alpha is negative."""
    exponent, s = values.real(alpha), _bits(s)
    start = power_of_two(-s) if sign(exponent) < 0 else 0
    return spline_approximant(X**exponent, (start, power_of_two(s)), s)


def sigmoid_spline(s: int) -> SplineApproximant:
    """The standard sigmoid on the whole line. The outer pieces are constant."""
    return spline_approximant(SIGMOID(X), ("-inf", "inf"), s)
