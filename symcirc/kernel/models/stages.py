"""A graph as stages, each of which treats many nodes of one kind in one array operation."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import mul

import numpy as np
from flint import fmpq_poly

from symcirc.kernel.effort import spend
from symcirc.kernel.evaluate import Intervals, unfold
from symcirc.kernel.gates import RELU, THRESHOLD, Gate, Polynomial, Power, TwoPiece
from symcirc.kernel.graph import Apply, Node, Product, Rebuild, Sum, affine, order, variable
from symcirc.kernel.limits import POLYNOMIAL_BITS, Limit
from symcirc.kernel.models.arithmetic import Arithmetic, Array
from symcirc.kernel.models.polynomials import MONOMIALS, ORDER, monomials
from symcirc.kernel.numbers import ZERO

ROWS = Limit("nodes in a graph for Taylor models", 1 << 19)


class _Simple(Rebuild):
    def gate(self, node: Apply, value: Node) -> Node:
        gate = node.gate
        if isinstance(gate, Power) and gate.total and gate.integer and gate.integer <= 64:
            return _power(value, gate.integer)
        if isinstance(gate, Polynomial):
            return _polynomial(gate.poly, value)
        if isinstance(gate, TwoPiece) and gate not in (RELU, THRESHOLD):
            # With w = u - knot and right - left = Σ d_k w^k, add d_0 threshold(w) + d_k relu(w)^k.
            change = gate.right.poly - gate.left.poly
            bits = gate.degree * gate.knot.height_bits() + change.numer().height_bits()
            POLYNOMIAL_BITS.check(16 * (gate.degree + 1) * (gate.degree + bits))
            d, w = change(fmpq_poly([gate.knot, 1])), value - gate.knot
            right = d[0] * THRESHOLD(w) + _polynomial(d - d[0], RELU(w))
            return _polynomial(gate.left.poly, value) + right
        return super().gate(node, value)

    def product(self, node: Product, values: list[Node]) -> Node:
        return reduce(mul, values)


def simplified(f: Node) -> Node:
    """The same function, with products of two factors, no gate that is defined by a formula or is
    a polynomial of low degree, and no piecewise gate but the ReLU and the threshold.
    """
    return _Simple().walk(unfold(f))


def _power(u: Node, exponent: int) -> Node:
    result = u
    for bit in bin(exponent)[3:]:
        result = result * result * u if bit == "1" else result * result
    return result


def _polynomial(p: fmpq_poly, u: Node) -> Node:
    powers = [(c, _power(u, k)) for k, c in enumerate(p.coeffs()) if k and c]
    return affine([(ZERO, u), *powers], p[0])


@dataclass
class Stage:
    rows: slice  # where its own nodes are
    args: Array  # the rows that it reads
    degree: float  # at least that of its nodes as polynomials; infinite after a smooth gate


@dataclass
class Sums(Stage):
    weights: Array
    offsets: Array
    doubts: Array  # how far the offset of an irrational constant may be from it


@dataclass
class Gates(Stage):
    gate: Gate


@dataclass
class Products(Stage):
    """`args` has a line for each of the two factors."""


def _dense(sums: list[Node]) -> list[list[Node]]:
    """The sums in groups whose matrices are not mostly zeros."""
    groups: list[list[Node]] = []
    columns, edges = set[Node](), 0
    for node in sums:
        columns.update(node.args)
        edges += len(node.args)
        if not groups or len(columns) * (len(groups[-1]) + 1) > 4 * edges + 256:
            groups.append([])
            columns, edges = set(node.args), len(node.args)
        groups[-1].append(node)
    return groups


class Program:
    """The stages that compute f. The first rows are the inputs, in the order of `names`."""

    def __init__(self, f: Node, names: Sequence[str], numbers: Arithmetic) -> None:
        self.variables, self.numbers = len(names), numbers
        self.stages: list[Stage] = []
        self._row = {variable(name): row for row, name in enumerate(names)}
        self._degrees = [1.0] * len(names)
        self._work: dict[int, int] = {}
        f = simplified(f)
        nodes = order(f, known=self._row, below=lambda node: node.args if node.inputs else ())
        ROWS.check(len(nodes))
        spend(sum(100 + len(node.args) for node in nodes))
        level = dict.fromkeys(self._row, 0)
        alike: dict[tuple[int, object], list[Node]] = defaultdict(list)
        for node in nodes:
            level[node] = 1 + max(level[arg] for arg in node.args) if node.inputs else 0
            kind: object = node.gate if isinstance(node, Apply) else type(node)
            alike[level[node], kind if node.inputs else None].append(node)
        for (_, kind), group in sorted(alike.items(), key=lambda item: item[0][0]):
            for part in _dense(group) if kind is Sum else [group]:
                self._add(part)
        self.rows, self.root = len(self._row), self._row[f]

    def _add(self, nodes: list[Node]) -> None:
        first, rows = nodes[0], slice(len(self._row), len(self._row) + len(nodes))
        read = [[self._row[arg] for arg in node.args] if node.inputs else [] for node in nodes]
        degrees = [[self._degrees[row] for row in line] for line in read]
        stage: Stage
        if not first.inputs:
            values = [Intervals({}).walk(node) for node in nodes]
            middles = self.numbers.array([value.middle for value in values])
            radii = self.numbers.array([value.radius for value in values])
            stage = Sums(
                rows, np.zeros(0, int), 0, self.numbers.zeros(len(nodes), 0), middles, radii
            )
        elif isinstance(first, Apply):
            degree = max(map(max, degrees)) if isinstance(first.gate, TwoPiece) else np.inf
            stage = Gates(rows, np.array(read)[:, 0], degree, first.gate)
        elif isinstance(first, Product):
            stage = Products(rows, np.array(read).T, max(map(sum, degrees)))
        else:
            sums = [node for node in nodes if isinstance(node, Sum)]
            args = np.unique(np.concatenate(read))
            weights = self.numbers.zeros(len(sums), len(args))
            for line, node, own in zip(weights, sums, read, strict=True):
                line[np.searchsorted(args, own)] = self.numbers.array(node.weights)
            offsets, exact = self.numbers.array([s.offset for s in sums]), self.numbers.zeros(1)
            stage = Sums(rows, args, max(map(max, degrees)), weights, offsets, exact)
        self.stages.append(stage)
        self._row.update(zip(nodes, range(rows.start, rows.stop), strict=True))
        self._degrees += [stage.degree] * len(nodes)

    def degree(self, rows: Array) -> float:
        return max((self._degrees[row] for row in rows.tolist()), default=0)

    def work(self, order: int) -> int:
        """Roughly the number of operations in the models of one cell."""
        if order not in self._work:
            ORDER.check(order)
            MONOMIALS.check(count := monomials(self.variables, order))
            each = (self._each(s, order) * (s.rows.stop - s.rows.start) for s in self.stages)
            self._work[order] = sum(each) + count * self.variables
        return self._work[order]

    def _each(self, stage: Stage, order: int) -> int:
        n = self.variables
        if isinstance(stage, Products):
            return 2 * monomials(2 * n, order)
        if isinstance(stage, Sums):
            return monomials(n, order) * (64 + stage.args.size) // 16
        if isinstance(stage, Gates) and isinstance(stage.gate, TwoPiece):
            return 8 * monomials(n, order)
        linear = self.degree(stage.args) <= 1
        return 200 + monomials(n if linear else 2 * n, order + 1) * (n + 1 if linear else 2)
