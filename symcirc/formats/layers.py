"""Networks from layer matrices. Every float is taken at its exact binary value."""

import io
import math
import os
import re
import zipfile
import zlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from flint import fmpq

from symcirc.formats import tables, values
from symcirc.kernel.errors import InputError, LimitError
from symcirc.kernel.files import PathLike, read_bytes
from symcirc.kernel.gates import Gate
from symcirc.kernel.graph import Node, affine, variable
from symcirc.kernel.limits import Limit
from symcirc.kernel.numbers import ZERO

WEIGHTS = Limit("weights in a network file", 4_000_000)

Network = tuple[Node, tuple[str, ...]]  # one output, and the names of all inputs in order
Orientation = Literal["rows", "columns"]


def input_names(count: int, given: Sequence[str] | None = None) -> tuple[str, ...]:
    """``x`` for one input, and ``x0, x1, ...`` for several, unless names are given."""
    if given is None:
        return ("x",) if count == 1 else tuple(f"x{k}" for k in range(count))
    names = tuple(given.replace(",", " ").split() if isinstance(given, str) else map(str, given))
    if len(set(names)) != count or len(names) != count:
        raise InputError(f"the network has {count} inputs, and each needs a name of its own")
    return names


def choose(outputs: Sequence[Node], output: int | None) -> Node:
    """The output that the user asked for."""
    choices = f"output=0 to output={len(outputs) - 1}"
    if output is None and len(outputs) != 1:
        raise InputError(f"the network has {len(outputs)} outputs: choose one, from {choices}")
    index = values.integer(0 if output is None else output, "output")
    if index >= len(outputs):
        raise InputError(f"there is no output {index}: the network has {choices}")
    return outputs[index]


def no_other(options: Mapping[str, Any], known: str) -> None:
    if options:
        raise InputError(f"unknown option {next(iter(options))}: this reader takes {known}")


def _listed(items: Any, what: str) -> list[Any]:
    items = items.tolist() if hasattr(items, "tolist") else items
    if not isinstance(items, Iterable) or isinstance(items, str | bytes | set | Mapping):
        raise InputError(f"{what} must be a list or an array, not {type(items).__name__}")
    return list(items)


def _numbers(items: Any, what: str) -> list[fmpq]:
    listed = _listed(items, what)
    with tables.naming(what):
        return list(map(values.number, listed))


def _in_file(path: PathLike) -> list[list[fmpq]]:
    with tables.naming(path):
        return tables.matrix(tables.text(path))


def _biases(given: Any, count: int) -> list[fmpq]:
    if isinstance(given, str | os.PathLike):
        rows = _in_file(given)
        if len(rows) > 1 and len(rows[0]) > 1:
            raise InputError(f"{given}: the biases must be one row or one column")
        return [number for row in rows for number in row]
    return [ZERO] * count if given is None else _numbers(given, "the biases")


def _matrix(weights: Any, orientation: Orientation) -> list[list[fmpq]]:
    """A row for each neuron."""
    weights = _in_file(weights) if isinstance(weights, str | os.PathLike) else weights
    rows = [
        _numbers(row, f"row {k} of the weights")
        for k, row in enumerate(_listed(weights, "the weights"), 1)
    ]
    if not rows or not rows[0] or any(len(row) != len(rows[0]) for row in rows):
        raise InputError("the weights must be a matrix, with rows of one length")
    return rows if orientation == "rows" else list(map(list, zip(*rows, strict=True)))


def _gate(gate: Any) -> Gate | None:
    plain = gate is None or (isinstance(gate, str) and gate in ("identity", "linear"))
    return None if plain else values.gate(gate)


