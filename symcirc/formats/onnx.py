"""Reading ONNX networks, as functions in real arithmetic with the file's exact weights."""

from collections.abc import Sequence
from math import prod
from pathlib import Path
from typing import Any

import numpy as np

from symcirc.formats import tables
from symcirc.formats.extras import need
from symcirc.formats.layers import WEIGHTS, Network, choose, input_names, no_other
from symcirc.formats.onnx_operators import ENTRIES, OPERATORS, Tensor, flatten, nodes, require_real
from symcirc.kernel.errors import InputError, Rejected
from symcirc.kernel.files import PathLike, read_bytes
from symcirc.kernel.graph import Node, variable
from symcirc.kernel.limits import Limit

COMPUTED = Limit("entries and terms in all tensors that a network computes", 1 << 24)
NAMES = "symcirc.inputs"  # the metadata in which an exported circuit keeps the names of its inputs

_FLOATS, _BFLOAT16 = (1, 10, 11, 16), 16  # ONNX's codes for types
_STANDARD = ("", "ai.onnx")


class Model:
    """Every tensor of a network. An axis of unstated length, such as the batch, has length 1."""

    def __init__(
        self, data: bytes, inputs: Sequence[str] | None = None, sidecar: Path | None = None
    ) -> None:
        self._onnx, self._stored, self._sidecar = need("onnx", "onnx"), 0, sidecar
        try:
            model = self._onnx.ModelProto.FromString(data)
        except need("google.protobuf.message", "onnx").DecodeError:
            raise InputError("this is not an ONNX file, or it is cut off") from None
        graph, versions = (
            model.graph,
            {o.version for o in model.opset_import if o.domain in _STANDARD},
        )
        if len(versions) != 1 or not graph.output:
            raise InputError("this is not an ONNX network, or it is cut off")
        self._opset, newest = versions.pop(), self._onnx.defs.onnx_opset_version()
        if not 7 <= self._opset <= newest:
            raise InputError(f"opset {self._opset} is not supported; export with 7 to {newest}")
        self.tensors: dict[str, Tensor] = {}
        for tensor in graph.initializer:
            self._keep(tensor.name, self._array(tensor))
        shapes = {i.name: self._shape(i) for i in graph.input if i.name not in self.tensors}
        ENTRIES.check(count := sum(map(prod, shapes.values())))
        saved = next((item.value for item in model.metadata_props if item.key == NAMES), None)
        self.inputs = input_names(count, saved if inputs is None else inputs)
        signals = map(variable, self.inputs)
        for name, shape in shapes.items():
            self._keep(name, np.fromiter(signals, object, prod(shape)).reshape(shape))
        computed = 0
        for index, step in enumerate(graph.node):
            with tables.naming(f"{step.op_type[:40]} (node {step.name[:60] or index!s})"):
                result = self._run(step)
                self._keep(step.output[0], result)
                computed += 8 + result.size * 8 * (result.dtype == object)
                computed += sum(len(u.args) for u in result.flat) if result.dtype == object else 0
                COMPUTED.check(computed)
        ends = [self._get(output.name) for output in graph.output]
        ENTRIES.check(sum(end.size for end in ends))
        self.outputs: list[Node] = [u for end in ends for u in nodes(end).flat]

    def _keep(self, name: str, tensor: Tensor) -> None:
        if not tensor.size:
            ENTRIES.check(prod(max(n, 1) for n in tensor.shape))
        if self.tensors.setdefault(name, tensor) is not tensor:
            raise InputError(f"two tensors are called {name[:60]!r}")

    def _get(self, name: str) -> Tensor:
        if name not in self.tensors:
            raise InputError(f"nothing that is supported computes the tensor {name[:60]!r}")
        return self.tensors[name]

    def _shape(self, value: Any) -> list[int]:
        kind = value.type.tensor_type
        if kind.elem_type not in _FLOATS or not kind.HasField("shape") or len(kind.shape.dim) > 16:
            raise InputError(
                f"the input {value.name[:60]!r} is no floating-point tensor of known rank"
            )
        if any(dim.HasField("dim_value") and not dim.dim_value for dim in kind.shape.dim):
            raise InputError(f"the input {value.name[:60]!r} is empty")
        return [max(dim.dim_value, 1) for dim in kind.shape.dim]

    def _array(self, tensor: Any) -> Tensor:
        what = f"the tensor {tensor.name[:60]!r}"
        self._stored += prod(max(abs(n), 1) for n in tensor.dims[:64])
        WEIGHTS.check(self._stored)
        if tensor.data_location or tensor.external_data:
            self._fetch(tensor, what)
        try:
            array = self._onnx.numpy_helper.to_array(tensor)
        except (ValueError, TypeError, KeyError):
            raise InputError(f"{what} is damaged") from None
        array = array.astype(np.float32) if tensor.data_type == _BFLOAT16 else array
        if tensor.data_type not in _FLOATS and array.dtype.kind not in "iub":
            raise InputError(f"{what} holds {array.dtype}, which is not supported")
        return array

    def _fetch(self, tensor: Any, what: str) -> None:
        """Only the file that PyTorch writes is opened: any other could leak into a certificate."""
        named = {entry.value for entry in tensor.external_data if entry.key == "location"}
        if self._sidecar is None or named != {self._sidecar.name}:
            raise InputError(
                f"{what} is kept in another file, {min(named, default='')[:60]!r}; the only one "
                "that is opened has the network's own name with .data added"
            )
        try:
            folder = str(self._sidecar.parent)
            self._onnx.external_data_helper.load_external_data_for_tensor(tensor, folder)
        except (OSError, ValueError, self._onnx.checker.ValidationError):
            raise InputError(
                f"{what} should be in {self._sidecar.name}, which is missing, cut off or a link"
            ) from None

    def _attributes(self, step: Any) -> dict[str, Any]:
        """The attributes, with the defaults of the file's own version of the operator."""
        try:
            schema = self._onnx.defs.get_schema(step.op_type, self._opset)
        except self._onnx.defs.SchemaError:
            raise InputError(f"opset {self._opset} has no such operator") from None
        if not schema.min_input <= len(step.input) <= schema.max_input:
            raise InputError(f"it cannot take {len(step.input)} inputs")
        if not all(step.input[: schema.min_input]):
            raise InputError("a required input is left out")
        known = schema.attributes
        given = {name: a.default_value for name, a in known.items() if a.default_value.type}
        for attribute in step.attribute:
            if attribute.name not in known or attribute.type != int(known[attribute.name].type):
                raise InputError(f"the attribute {attribute.name[:40]!r} is unknown or malformed")
            given[attribute.name] = attribute
        read = self._onnx.helper.get_attribute_value
        return {n: self._array(a.t) if a.type == a.TENSOR else read(a) for n, a in given.items()}

    def _run(self, step: Any) -> Tensor:
        if step.domain not in _STANDARD or step.op_type not in OPERATORS:
            raise InputError("this operator is not supported")
        if not step.output or (any(step.output[1:]) and step.op_type == "BatchNormalization"):
            raise InputError("it must have one output; export the model in eval mode")
        operator = OPERATORS[step.op_type]
        args: list[Tensor] = [self._get(name) if name else None for name in step.input]
        try:
            attributes = self._attributes(step)
            require_real(step.op_type, args)
            if step.op_type.endswith("Softmax") and self._opset < 13:  # over all the later axes
                return operator(flatten(args[0], **attributes), axis=1).reshape(args[0].shape)
            with np.errstate(all="ignore"):
                return operator(*args, **attributes)
        except InputError:
            raise
        except (
            ValueError,
            TypeError,
            LookupError,
            AttributeError,
            ArithmeticError,
            Rejected,
        ) as error:
            raise InputError(f"its inputs are malformed ({error})") from None


def read_onnx(
    path: PathLike,
    output: int | None = None,
    *,
    inputs: Sequence[str] | None = None,
    **options: Any,
) -> Network:
    """One output of a network. Inputs and outputs are numbered through their tensors, by rows."""
    no_other(options, "inputs")
    data = read_bytes(path)
    with tables.naming(path):
        model = Model(data, inputs, Path(f"{path}.data"))
        return choose(model.outputs, output), model.inputs
