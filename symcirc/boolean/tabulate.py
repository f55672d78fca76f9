"""The truth table of a circuit, or of a logical formula in SymPy."""

from collections.abc import Iterable, Sequence
from functools import reduce
from math import prod
from typing import Any

import numpy as np
from flint import fmpq

from symcirc.circuit import Circuit
from symcirc.formats import arrays
from symcirc.formats.arrays import Values
from symcirc.formats.values import FunctionLike, natural_order
from symcirc.kernel.cube import TABLE, affordable, cleared
from symcirc.kernel.errors import InputError
from symcirc.kernel.graph import Algebra, Apply, Input, Node, Product, Sum, constant, order
from symcirc.kernel.limits import BITS, Limit
from symcirc.kernel.walsh import Integers, holding, narrowest, peak

VALUES = Limit("values of nodes, over all points of the cube", 1 << 30)

Table = tuple[Integers, int]  # numerators, with an axis for each variable, and their denominator


def _names(given: Sequence[Any] | None, used: Iterable[str], nodes: int) -> list[str]:
    names = [str(name) for name in (used if given is None else arrays.listed(given, "inputs"))]
    if len(set(names)) != len(names) or not set(used) <= set(names):
        raise InputError("the inputs must be listed once each, with none left out")
    TABLE.check(len(names))
    VALUES.check(nodes << len(names))
    return names


def _axis(i: int) -> Integers:
    """Variable i, as an array that is constant along every axis but its own."""
    return np.arange(2, dtype=np.int8).reshape(2, *[1] * i)


def _flat(table: Any, d: int) -> Integers:
    return np.broadcast_to(table, (2,) * d or (1,)).ravel()


class _Tables(Algebra[Table]):
    def __init__(self, names: list[str]) -> None:
        self.place = {name: i for i, name in enumerate(names)}

    def input(self, node: Input) -> Table:
        return _axis(self.place[node.name]), 1

    def sum(self, node: Sum, values: list[Table]) -> Table:
        weights = (w / q for w, (_, q) in zip(node.weights, values, strict=True))
        (offset, *factors), denominator = cleared([node.offset, *weights])
        parts = sorted(zip(factors, (a for a, _ in values), strict=True), key=lambda p: p[1].ndim)
        bound = abs(offset) + sum((abs(w) + 1) * (peak(a) + 1) for w, a in parts)
        affordable(1 << len(node.inputs), bound)
        total = np.array([offset], narrowest(bound))
        for w, a in parts:
            total = total + w * holding(a, bound)
        return total, denominator

    def product(self, node: Product, values: list[Table]) -> Table:
        BITS.check(sum(max(peak(a), q).bit_length() for a, q in values))
        affordable(1 << len(node.inputs), bound := prod(peak(a) + 1 for a, _ in values))
        return prod(holding(a, bound) for a, _ in values), prod(q for _, q in values)  # type: ignore[return-value]

    def gate(self, node: Apply, value: Table) -> Table:
        """The gate is applied exactly, once to each value that it receives."""
        distinct, where = np.unique(value[0], return_inverse=True)
        results = []
        for numerator in distinct.tolist():
            result: Node = node.gate(constant(fmpq(numerator, value[1])))
            if result.rational is None:
                raise InputError(f"on the cube the formula needs {result}, which is not rational")
            results.append(result.rational)
        numerators, denominator = cleared(results)
        return numerators.astype(narrowest(peak(numerators)))[where], denominator


def circuit(f: FunctionLike, inputs: Sequence[Any] | None) -> Values:
    """The exact values of a circuit whose every gate has rational values on the cube."""
    c = Circuit(getattr(f, "circuit", f))
    used = c.inputs if inputs is None else c.node.inputs
    names = _names(inputs, used, sum(not isinstance(node, Input) for node in order(c.node)))
    numerators, denominator = _Tables(names).walk(c.node)
    return Values(_flat(numerators, len(names)), denominator)


def is_logical(f: Any) -> bool:
    return type(f).__module__.startswith(("sympy.logic.", "sympy.core.relational"))


def logic(f: Any, inputs: Sequence[Any] | None) -> Integers:
    """The truth values of a formula of connectives, and of comparisons between numbers."""
    nodes: list[Any] = order(f, below=lambda e: e.args if type(e).__name__ in _CONNECTIVES else ())
    leaves = [e for e in nodes if type(e).__name__ not in _CONNECTIVES]
    used = natural_order({str(symbol) for e in leaves for symbol in e.free_symbols})
    names, known = _names(inputs, used, len(nodes)), dict[Any, Any]()
    for e in nodes:
        if e.is_Symbol:
            known[e] = _axis(names.index(str(e))) == 1
        elif e.is_Relational and e.rel_op in _COMPARISONS:
            margin = circuit(Circuit(e.lhs) - Circuit(e.rhs), names).numerators
            known[e] = _COMPARISONS[e.rel_op](margin, 0).reshape((2,) * len(names))
        elif (head := type(e).__name__) in _CONNECTIVES:
            known[e] = _CONNECTIVES[head](*(known[arg] for arg in e.args))
        else:
            raise InputError(f"SymPy's {head} is not a connective that can be tabulated")
    return _flat(known[f], len(names))


_CONNECTIVES: dict[str, Any] = {
    "BooleanTrue": lambda: np.True_,
    "BooleanFalse": lambda: np.False_,
    "Not": np.logical_not,
    "And": lambda *parts: reduce(np.logical_and, parts),
    "Or": lambda *parts: reduce(np.logical_or, parts),
    "Xor": lambda *parts: reduce(np.logical_xor, parts),
    "Implies": lambda a, b: ~a | b,
    "Equivalent": lambda a, *rest: reduce(np.logical_and, (a == b for b in rest)),
    "ITE": np.where,
}
_COMPARISONS: dict[str, Any] = {
    "<": np.less,
    "<=": np.less_equal,
    "==": np.equal,
    "!=": np.not_equal,
    ">=": np.greater_equal,
    ">": np.greater,
}