def network(
    layers: Iterable[Any],
    gate: Any = None,
    output: int | None = None,
    inputs: Sequence[str] | None = None,
    orientation: Orientation = "rows",
) -> Network:
    """One output of a multilayer perceptron; see `symcirc.from_layers`."""
    if orientation not in ("rows", "columns"):
        raise InputError('orientation is "rows" (a row for each neuron) or "columns"')
    layers, signals, names = _listed(layers, "the layers"), list[Node](), tuple[str, ...]()
    if not layers:
        raise InputError("a network needs at least one layer")
    hint = f"; with orientation={orientation!r} each neuron has one of the matrix's {orientation}"
    for number, layer in enumerate(layers, 1):
        with tables.naming(f"layer {number}"):
            if not isinstance(layer, tuple | list) or len(layer) not in (2, 3):
                raise InputError("a layer is (weights, biases) or (weights, biases, gate)")
            rows = _matrix(layer[0], orientation)
            biases = _biases(layer[1], len(rows))
            if number == 1:
                names = input_names(len(rows[0]), inputs)
                signals = list(map(variable, names))
            if len(biases) != len(rows):
                raise InputError(f"{len(rows)} neurons have {len(biases)} biases{hint}")
            if len(rows[0]) != len(signals):
                raise InputError(f"{len(rows[0])} weights meet {len(signals)} signals{hint}")
            hidden = number < len(layers)
            if len(layer) == 2 and hidden and gate is None:
                raise InputError('name the gate of the hidden layers, as in gate="relu"')
            own = _gate(layer[2] if len(layer) == 3 else gate if hidden else None)
            sums = (
                affine(zip(row, signals, strict=True), bias)
                for row, bias in zip(rows, biases, strict=True)
            )
            signals = [own(u) if own else u for u in sums]
    return choose(signals, output), names


def _arrays(data: bytes) -> dict[str, Any]:
    """The arrays of an .npz file. Their declared sizes are checked before any is unpacked."""
    from numpy.lib import format as npy

    arrays, count = {}, 0
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for name in archive.namelist():
            with archive.open(name) as file:
                old = npy.read_magic(file) == (1, 0)
                shape, _, kind = (npy.read_array_header_1_0 if old else npy.read_array_header_2_0)(
                    file
                )
                if kind.kind not in "fiuU":
                    raise InputError(f"{name} holds {kind}, and not real numbers")
                count += math.prod(max(1, abs(n)) for n in shape) * -(-kind.itemsize // 16 or -1)
                WEIGHTS.check(count)
                file.seek(0)
                arrays[name.removesuffix(".npy")] = npy.read_array(file, allow_pickle=False)
    return arrays


def _in_order(names: list[str]) -> list[str]:
    """By number if the names differ only in their numbers, and otherwise as they were saved."""
    alike = len({re.sub("[0-9]+", "", name) for name in names}) == 1
    return list(values.natural_order(names)) if alike else names


def _paired(arrays: dict[str, Any]) -> list[tuple[Any, Any]]:
    """Each matrix with its biases: by name if they are ``*weight`` and ``*bias``, else in order."""
    vectors = _in_order(
        [n for n, a in arrays.items() if a.ndim < 2 or re.fullmatch(r".*bias.*|[bB]_?[0-9]*", n)]
    )
    matrices = _in_order([name for name in arrays if name not in vectors])
    mates = [name.replace("weight", "bias") for name in matrices]
    if not set(vectors) <= set(mates):
        if len(vectors) != len(matrices):
            raise InputError(
                f"cannot pair the matrices ({', '.join(matrices[:8])}) "
                f"with the biases ({', '.join(vectors[:8])})"
            )
        mates = vectors
    return [
        (arrays[name], arrays[mate].reshape(-1) if mate in vectors else None)
        for name, mate in zip(matrices, mates, strict=True)
    ]


def read_npz(
    path: PathLike,
    output: int | None = None,
    *,
    gate: Any = None,
    inputs: Sequence[str] | None = None,
    orientation: Orientation = "rows",
    **options: Any,
) -> Network:
    """A network saved by ``numpy.savez``: a matrix and a vector of biases for each layer.

    The file may name its hidden gate in a string called ``gate``.
    """
    no_other(options, "gate, inputs and orientation")
    data = read_bytes(path)
    try:
        arrays = _arrays(data)
        stored = arrays.pop("gate", None)
        if words := [name for name, array in arrays.items() if array.dtype.kind == "U"]:
            raise InputError(f"{words[0]} holds text, and not real numbers")
        gate = str(stored) if gate is None and stored is not None else gate
        return network(_paired(arrays), gate, output, inputs, orientation)
    except (ValueError, EOFError, OSError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        kind = LimitError if isinstance(error, LimitError) else InputError
        cause = error if isinstance(error, InputError) else f"not a whole .npz file ({error})"
        raise kind(f"{path}: {cause}") from None
