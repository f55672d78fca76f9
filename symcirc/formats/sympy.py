"""To and from SymPy. Each head is translated by name, and the rest are refused.

An expression means what is left after SymPy's own rewriting: SymPy turns ``x/x`` into 1 before
we see it, and may do the same to a circuit that we hand over. A ``Float`` is its exact binary
value. A power that SymPy would make complex, such as ``(-8)**(1/3)``, is undefined here.
"""

from collections.abc import Callable
from functools import reduce
from typing import Any

import sympy
from flint import fmpq

from symcirc.formats.text import CONSTANTS, FUNCTIONS
from symcirc.kernel import gates
from symcirc.kernel.errors import InputError
from symcirc.kernel.evaluate import unfold
from symcirc.kernel.gates import EXP, LN, THRESHOLD, Polynomial, Power, TwoPiece
from symcirc.kernel.graph import (
    Algebra,
    Apply,
    Input,
    Node,
    Product,
    Rebuild,
    Sum,
    affine,
    constant,
    order,
    product,
    variable,
)
from symcirc.kernel.limits import Limit
from symcirc.kernel.numbers import HALF, ONE, power_of_two

TREE = Limit("nodes in a circuit written out as a tree for SymPy", 200_000)
DEPTH = Limit("levels in a circuit for SymPy", 80)


def _at_least(a: Node, b: Node) -> Node:
    return THRESHOLD(a - b)


def _equal(a: Node, b: Node) -> Node:
    return _at_least(a, b) + _at_least(b, a) - 1


def _power(base: Node, exponent: Node) -> Node:
    """1 / (1 + e^u) is read as the sigmoid gate that it is."""
    if exponent.rational == -ONE and isinstance(rest := base - 1, Apply) and rest.gate == EXP:
        return gates.SIGMOID(-rest.args[0])
    return base**exponent


class _Guarded(Rebuild):
    """The same function where a 0/1 switch is on. Where it is off, each partial gate gets 1."""

    def __init__(self, switch: Node) -> None:
        self.switch = switch

    def gate(self, node: Apply, value: Node) -> Node:
        if node.total or node.gate.total:
            return super().gate(node, value)
        return node.gate(self.switch * (value - 1) + 1)


def _piecewise(*parts: Node) -> Node:
    """The first branch whose condition holds; undefined where none does."""
    total, left = constant(0), constant(1)
    for value, condition in zip(parts[::2], parts[1::2], strict=True):
        holds = _Guarded(left).walk(condition)
        total += left * holds * _Guarded(left * holds).walk(value)
        left *= 1 - holds
    return total if left.rational == 0 else total + 0 * LN(1 - left)


_SAME_NAME = "exp log sin cos tan asin acos atan sinh cosh tanh erf erfc factorial sign"
_HEADS: dict[Any, Callable[..., Node]] = {
    **{
        getattr(sympy, name): FUNCTIONS[name.lower()][0]
        for name in f"{_SAME_NAME} Abs Max Min Heaviside".split()
    },
    sympy.Add: lambda *args: affine((ONE, arg) for arg in args),
    sympy.Mul: lambda *args: product(args),
    sympy.Pow: _power,
    sympy.cot: lambda u: gates.COS(u) / gates.SIN(u),
    sympy.sec: lambda u: 1 / gates.COS(u),
    sympy.csc: lambda u: 1 / gates.SIN(u),
    sympy.asinh: lambda u: LN(u + (u**2 + 1) ** HALF),
    sympy.acosh: lambda u: LN(u + (u**2 - 1) ** HALF),
    sympy.atanh: lambda u: (LN(1 + u) - LN(1 - u)) / 2,
    sympy.Piecewise: _piecewise,
    sympy.UnevaluatedExpr: lambda u: u,
    # A condition becomes the function that is 1 where it holds, and 0 elsewhere.
    type(sympy.true): lambda: constant(1),
    type(sympy.false): lambda: constant(0),
    sympy.GreaterThan: _at_least,
    sympy.LessThan: lambda a, b: _at_least(b, a),
    sympy.StrictLessThan: lambda a, b: 1 - _at_least(a, b),
    sympy.StrictGreaterThan: lambda a, b: 1 - _at_least(b, a),
    sympy.Equality: _equal,
    sympy.Unequality: lambda a, b: 1 - _equal(a, b),
    sympy.Not: lambda a: 1 - a,
    sympy.And: lambda *args: product(args),
    sympy.Or: lambda *args: 1 - product(1 - arg for arg in args),
    sympy.ITE: lambda test, a, b: test * a + (1 - test) * b,
    type(sympy.pi): lambda: gates.PI,
    type(sympy.E): lambda: CONSTANTS["e"],
}


def _parts(expression: Any) -> list[Any]:
    if type(expression) is sympy.Piecewise:
        return [part for pair in expression.args for part in pair.args]
    if type(expression) in (sympy.And, sympy.Or, sympy.Not, sympy.ITE) and any(
        isinstance(arg, sympy.Expr) for arg in expression.args
    ):
        raise InputError("a condition in a SymPy Piecewise must compare two expressions")
    return list(expression.args) if type(expression) in _HEADS else []


