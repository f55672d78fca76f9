"""The compiler's building blocks, each from any one gate and with its certificate."""

from collections.abc import Iterable
from dataclasses import dataclass

from flint import fmpq

from symcirc.bounds import Bound
from symcirc.constructions import switches
from symcirc.constructions.compiler import Simulation, accuracy, simulate
from symcirc.constructions.lowering import Lowering
from symcirc.constructions.rewriting import on_line, switched
from symcirc.constructions.target import floor_of_two, target_gate
from symcirc.formats import values
from symcirc.formats.values import DomainLike, FunctionLike, NumberLike
from symcirc.functions import polynomial_gate, spline_gate
from symcirc.kernel.errors import InputError
from symcirc.kernel.facts import Fact
from symcirc.kernel.gates import SIGNUM, THRESHOLD, Gate
from symcirc.kernel.graph import X, constant
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.numbers import ONE, power_of_two
from symcirc.kernel.rules.simulation import Close, block, chain, compose, error
from symcirc.search.budget import Budget
from symcirc.search.explore import explore
from symcirc.search.goals import Norm

Coefficients = Iterable[NumberLike]


@dataclass(frozen=True, eq=False, repr=False)
class Threshold(Simulation):
    """A circuit for the threshold outside a gap about 0, with a Lipschitz-bound on [-1, 1]."""

    @property
    def in_gap(self) -> Bound:
        """A bound on the circuit's absolute value inside the gap."""
        left, right = (box["x"] for box in self.close.claim.region.boxes)
        ideal, gap = self.stable.claim.f, Box({"x": Interval(left.upper, right.lower)})
        found = explore(ideal, gap, Norm(2), Budget(2000))
        if found.enclosure is None or not found.enclosure.claim.values.is_bounded:
            raise InputError(f"found no bound inside the gap: {found.stall}")
        size = block(ideal, constant(0), (found.enclosure,))
        return Bound(error(chain(self.stable, size)), None, None)


def polynomial(
    coefficients: Coefficients, gate: FunctionLike, bits: int, domain: DomainLike = (-1, 1)
) -> Simulation:
    """A polynomial of degree n, constant term first, from at most n smooth gates in one layer."""
    return simulate(polynomial_gate(coefficients)(X), gate, domain, bits)


def product(gate: FunctionLike, bits: int, domain: DomainLike = (-1, 1)) -> Simulation:
    """x y from four smooth gates in one layer."""
    return simulate("x*y", gate, domain, bits)


def absolute(gate: FunctionLike, bits: int, domain: DomainLike = (-1, 1)) -> Simulation:
    """The absolute value from a powerful gate, in depth 3."""
    return simulate("abs(x)", gate, domain, bits)


def spline(
    knot: NumberLike,
    left: Coefficients,
    right: Coefficients,
    gate: FunctionLike,
    bits: int,
    domain: DomainLike = (-1, 1),
) -> Simulation:
    """The 1-spline with these two pieces from a powerful gate, in depth 4."""
    return simulate(spline_gate(knot, left, right)(X), gate, domain, bits)


def threshold(gate: FunctionLike, bits: int, gap: NumberLike | None = None) -> Threshold:
    """The binary threshold for ``gap <= |x| <= 1``, in depth at most 4.

    The gap is 2^-bits unless it is given. The Lipschitz-bound holds on all of [-1, 1].
    """
    target, s = target_gate(gate), accuracy(bits)
    inner = power_of_two(-max(s, 1)) if gap is None else values.number(gap)
    if not 0 < inner < 1:
        raise InputError(f"the gap must lie between 0 and 1, not {inner}")
    inner = floor_of_two(inner)
    sign = switches.signum(target, inner, ONE, power_of_two(-s) * fmpq(7, 4))
    sides = Interval(-ONE, -inner), Interval(inner, ONE)
    return from_signum(switched(THRESHOLD, sides), sign, target, s)


def from_signum(outer: Fact[Close], sign: Fact[Close], gate: Gate | None, bits: int) -> Threshold:
    """Put a circuit for signum x into a formula that has it, and lower that on all of [-1, 1]."""
    f, precision = outer.claim.g, 128 + 2 * bits
    ideal = chain(compose(f, outer.claim.region, (SIGNUM(X),), (sign,), precision), outer)
    left = (power_of_two(-bits) - ideal.claim.error) * fmpq(63, 64)
    if left <= 0:
        raise InputError(f"certified no threshold circuit with an error of 2^-{bits}")
    flat = Lowering(gate).ideal(ideal.claim.g, on_line(Interval(-ONE, ONE)), left)
    return Threshold.of(chain(flat, ideal), gate, bits, stable=flat)
