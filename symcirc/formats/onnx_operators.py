"""The ONNX operators, in real arithmetic, as the operator specification defines them.

A tensor is a NumPy array: of plain numbers while it is a stored constant, and of nodes once
something has been computed. Each operator takes its inputs in order and its attributes by name.
"""

from collections.abc import Callable
from functools import reduce
from math import prod
from operator import add, mul, neg, sub, truediv
from typing import Any

import numpy as np
from flint import fmpq

from symcirc.formats.text import FUNCTIONS
from symcirc.formats.values import number
from symcirc.kernel import gates
from symcirc.kernel.errors import InputError
from symcirc.kernel.gates import ERF, EXP, LN, PI, RELU, SIGMOID, TANH, THRESHOLD
from symcirc.kernel.graph import Node, affine, constant, lift
from symcirc.kernel.limits import Limit
from symcirc.kernel.numbers import HALF, ONE

ENTRIES = Limit("entries in one tensor that a network computes", 1 << 16)
PRODUCTS = Limit("terms in one matrix product of a network", 1 << 23)

Tensor = Any


def _exact(tensor: Tensor) -> Tensor:
    """Rationals in place of stored numbers."""
    return tensor if tensor.dtype == object else _map(number, tensor.astype(object))


def require_real(name: str, inputs: list[Tensor]) -> None:
    """Integers overflow and divide with a remainder, so they may be moved but not computed with."""
    data = inputs[:1] if name in ("Pow", "ReduceSum", "ReduceMean") else inputs
    if name not in _MOVES and any(t is not None and t.dtype.kind in "iu" for t in data):
        raise InputError("arithmetic on integer tensors is not supported")


def _map(function: Callable[..., Any], *tensors: Tensor) -> Tensor:
    return np.asarray(np.frompyfunc(function, len(tensors), 1)(*tensors), object)


def nodes(tensor: Tensor) -> Tensor:
    return _map(lift, _exact(tensor.astype(int) if tensor.dtype == bool else tensor))


def _each(function: Callable[..., Node]) -> Callable[..., Tensor]:
    """An operator that acts entry by entry, with NumPy's broadcasting, which is also ONNX's."""

    def operator(*tensors: Tensor, **attributes: float) -> Tensor:
        ENTRIES.check(prod(np.broadcast_shapes(*(tensor.shape for tensor in tensors))))
        named = {name: number(value) for name, value in attributes.items()}
        return _map(lambda *args: function(*args, **named), *map(nodes, tensors))

    return operator


_add, _sub, _mul, _div = map(_each, (add, sub, mul, truediv))


def _dot(row: Tensor, column: Tensor) -> Node:
    pairs = ((b, a) if isinstance(a, Node) else (a, b) for a, b in zip(row, column, strict=True))
    return affine((ONE, a * b) if isinstance(a, Node) else (a, lift(b)) for a, b in pairs)


def _terms(tensor: Tensor) -> int:
    """The most terms in one entry: a sum of sums is written out."""
    return max(len(u.args) for u in tensor.flat) if tensor.dtype == object else 0


def matmul(a: Tensor, b: Tensor) -> Tensor:
    left, right = a[None] if a.ndim == 1 else a, b[:, None] if b.ndim == 1 else b
    if min(a.ndim, b.ndim) == 0 or left.shape[-1] != right.shape[-2]:
        raise InputError(f"the shapes {a.shape} and {b.shape} do not fit")
    rows, columns = left[..., :, None, :], right.swapaxes(-1, -2)[..., None, :, :]
    shape = np.broadcast_shapes(rows.shape, columns.shape)
    ENTRIES.check(prod(shape[:-1]))
    PRODUCTS.check(prod(shape) * max(1, _terms(a), _terms(b)))
    result = np.empty(shape[:-1], object)
    rows, columns = np.broadcast_arrays(_exact(rows), _exact(columns))
    for at in np.ndindex(result.shape):
        result[at] = _dot(rows[at], columns[at])
    return result.squeeze(tuple(axis for axis, t in ((-2, a), (-1, b)) if t.ndim == 1))


def gemm(
    a: Tensor, b: Tensor, c: Tensor = None, *, alpha: float, beta: float, transA: int, transB: int
) -> Tensor:
    a = a.swapaxes(-1, -2) if transA and a.ndim > 1 else a
    y = _mul(matmul(a, b.T if transB else b), np.array(alpha))
    return y if c is None else _add(y, np.broadcast_to(_mul(c, np.array(beta)), y.shape))


def _total(x: Tensor, axes: tuple[int, ...]) -> Tensor:
    """Sums over some axes, which stay with length 1."""
    x, axes = nodes(x), np.lib.array_utils.normalize_axis_tuple(axes, x.ndim)
    result = np.empty([1 if k in axes else n for k, n in enumerate(x.shape)], object)
    for at in np.ndindex(result.shape):
        part = x[(*(slice(None) if k in axes else i for k, i in enumerate(at)), ...)]
        result[at] = affine((ONE, u) for u in part.flat)
    return result


