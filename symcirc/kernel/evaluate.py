"""The graph over intervals, balls, complex discs and power series, and its derivative.

The numeric algebras compute at the `working` precision. Every gate checks its own domain, so a
walk that returns has also proved that the function is defined.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import reduce
from operator import mul
from typing import TypeVar

from flint import arb, arb_series, ctx, fmpq

from symcirc.kernel.effort import cost, spend
from symcirc.kernel.errors import Rejected
from symcirc.kernel.gates.base import centred, spread
from symcirc.kernel.gates.power import Power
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
)
from symcirc.kernel.interval import Interval
from symcirc.kernel.limits import Limit
from symcirc.kernel.numbers import coefficients, finite

T = TypeVar("T")
DIFFERENTIATED = Limit("edges in a formula that is differentiated", 200_000)


class Numeric(Algebra[T]):
    """An algebra with a given value for each input."""

    overhead = 1  # units of effort for each node and edge, at any precision

    def __init__(self, inputs: Mapping[str, T]) -> None:
        self.inputs = inputs

    def price(self) -> int:
        """The units of effort for one gate."""
        return cost()

    def pay(self, nodes: Sequence[Node]) -> None:
        edges = sum([len(node.args) for node in nodes])
        spend(self.overhead * (len(nodes) + edges) + self.price() * (len(nodes) + edges // 8))

    def input(self, node: Input) -> T:
        if node.name not in self.inputs:
            raise Rejected(f"the input {node.name} has no value")
        return self.inputs[node.name]


class Intervals(Numeric[Interval]):
    """Interval arithmetic on the ends: exact while the ends are short rationals."""

    overhead = 12

    def price(self) -> int:
        return 2 * cost()

    def sum(self, node: Sum, values: list[Interval]) -> Interval:
        total = Interval.point(node.offset)
        for weight, value in zip(node.weights, values, strict=True):
            total = (total + value * weight).shortened()
        return total

    def gate(self, node: Apply, value: Interval) -> Interval:
        return node.gate.enclose(value)

    def product(self, node: Product, values: list[Interval]) -> Interval:
        """A repeated factor is a power, so that u * u is never negative."""
        value_of = dict(zip(node.args, values, strict=True))
        factors = [
            value_of[arg] if count == 1 else Power(constant(count)).enclose(value_of[arg])
            for arg, count in Counter(node.args).items()
        ]
        return reduce(lambda a, b: (a * b).shortened(), factors)


class Balls(Numeric[arb]):
    """Ball arithmetic: quick, and tight for narrow inputs."""

    def sum(self, node: Sum, values: list[arb]) -> arb:
        return finite(sum(map(mul, values, node.weights), arb(node.offset)))

    def gate(self, node: Apply, value: arb) -> arb:
        return node.gate.ball(value)

    def product(self, node: Product, values: list[arb]) -> arb:
        return finite(reduce(mul, values))


class Discs(Balls):
    """Complex discs centred on the real line, each held as its real diameter.

    A longer diameter has a larger disc, and a real affine map takes diameters to diameters, so
    sums are those of balls. A walk that returns proves the function analytic on the input discs.
    """

    overhead = 2

    def gate(self, node: Apply, value: arb) -> arb:
        return node.gate.disc(value) if node.inputs else node.gate.ball(value)

    def product(self, node: Product, values: list[arb]) -> arb:
        return reduce(_disc_product, values)


def _disc_product(u: arb, v: arb) -> arb:
    """|(a + w)(b + z) - ab| <= |a| s + |b| r + r s for |w| <= r and |z| <= s."""
    (a, r), (b, s) = spread(u), spread(v)
    return centred(a * b, abs(a) * s + (abs(b) + s) * r)


class Series(Numeric[arb_series]):
    """Truncated power series with ball coefficients. Read the result with `coefficients`."""

    overhead = 2

    def price(self) -> int:
        return cost(terms=ctx.cap)

    def sum(self, node: Sum, values: list[arb_series]) -> arb_series:
        return sum(map(mul, values, node.weights), arb_series([node.offset], prec=ctx.cap))

    def gate(self, node: Apply, value: arb_series) -> arb_series:
        (first,) = coefficients(value, 1)
        if node.inputs:
            return node.gate.series(value)
        return arb_series([node.gate.ball(first)], prec=ctx.cap)

    def product(self, node: Product, values: list[arb_series]) -> arb_series:
        return reduce(mul, values)


class Derivative(Algebra[Node]):
    """The chain rule."""

    def __init__(self, name: str) -> None:
        self.name = name

    def step(self, node: Node, values: list[Node]) -> Node:
        return super().step(node, values) if self.name in node.inputs else constant(0)

    def input(self, node: Input) -> Node:
        return constant(1)

    def sum(self, node: Sum, values: list[Node]) -> Node:
        return affine(zip(node.weights, values, strict=True))

    def gate(self, node: Apply, value: Node) -> Node:
        return node.gate.derivative(node.args[0]) * value

    def product(self, node: Product, values: list[Node]) -> Node:
        whole, slope = node.args[0], values[0]
        for factor, change in zip(node.args[1:], values[1:], strict=True):
            whole, slope = product([whole, factor]), slope * factor + whole * change
        return slope


def derivative(f: Node, name: str) -> Node:
    """A formula that, where it is defined, is ∂f/∂name along any segment in f's domain."""
    nodes = order(f)
    DIFFERENTIATED.check(sum(len(node.args) for node in nodes))
    return Derivative(name).run(nodes, {})[f]


def derivatives(f: Node, name: str, count: int) -> list[Node]:
    """f and its first `count` derivatives."""
    found = [f]
    for _ in range(count):
        found.append(derivative(found[-1], name))
    return found


class _Unfold(Rebuild):
    def gate(self, node: Apply, value: Node) -> Node:
        body = node.gate.definition(value)
        return super().gate(node, value) if body is None else self.walk(body, self.done)

    def __init__(self) -> None:
        self.done: dict[Node, Node] = {}


def unfold(f: Node) -> Node:
    """The same function, with each gate that has a definition replaced by it."""
    rewrite = _Unfold()
    return rewrite.walk(f, rewrite.done)


def value_at(f: Node, point: Mapping[str, fmpq]) -> Interval:
    """An enclosure of f at a rational point."""
    return Intervals({name: Interval.point(value) for name, value in point.items()}).walk(f)
