"""Writing a circuit as an ONNX network: a Gemm and a gate for each group of like nodes."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from flint import fmpq

from symcirc.formats.extras import need
from symcirc.formats.layers import WEIGHTS
from symcirc.formats.onnx import NAMES
from symcirc.formats.values import number
from symcirc.kernel.errors import InputError
from symcirc.kernel.gates import Gate, Power
from symcirc.kernel.graph import Apply, Node, Product, constant, order, terms, variable

_OPSET, _IR_VERSION = 17, 8
_GATES = {
    **{name.lower(): name for name in ("Relu", "Sigmoid", "Tanh", "Erf", "Exp")},
    **{name.lower(): name for name in ("Sin", "Cos", "Tan", "Asin", "Atan")},
    "ln": "Log",
    "1/x": "Reciprocal",
    "x^(1/2)": "Sqrt",
}


class Writer:
    """A network for a `simplified` graph. `places` gives each node's tensor and column."""

    def __init__(self, f: Node, inputs: Sequence[str], dtype: str) -> None:
        self._onnx, self._dtype, self._weights = need("onnx", "onnx"), np.dtype(dtype), 0
        self._type = self._onnx.helper.np_dtype_to_tensor_dtype(self._dtype)
        self._steps: list[Any] = []
        self._stored: list[Any] = []
        self._widths = {"input": len(inputs)}
        self.places = {variable(name): ("input", k) for k, name in enumerate(inputs)}
        level, alike = dict[Node, int](), defaultdict[tuple[int, Gate | None], list[Node]](list)
        for node in order(f):
            vertex = isinstance(node, Apply | Product)
            level[node] = vertex + max((level[arg] for arg in node.args), default=0)
            if vertex:
                alike[level[node], node.gate if isinstance(node, Apply) else None].append(node)
        for (_, gate), group in sorted(alike.items(), key=lambda item: item[0][0]):
            args = [self._affine(side) for side in zip(*(node.args for node in group), strict=True)]
            name = self._step("Mul", *args) if gate is None else self._gate(gate, *args)
            self._widths[name] = len(group)
            self.places |= {node: (name, k) for k, node in enumerate(group)}
        self._affine([f])
        self._steps[-1].output[0] = "output"
        self.data = self._serialised(inputs)

    def _step(self, operator: str, *inputs: str, **attributes: int) -> str:
        name = f"{operator.lower()}{len(self._steps)}"
        self._steps.append(self._onnx.helper.make_node(operator, inputs, [name], **attributes))
        return name

    def _store(self, array: Any) -> str:
        name = f"weights{len(self._stored)}"
        self._stored.append(self._onnx.numpy_helper.from_array(np.asarray(array), name))
        return name

    def _rounded(self, value: fmpq) -> Any:
        if abs(value) > number(np.finfo(self._dtype).max):
            raise InputError(f"the weight {constant(value)} is too large for {self._dtype}")
        return self._dtype.type(int(value.p) / int(value.q))

    def _affine(self, sums: Sequence[Node]) -> str:
        lines = [terms(node) for node in sums]
        read = (self.places[arg][0] for weighted, _ in lines for _, arg in weighted)
        starts, width = dict.fromkeys(read, 0) or {"input": 0}, 0
        for name in starts:
            starts[name], width = width, width + self._widths[name]
        self._weights += len(sums) * (width + 1)
        WEIGHTS.check(self._weights)
        matrix = np.zeros((len(sums), width), self._dtype)
        for row, (weighted, _) in zip(matrix, lines, strict=True):
            for weight, arg in weighted:
                name, column = self.places[arg]
                row[starts[name] + column] = self._rounded(weight)
        source = self._step("Concat", *starts, axis=1) if len(starts) > 1 else next(iter(starts))
        biases = np.array([self._rounded(offset) for _, offset in lines])
        return self._step("Gemm", source, self._store(matrix), self._store(biases), transB=1)

    def _gate(self, gate: Gate, arg: str) -> str:
        if gate.name in _GATES:
            return self._step(_GATES[gate.name], arg)
        if gate.name == "threshold":
            test = self._step("GreaterOrEqual", arg, self._store(self._dtype.type(0)))
            return self._step("Cast", test, to=self._type)
        exponent = gate.rational if isinstance(gate, Power) else None
        if exponent is not None and number(self._rounded(exponent)) == exponent:
            return self._step("Pow", arg, self._store(self._rounded(exponent)))
        raise InputError(f"ONNX cannot hold the gate {gate.name} exactly")

    def _serialised(self, inputs: Sequence[str]) -> bytes:
        helper = self._onnx.helper
        first, last = (
            [helper.make_tensor_value_info(name, self._type, ["batch", width])]
            for name, width in (("input", len(inputs)), ("output", 1))
        )
        model = helper.make_model(
            helper.make_graph(self._steps, "circuit", first, last, self._stored),
            producer_name="symcirc",
            ir_version=_IR_VERSION,
            opset_imports=[helper.make_opsetid("", _OPSET)],
        )
        helper.set_model_props(model, {NAMES: " ".join(inputs)})
        return bytes(model.SerializeToString(deterministic=True))