def _leaf(expression: Any, symbols: dict[str, Any]) -> Node:
    if isinstance(expression, sympy.Rational):
        return constant(fmpq(int(expression.p), int(expression.q)))
    if isinstance(expression, sympy.Float):
        minus, mantissa, exponent, _ = expression._mpf_
        return constant((-1) ** minus * int(mantissa) * power_of_two(int(exponent)))
    if not isinstance(expression, sympy.Symbol):
        what = type(expression).__name__ if expression.args else expression
        raise InputError(f"SymPy's {what} has no counterpart in a circuit")
    name = expression.name
    if symbols.setdefault(name, expression) != expression:
        raise InputError(f"two different SymPy symbols are both called {name}")
    if expression.is_real is False or not expression.is_commutative:
        raise InputError(f"the SymPy symbol {name} is not real")
    return variable(name)


def from_sympy(expression: Any) -> Node:
    """The graph of a SymPy expression. Shared subexpressions are visited once."""
    if isinstance(expression, sympy.Poly):
        expression = expression.as_expr()
    if not isinstance(expression, sympy.Expr):
        raise InputError(f"expected a SymPy expression, not {type(expression).__name__}")
    done: dict[int, Node] = {}  # by identity, since SymPy hashes and compares by recursion
    symbols: dict[str, Any] = {}
    stack = [expression]
    while stack:
        top = stack[-1]
        if id(top) in done:
            stack.pop()
            continue
        parts = _parts(top)
        if waiting := [part for part in parts if id(part) not in done]:
            stack += waiting
        elif type(top) is sympy.Piecewise and any(p.is_Symbol for p in parts[1::2]):
            raise InputError("a condition in a SymPy Piecewise must compare two expressions")
        elif type(top) in _HEADS:
            done[id(top)] = _HEADS[type(top)](*(done[id(part)] for part in parts))
        else:
            done[id(top)] = _leaf(top, symbols)
    return done[id(expression)]


def _rational(value: fmpq) -> Any:
    return sympy.Rational(int(value.p), int(value.q))


class _Export(Algebra[Any]):
    """Functions are left unevaluated: SymPy takes exponential time over nested ``Max``."""

    def input(self, node: Input) -> Any:
        return sympy.Symbol(node.name)

    def sum(self, node: Sum, values: list[Any]) -> Any:
        weighted = (_rational(w) * value for w, value in zip(node.weights, values, strict=True))
        return sympy.Add(_rational(node.offset), *weighted)

    def product(self, node: Product, values: list[Any]) -> Any:
        return reduce(sympy.Mul, values)

    def gate(self, node: Apply, value: Any) -> Any:
        gate = node.gate
        if isinstance(gate, Power):
            modest = gate.rational is not None and gate.rational.height_bits() <= 8
            return sympy.Pow(value, self.walk(gate.exponent), evaluate=modest)
        if gate == gates.RELU:
            return sympy.Max(0, value, evaluate=False)
        if gate == gates.ABS:
            return sympy.Abs(value, evaluate=False)
        if gate == gates.SIGMOID:
            return 1 / (1 + sympy.exp(-value, evaluate=False))
        if isinstance(gate, TwoPiece):
            left, right = (self._polynomial(piece, value) for piece in (gate.left, gate.right))
            step = sympy.Heaviside(value - _rational(gate.knot), 1, evaluate=False)
            return left + (right - left) * step
        if isinstance(gate, Polynomial):
            return self._polynomial(gate, value)
        if isinstance(gate, gates.Algebraic):
            index, *coefficients = map(_rational, gate.numbers)
            return sympy.CRootOf(sympy.Poly(coefficients[::-1], sympy.Dummy("x")), index)
        if gate.sympy:
            famous = node.args[0].rational == 1  # atan 1 is π/4, and exp 1 is E
            return getattr(sympy, gate.sympy)(value, evaluate=famous)
        raise InputError(f"the gate {gate.name} has no counterpart in SymPy")

    def _polynomial(self, gate: Polynomial, value: Any) -> Any:
        return sympy.Add(*(_rational(c) * value**k for k, c in enumerate(gate.numbers) if c))


def _check_size(f: Node) -> None:
    """SymPy walks a shared graph as a tree, and by recursion."""
    size, depth = dict[Node, int](), dict[Node, int]()
    for node in order(f):
        uses = max(1, len(node.gate.numbers)) if isinstance(node, Apply) else 1
        plain = isinstance(node, Apply) and node.gate in (gates.RELU, gates.ABS)
        size[node] = 1 + (1 if plain else uses) * sum(size[arg] for arg in node.args)
        depth[node] = 1 + max((depth[arg] for arg in node.args), default=0)
        TREE.check(size[node])
        DEPTH.check(depth[node])


def to_sympy(f: Node) -> Any:
    """The SymPy expression of a graph, in plain symbols. A threshold is ``Heaviside(u, 1)``."""
    f = unfold(f)
    _check_size(f)
    return _Export().walk(f)
