"""Recounting a circuit's size, depth and logarithmic size."""

from typing import Literal

from flint import fmpq

from symcirc.kernel import measure
from symcirc.kernel.claims import Claim, Measure, Phrase, Subject
from symcirc.kernel.errors import require
from symcirc.kernel.facts import rule
from symcirc.kernel.gates import LOG2, gate_of
from symcirc.kernel.graph import Node, constant

Feature = Literal["size", "depth", "logarithmic size"]


class CircuitFeature(Subject, frozen=True):
    f: Node
    feature: Feature

    @property
    def label(self) -> str:
        return self.feature

    def phrase(self) -> Phrase:
        return f"the {self.feature} of ", self.f


@rule
def count(f: Node, feature: Feature) -> Measure:
    """The size, the depth, or the logarithmic size log2 max(|p|, |q|) over all weights p/q."""
    subject = CircuitFeature(f, feature)
    if feature == "logarithmic size":
        return Measure.exactly(subject, LOG2(constant(fmpq(measure.height(f)))))
    return Measure.exactly(subject, measure.size(f) if feature == "size" else measure.depth(f))


class Uses(Claim, frozen=True):
    f: Node
    gate: Node

    def phrase(self) -> Phrase:
        return self.f, " has no products, and no gate but ", self.gate


@rule
def uses(f: Node, gate: Node) -> Uses:
    """f is a circuit whose every gate is `gate`, a formula in x."""
    require(not measure.has_products(f), "the circuit has a product node")
    require(measure.gates(f) <= {gate_of(gate)}, "the circuit has another gate")
    return Uses(f, gate)