def _mean(x: Tensor, axes: tuple[int, ...]) -> Tensor:
    total = _total(x, axes)
    return _div(total, np.array(x.size // total.size))


def _reducing(combine: Callable[[Tensor, tuple[int, ...]], Tensor]) -> Callable[..., Tensor]:
    def operator(
        x: Tensor,
        given: Tensor = None,
        *,
        axes: Any = (),
        keepdims: int,
        noop_with_empty_axes: int = 0,
    ) -> Tensor:
        chosen = _integers(axes if given is None else given)
        if not chosen and noop_with_empty_axes:
            return x
        chosen = chosen or tuple(range(x.ndim))
        return combine(x, chosen) if keepdims else combine(x, chosen).squeeze(chosen)

    return operator


def softmax(x: Tensor, *, axis: int) -> Tensor:
    powers = _each(EXP)(x)
    return _div(powers, _total(powers, (axis,)))


def log_softmax(x: Tensor, *, axis: int) -> Tensor:
    return _sub(x, _each(LN)(_total(_each(EXP)(x), (axis,))))


def _normalised(x: Tensor, mean: Tensor, variance: Tensor, epsilon: float) -> Tensor:
    PRODUCTS.check(x.size * _terms(mean))
    return _mul(_sub(x, mean), _each(lambda v: (v + number(epsilon)) ** -HALF)(variance))


def batch_normalization(
    x: Tensor,
    *stored: Tensor,
    epsilon: float,
    momentum: float,
    training_mode: int = 0,
    spatial: int = 1,
) -> Tensor:
    """The square root stays exact, so that a neuron's scale is in general irrational."""
    if training_mode or not spatial:
        raise InputError("only the inference form is supported; export the model in eval mode")
    scale, shift, mean, variance = (t.reshape(-1, *[1] * (x.ndim - 2)) for t in stored)
    return _add(_mul(_normalised(x, mean, variance, epsilon), scale), shift)


def layer_normalization(
    x: Tensor, scale: Tensor, shift: Tensor = None, *, axis: int, epsilon: float, stash_type: int
) -> Tensor:
    axes = tuple(range(np.lib.array_utils.normalize_axis_index(axis, x.ndim), x.ndim))
    mean = _mean(x, axes)
    PRODUCTS.check(x.size * _terms(mean))
    variance = _mean(_each(lambda u: u**2)(_sub(x, mean)), axes)
    y = _mul(_normalised(x, mean, variance, epsilon), scale)
    return y if shift is None else _add(y, shift)


def gelu(x: Tensor, *, approximate: bytes) -> Tensor:
    if approximate == b"tanh":
        cubic, scale = number("0.044715"), (2 / PI) ** HALF
        return _each(lambda u: u * (1 + TANH(scale * (u + cubic * u**3))) / 2)(x)
    if approximate != b"none":
        raise InputError(f"the approximation {approximate!r} is unknown")
    return _each(lambda u: u * (1 + ERF(u * constant(2) ** -HALF)) / 2)(x)


def clip(x: Tensor, low: Tensor = None, high: Tensor = None, **old: float) -> Tensor:
    """An end that is left out, or infinite, clips nothing."""
    for end, name, sign in ((low, "min", -1), (high, "max", 1)):
        end = np.array(old[name]) if name in old else end
        if end is not None and (end.dtype == object or end != sign * np.inf):
            x = _each(lambda u, limit, sign: u - sign * RELU(sign * (u - limit)))(x, end, sign=sign)
    return x


def dropout(x: Tensor, rate: Tensor = None, training: Tensor = None, **unused: float) -> Tensor:
    if training is not None and training.any():
        raise InputError("in training mode it is random; export the model in eval mode")
    return x


def cast(x: Tensor, *, to: int, **unused: Any) -> Tensor:
    """A stored constant is rounded. A computed value stays the real number that it is."""
    kind = {1: np.float32, 10: np.float16, 11: np.float64, 6: np.int32, 7: np.int64}.get(to)
    if kind is None or (x.dtype == object and not issubclass(kind, np.floating)):
        raise InputError("only a cast to a floating-point type is supported")
    return x if x.dtype == object else x.astype(kind)


def _integers(values: Any) -> tuple[int, ...]:
    values = np.asarray(values)
    if values.size and values.dtype.kind not in "iu":
        raise InputError("shapes, axes and indices must be constant integers")
    return tuple(values.ravel().tolist())


def flatten(x: Tensor, *, axis: int) -> Tensor:
    return x.reshape(prod(x.shape[:axis]), prod(x.shape[axis:]))


def reshape(x: Tensor, shape: Tensor, *, allowzero: int = 0) -> Tensor:
    return x.reshape([n if n or allowzero else x.shape[k] for k, n in enumerate(_integers(shape))])


def concat(*tensors: Tensor, axis: int) -> Tensor:
    ENTRIES.check(sum(tensor.size for tensor in tensors))
    computed = any(tensor.dtype == object for tensor in tensors)
    return np.concatenate(list(map(nodes, tensors)) if computed else tensors, axis)


def gather(x: Tensor, indices: Tensor, *, axis: int) -> Tensor:
    ENTRIES.check(x.size // x.shape[axis] * len(_integers(indices)))
    return np.asarray(x.take(indices, axis), x.dtype)


def slice_(x: Tensor, *given: Tensor, **old: Any) -> Tensor:
    named = old | dict(zip(("starts", "ends", "axes", "steps"), given, strict=False))
    lists = {name: _integers(value) for name, value in named.items() if value is not None}
    count, index = len(lists["starts"]), [slice(None)] * x.ndim
    axes, steps = lists.get("axes", range(count)), lists.get("steps", [1] * count)
    for axis, start, end, step in zip(axes, lists["starts"], lists["ends"], steps, strict=True):
        index[axis] = slice(max(start, -x.shape[axis]), end, step)
    return x[(*index, ...)]


def _stored(**one: Any) -> Tensor:
    [(name, value)] = one.items()
    if name.startswith(("sparse", "value_string")):
        raise InputError(f"the attribute {name} is not supported")
    return np.asarray(value)


def _leaky(u: Node, alpha: Node | fmpq) -> Node:
    return RELU(u) + alpha * (u - RELU(u))


def _elu(u: Node, alpha: Node | fmpq) -> Node:
    return RELU(u) + alpha * (EXP(u - RELU(u)) - 1)


def _hard_sigmoid(u: Node, alpha: Node | fmpq, beta: fmpq) -> Node:
    return RELU(alpha * u + beta) - RELU(alpha * u + beta - 1)


_NAMED = "Relu Sigmoid Tanh Erf Exp Log Sqrt Abs Sin Cos Tan Asin Acos Atan Sinh Cosh Sign Softplus"
_ENTRYWISE: dict[str, Callable[..., Node]] = {
    **{name: FUNCTIONS[name.lower()][0] for name in f"{_NAMED} Max Min".split()},
    "Add": add,
    "Sub": sub,
    "Mul": mul,
    "Div": truediv,
    "Neg": neg,
    "Pow": lambda u, exponent: u**exponent,
    "Reciprocal": lambda u: 1 / u,
    "Sum": lambda *args: reduce(add, args),
    "LeakyRelu": _leaky,
    "PRelu": _leaky,
    "Elu": _elu,
    "Selu": lambda u, alpha, gamma: gamma * _elu(u, alpha),
    "Celu": lambda u, alpha: RELU(u) + alpha * (EXP((u - RELU(u)) / alpha) - 1),
    "HardSigmoid": _hard_sigmoid,
    "HardSwish": lambda u: u * _hard_sigmoid(u, ONE / 6, HALF),
    "Softsign": lambda u: u / (1 + gates.ABS(u)),
    "Mish": lambda u: u * TANH(LN(1 + EXP(u))),
    "Swish": lambda u, alpha: u * SIGMOID(alpha * u),
    "ThresholdedRelu": lambda u, alpha: u * (1 - THRESHOLD(alpha - u)),
    # A truth value is 1 or 0.
    "GreaterOrEqual": lambda a, b: THRESHOLD(a - b),
    "LessOrEqual": lambda a, b: THRESHOLD(b - a),
    "Greater": lambda a, b: 1 - THRESHOLD(b - a),
    "Less": lambda a, b: 1 - THRESHOLD(a - b),
    "Where": lambda test, a, b: b + test * (a - b),
}
_ARITHMETIC: dict[str, Callable[..., Tensor]] = {
    **{name: _each(function) for name, function in _ENTRYWISE.items()},
    "MatMul": matmul,
    "Gemm": gemm,
    "Gelu": gelu,
    "Clip": clip,
    "Softmax": softmax,
    "LogSoftmax": log_softmax,
    "BatchNormalization": batch_normalization,
    "LayerNormalization": layer_normalization,
    "ReduceSum": _reducing(_total),
    "ReduceMean": _reducing(_mean),
}
_MOVES: dict[str, Callable[..., Tensor]] = {
    "Constant": _stored,
    "Identity": lambda x: x,
    "Dropout": dropout,
    "Cast": cast,
    "Flatten": flatten,
    "Reshape": reshape,
    "Concat": concat,
    "Gather": gather,
    "Slice": slice_,
    "Shape": lambda x, start=0, end=None: np.array(x.shape[start:end], np.int64),
    "Transpose": lambda x, perm=None: x.transpose(perm),
    "Squeeze": lambda x, axes=None: x.squeeze(None if axes is None else _integers(axes)),
    "Unsqueeze": lambda x, axes: np.expand_dims(x, _integers(axes)),
}
OPERATORS = _ARITHMETIC | _MOVES
