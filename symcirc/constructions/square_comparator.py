"""DasGupta and Schnitger's language L_n in two gates: is (Σ x_i)² at least Σ y_j?"""

from dataclasses import dataclass

from flint import arb, arb_series, fmpq

from symcirc.bounds import Bound, supnorm
from symcirc.circuit import Circuit
from symcirc.formats import values
from symcirc.formats.values import FunctionLike
from symcirc.kernel.certificate import Certificate
from symcirc.kernel.errors import InputError, Rejected
from symcirc.kernel.gates import Gate
from symcirc.kernel.graph import Node, X, affine, substitute, variable
from symcirc.kernel.limits import Limit
from symcirc.kernel.numbers import HALF, ONE, coefficients, power_of_two, working
from symcirc.search.samples import exponent_of, to_grid

COMPARED = Limit("bits x in a square comparator", 1024)


@dataclass(frozen=True)
class SquareComparator:
    """`circuit` is ``square(Σ x_i) - Σ y_j + 1/2``, and `error` is that of `square` on [0, n].

    The error is below 1/2, so on bits the circuit is positive exactly when (Σ x_i)² >= Σ y_j.
    """

    circuit: Circuit
    square: Circuit
    error: Bound

    @property
    def certificate(self) -> Certificate:
        return (self.error.quantity < HALF).certificate

    def __repr__(self) -> str:
        return f"<square comparator: {len(self.circuit.inputs)} inputs, size {self.circuit.size}>"


def square_comparator(n: int, gate: FunctionLike = "sigmoid") -> SquareComparator:
    """One smooth gate and the sink, on the n + n² inputs x1, x2, ... and y1, y2, ..."""
    COMPARED.check(n := values.integer(n, "n", 1))
    square = _square(values.gate(gate), n)
    xs, ys = (
        affine((ONE, variable(f"{letter}{i + 1}")) for i in range(count))
        for letter, count in (("x", n), ("y", n * n))
    )
    circuit = Circuit(substitute(square, {"x": xs}) - ys + HALF)
    return SquareComparator(circuit, Circuit(square), supnorm(square, X**2, domain=(0, n), bits=6))


def _square(gate: Gate, n: int) -> Node:
    """(gate(β + h x) - a_0 - a_1 h x) / (a_2 h²), with h so small that higher terms add < 1/4."""
    with working(16 * n.bit_length() + 256, 12):
        for centre in (2, 3, 1, -2, 5):
            try:
                a = coefficients(gate.series(arb_series([centre, 1])), 12)
            except Rejected:
                continue
            if a[2] != 0:
                rest = sum((abs(c / a[2]) for c in a[3:]), arb(1))
                h = power_of_two(-exponent_of(4 * n**3 * rest))
                weight = to_grid(1 / (a[2] * h * h), -exponent_of(64 * n * n * (abs(a[2]) + 1)))
                slope = to_grid(a[1] * weight * h, -n.bit_length() - 5)
                return weight * gate(h * X + fmpq(centre)) - slope * X - to_grid(a[0] * weight, -5)
    raise InputError(f"found no point where {gate.name} is smooth and curved")
