"""Trained networks as circuits."""

from collections.abc import Iterable, Sequence
from typing import Any

from symcirc.circuit import Circuit
from symcirc.formats.layers import Orientation, network
from symcirc.formats.values import FunctionLike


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
        ``b`` may be None. A triple ``(W, b, gate)`` gives a layer a gate of its own, or None.
    :param gate: what follows every layer but the last: a name, or a formula in x.
    :param output: which output to take, if there are several.
    :param inputs: names for the inputs, in place of ``x`` for one or ``x0, x1, ...`` for several.
    :param orientation: ``"rows"`` if each neuron has a row of ``W``, as in PyTorch; ``"columns"``
        if a layer computes ``x W + b``, as in Keras and scikit-learn.
    """
    return Circuit(*network(layers, gate, output, inputs, orientation))
