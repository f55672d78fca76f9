"""Formulas as polynomials, in which each input and each gate that is no polynomial is an atom.

Two gates are one atom if they are the same function of equal polynomials. So formulas with the
same polynomial have the same value wherever both are defined.
"""

from collections.abc import Iterable, Mapping
from functools import reduce
from math import comb
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpz

from symcirc.kernel.effort import cost
from symcirc.kernel.gates import Polynomial, Power
from symcirc.kernel.gates.symbolic import Range, arguments
from symcirc.kernel.graph import Apply, Input, Node, Product, Sum, order, variable
from symcirc.kernel.limits import BITS, DEGREE, POLYNOMIAL_BITS, Limit
from symcirc.kernel.numbers import ONE

ATOMS = Limit("variables and gates in one step of an argument", 4096)
WORK = Limit("word operations in the polynomials of one step", 1 << 28)
VISITS = Limit("nodes in one step of an argument, with its sums written out", 100_000)


class Element(NamedTuple):
    """A polynomial, a common denominator, and a bound on the sum of its absolute coefficients."""

    poly: fmpq_mpoly
    denominator: fmpz
    norm: fmpq


def is_atom(node: Node) -> bool:
    if not isinstance(node, Apply):
        return isinstance(node, Input)
    gate = node.gate
    return not (isinstance(gate, Polynomial) or (isinstance(gate, Power) and gate.total))


def _room(nodes: list[Node]) -> int:
    """No fewer than the atoms that the nodes can give."""
    ranges = [n.gate for n in nodes if isinstance(n, Apply) and isinstance(n.gate, Range)]
    VISITS.check(len(nodes) + sum(gate.cost for gate in ranges))
    return sum(map(is_atom, nodes)) + sum(_room(order(gate.body)) for gate in ranges)


class Ring:
    """The polynomials of some formulas. The size of each operation is checked before it runs."""

    def __init__(self, roots: Iterable[Node], size: int = 0) -> None:
        nodes = order(*roots)
        self.size = size or 8 + _room(nodes) // 8 * 8
        ATOMS.check(self.size)
        self.context = fmpq_mpoly_ctx.get(("x", self.size), "lex")
        self.atoms: dict[object, Element] = {}
        self.work = self.memory = 0
        self._depths: dict[Node, int] = {}
        self.values = self._run(nodes, {}, self._depths)

    def extend(self, root: Node) -> None:
        """Take in one more formula. Raises `IndexError` if its atoms exceed the size given."""
        self.work = self.memory = 0
        self._run(order(root, known=self.values), self.values, self._depths)

    def constant(self, value: fmpq) -> Element:
        return Element(self.context.constant(value), value.q, abs(value))

    def _afford(self, terms: int, operations: int, denominator: fmpz, norm: fmpq) -> None:
        """Besides its terms, an operation pays for being called and for reducing its fractions."""
        bits = int(denominator.bit_length() + norm.height_bits())
        BITS.check(bits)
        words = 1 + bits // 64
        self.work += operations * (words * words.bit_length() + self.size // 8)
        self.work += 1024 + 256 * cost(bits)
        self.memory += terms * (bits + 8 * self.size) // 8
        WORK.check(self.work)
        POLYNOMIAL_BITS.check(self.memory)

    def sum(self, weighted: Iterable[tuple[fmpq, Element]]) -> Element:
        poly, denominator, norm = self.constant(fmpq(0))
        for weight, part in weighted:
            denominator = denominator.lcm(part.denominator * weight.q)
            norm += abs(weight) * part.norm
            self._afford(len(part.poly), len(poly) + len(part.poly), denominator, norm)
            poly = poly + part.poly * weight
        return Element(poly, denominator, norm)

    def times(self, a: Element, b: Element) -> Element:
        degree = int(max(a.poly.total_degree(), 0) + max(b.poly.total_degree(), 0))
        DEGREE.check(degree)
        pairs = terms = len(a.poly) * len(b.poly)
        if pairs > 1000:
            terms = min(pairs, comb(degree + len(self.atoms), degree))
        denominator, norm = a.denominator * b.denominator, a.norm * b.norm
        self._afford(terms, pairs, denominator, norm)
        return Element(a.poly * b.poly, denominator, norm)

    def _atom(self, *key: object) -> Element:
        if key not in self.atoms:
            self.atoms[key] = Element(self.context.gen(len(self.atoms)), fmpz(1), ONE)
        return self.atoms[key]

    def _key(self, value: Element) -> str:
        self._afford(len(value.poly), 64 * len(value.poly), value.denominator, value.norm)
        return str(value.poly)

    def _run(
        self, nodes: list[Node], known: dict[Node, Element], depths: dict[Node, int]
    ) -> dict[Node, Element]:
        """A node's depth is more than the number of any index that is free in it."""
        for node in nodes:
            if node not in known:
                depths[node] = max((depths[arg] for arg in node.args), default=0)
                known[node] = self._value(node, known, depths)
        return known

    def _value(
        self, node: Node, known: Mapping[Node, Element], depths: Mapping[Node, int]
    ) -> Element:
        values = [known[arg] for arg in node.args]
        if isinstance(node, Sum):
            parts = zip(node.weights, values, strict=True)
            return self.sum([(node.offset, self.constant(ONE)), *parts])
        if isinstance(node, Product):
            return reduce(self.times, values)
        if not isinstance(node, Apply):
            return self._atom(node)
        gate, result = node.gate, values[0]
        if isinstance(gate, Range):
            return self._range(gate, arguments(node), known, depths)
        if is_atom(node):
            return self._atom(gate, self._key(result))
        if isinstance(gate, Power):
            for bit in f"{gate.integer:b}"[1:]:
                result = self.times(result, result)
                result = self.times(result, values[0]) if bit == "1" else result
            return result
        result = self.constant(fmpq(0))
        for c in reversed(gate.numbers):
            result = self.sum([(ONE, self.times(result, values[0])), (c, self.constant(ONE))])
        return result

    def _range(
        self,
        gate: Range,
        args: list[Node],
        known: Mapping[Node, Element],
        depths: Mapping[Node, int],
    ) -> Element:
        """A sum is fixed by its limits, its term, and the gates in it that may be undefined.

        Its index is an atom, numbered past every index that is free in its arguments.
        """
        number, nodes = max(depths[arg] for arg in args), order(gate.body)
        index, *names = map(variable, gate.names)
        parameters = list(zip(names, args[2:], strict=True))
        inner = self._run(
            nodes,
            {index: self._atom(number)} | {name: known[arg] for name, arg in parameters},
            {index: number + 1} | {name: depths[arg] for name, arg in parameters},
        )
        keys = map(self._key, (known[args[0]], known[args[1]], inner[gate.body]))
        return self._atom(number, gate.operation, *keys, self._partial(nodes, inner))

    def _partial(self, nodes: list[Node], values: Mapping[Node, Element]) -> frozenset[str]:
        risky = [n for n in nodes if not n.total and isinstance(n, Apply) and not n.gate.total]
        return frozenset(self._key(values[node]) for node in risky)

    def partial(self, *roots: Node) -> frozenset[str]:
        """The atoms on whose being defined that of the formulas depends."""
        return self._partial(order(*roots), self.values)
