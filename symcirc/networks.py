"""Trained networks as circuits, and circuits as ONNX networks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from flint import fmpq

from symcirc.circuit import Circuit
from symcirc.formats import values
from symcirc.formats.layers import Orientation, network
from symcirc.formats.values import DomainLike, FunctionLike
from symcirc.kernel.certificate import Certificate
from symcirc.kernel.errors import InputError, Rejected
from symcirc.kernel.files import PathLike, write_bytes
from symcirc.kernel.graph import Apply, Node, Product
from symcirc.kernel.numbers import decimal
from symcirc.quantity import Quantity


def from_layers(
    layers: Iterable[Any],
    gate: FunctionLike = None,
    *,
    output: int | None = None,
    inputs: Sequence[str] | None = None,
    orientation: Orientation = "rows",
) -> Circuit:
    """The circuit of a multilayer perceptron. Every float is taken at its exact binary value.

    :param layers: a pair ``(W, b)`` of lists or arrays for each layer, which computes ``W x + b``.
        Either may be the path of a CSV file, and ``b`` may be None.
        A triple ``(W, b, gate)`` gives a layer a gate of its own, or None.
    :param gate: what follows every layer but the last: a name, or a formula in x.
    :param output: which output to take, if there are several.
    :param inputs: names for the inputs, in place of ``x`` for one or ``x0, x1, ...`` for several.
    :param orientation: ``"rows"`` if each neuron has a row of ``W``, as in PyTorch; ``"columns"``
        if a layer computes ``x W + b``, as in Keras and scikit-learn.
    """
    return Circuit(*network(layers, gate, output, inputs, orientation))


@dataclass(frozen=True, repr=False)
class Export:
    """The ``circuit`` that an ONNX file holds. It is within ``error`` of the original."""

    circuit: Circuit
    error: fmpq
    quantity: Quantity
    certificate: Certificate

    def __repr__(self) -> str:
        return f"<ONNX network within {decimal(self.error, 3, up=True)} of the circuit>"


def _alike(old: Node, new: Node) -> bool:
    if isinstance(old, Apply):
        return isinstance(new, Apply) and old.gate == new.gate
    return isinstance(old, Product) and isinstance(new, Product)


def to_onnx(
    circuit: FunctionLike,
    path: PathLike,
    domain: DomainLike = None,
    *,
    dtype: Literal["float16", "float32", "float64"] = "float32",
) -> Export:
    """Write a circuit as an ONNX network, and bound what rounding its weights changes on a domain.

    The network takes a row of inputs, in the circuit's order, for each item of a batch. The bound
    is about the written bytes, read back and evaluated in real arithmetic; a runtime that computes
    in floats adds errors of its own. Nothing is written unless there is a bound.
    """
    from symcirc.formats.onnx import Model
    from symcirc.formats.onnx_writer import Writer
    from symcirc.kernel.models.stages import simplified
    from symcirc.kernel.rules import rounding, simulation
    from symcirc.search.scout import region

    if dtype not in ("float16", "float32", "float64"):
        raise InputError('dtype is "float16", "float32" or "float64"')
    f = Circuit(circuit)
    if not f.inputs:
        raise InputError("a network needs an input, and this circuit is a constant")
    boxes = region(values.domain(domain, f.node.inputs))
    writer = Writer(simplified(f.node), f.inputs, dtype)
    model = Model(writer.data)
    pairs = ((old, model.tensors[name][0, k]) for old, (name, k) in writer.places.items())
    twins = tuple(pair for pair in pairs if _alike(*pair))
    try:
        close = rounding.perturbed(model.outputs[0], f.node, boxes, twins, 128)
    except Rejected as error:
        raise InputError(f"no bound on the effect of rounding on this domain: {error}") from None
    write_bytes(path, writer.data)
    measure = simulation.error(close)
    rounded = Circuit(close.claim.g, f.inputs)
    return Export(rounded, close.claim.error, Quantity.measured(measure), Certificate(measure))
