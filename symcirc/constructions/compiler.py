"""The compiler: any circuit, rebuilt from one kind of gate, with a certified error."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from flint import fmpq

from symcirc.bounds import Bound
from symcirc.circuit import Circuit
from symcirc.claims import Claim
from symcirc.constructions.fitting import fitted_polynomial
from symcirc.constructions.lowering import Lowering, cost
from symcirc.constructions.target import target_gate
from symcirc.formats import values
from symcirc.formats.values import DomainLike, FunctionLike, NumberLike
from symcirc.kernel import measure
from symcirc.kernel.certificate import Certificate
from symcirc.kernel.errors import InputError, Rejected
from symcirc.kernel.evaluate import unfold
from symcirc.kernel.facts import Fact
from symcirc.kernel.gates import SIGMOID, TANH, Gate, TwoPiece
from symcirc.kernel.graph import Apply, Node, Product, X, order
from symcirc.kernel.limits import Limit
from symcirc.kernel.numbers import decimal, exact, power_of_two
from symcirc.kernel.rules import count, simulation
from symcirc.kernel.rules.compare import both
from symcirc.kernel.rules.simulation import Close
from symcirc.kernel.survey import Region
from symcirc.quantity import Quantity
from symcirc.search import scout

ACCURACY = Limit("bits of accuracy in a simulation", 1024)


@dataclass(frozen=True, eq=False, repr=False)
class Simulation:
    """A circuit of one kind of gate, within `error` of the function that it stands for.

    Comparing it, as in ``result <= "2^-16"``, builds a claim about the error.
    """

    circuit: Circuit
    gate: Node | None  # the gate as a formula in x; None for 1-splines
    bits: int
    close: Fact[Close]
    stable: Fact[Close]  # the fact that bounds the gates, which may cover more inputs

    @classmethod
    def of(
        cls,
        close: Fact[Close],
        gate: Gate | None,
        bits: int,
        inputs: tuple[str, ...] | None = None,
        stable: Fact[Close] | None = None,
    ) -> Self:
        """The result for a fact about a flat circuit, which must meet the accuracy."""
        stable = stable or close
        if close.claim.error > power_of_two(-bits):
            raise InputError(f"certified no circuit with an error of 2^-{bits}")
        if stable.claim.steady is None:
            raise InputError("certified no Lipschitz-bound for the circuit that was built")
        return cls(Circuit(close.claim.g, inputs), gate(X) if gate else None, bits, close, stable)

    @property
    def error(self) -> fmpq:
        """A certified bound on the error, which is at most 2^-bits."""
        return self.close.claim.error

    @property
    def quantity(self) -> Quantity:
        return Quantity.measured(simulation.error(self.close))

    @cached_property
    def lipschitz_bound(self) -> Bound:
        """The circuit's Lipschitz-bound in the sense of Definition 1.2."""
        return Bound(simulation.lipschitz(self.stable), None, None)

    @cached_property
    def degree(self) -> Bound:
        """The highest degree of a gate, which certifies that all the gates are 1-splines."""
        if self.gate is not None:
            raise InputError("only a circuit of 1-splines has a degree")
        return Bound(simulation.splines(self.circuit.node), None, None)

    @cached_property
    def certificate(self) -> Certificate:
        """It covers the error, gate, size, depth, logarithmic size and Lipschitz-bound."""
        g = self.circuit.node
        features = (
            count.count(g, "size"),
            count.count(g, "depth"),
            count.count(g, "logarithmic size"),
        )
        error = (self <= power_of_two(-self.bits)).certificate.fact
        gates = self.degree.fact if self.gate is None else count.uses(g, self.gate)
        return Certificate(both((error, gates, *features, self.lipschitz_bound.fact)))

    def __le__(self, bound: object) -> Claim:
        return self.quantity <= bound

    def __lt__(self, bound: object) -> Claim:
        return self.quantity < bound

    def __repr__(self) -> str:
        c, error = self.circuit, decimal(self.error, 3, up=True)
        kind = "1-splines" if self.gate is None else values.gate(self.gate).name
        return f"<circuit of {kind}: size {c.size}, depth {c.depth}, error <= {error}>"


def accuracy(bits: NumberLike) -> int:
    """The s in an error of 2^-s."""
    result = values.integer(bits, "bits", 0)
    ACCURACY.check(result)
    return result


def simulate(
    f: FunctionLike,
    gate: FunctionLike = "sigmoid",
    domain: DomainLike = (-1, 1),
    bits: NumberLike = 16,
) -> Simulation:
    """A circuit within 2^-bits of f on the domain, with no products and no gate but `gate`.

    `gate` is ``"spline"``, a name such as ``"exp"``, ``"ln"``, ``"sigmoid"`` or ``"tanh"``, or a
    formula in x such as ``"1/x"`` or ``"x^(1/3)"``. The domain is bounded. A threshold or signum
    gate in f needs a domain that keeps its input off the jump, or integer inputs.
    """
    source, target, s = Circuit(f), target_gate(gate), accuracy(bits)
    region = scout.region(values.domain(domain, source.node.inputs))
    if not all(side.is_bounded for box in region.boxes for side in box.values()):
        raise InputError("simulate needs a bounded domain")
    try:
        close = _smallest(source.node, Lowering(target), region, power_of_two(-s))
    except Rejected as error:
        raise InputError(f"cannot simulate: {error}") from None
    return Simulation.of(close, target, s, source.inputs)


def _smallest(f: Node, lowering: Lowering, region: Region, tolerance: fmpq) -> Fact[Close]:
    """Block by block, or as one polynomial if f is smooth in one input and that is smaller."""
    vertices = [node for node in order(f) if isinstance(node, Apply | Product)]
    smooth = not any(isinstance(gate, TwoPiece) for gate in measure.gates(unfold(f)))
    direct = None
    if (
        lowering.gate
        and smooth
        and len(vertices) > 1
        and len(region.boxes) == 1
        and len(f.inputs) == 1
    ):
        (name,), (box,) = f.inputs, region.boxes
        if exact(box[name].lower) < exact(box[name].upper):
            direct = fitted_polynomial(f, name, box[name], tolerance * 3 / 4)
    if direct is None:
        return lowering.circuit(f, region, tolerance)
    family = {SIGMOID, TANH} if lowering.gate in (SIGMOID, TANH) else {lowering.gate}
    least = sum(2 - (isinstance(v, Apply) and v.gate in family) for v in vertices)
    degree = cost(direct.claim.g, 0)
    if degree > least:
        try:
            blockwise = lowering.circuit(f, region, tolerance)
            if measure.size(blockwise.claim.g) <= degree + 1:
                return blockwise
        except (InputError, Rejected):
            pass
    return lowering.realised(direct, tolerance)
