"""The graph over piecewise rational functions: what a one-input circuit computes, exactly."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial, reduce
from itertools import accumulate, compress, islice, pairwise
from math import isqrt
from operator import mul, sub
from typing import Any, NamedTuple

from flint import fmpq, fmpq_poly

from symcirc.kernel import ratios
from symcirc.kernel.algebraic import Real, Root, ball_at
from symcirc.kernel.errors import Rejected
from symcirc.kernel.gates import AlgebraicSpline, Formula, Gate, Polynomial, Power, TwoPiece
from symcirc.kernel.graph import Algebra, Apply, Input, Node, Product, Rebuild, Sum, X, order
from symcirc.kernel.numbers import working
from symcirc.kernel.piecewise import After, Cut, Piecewise, common_cells, inner, place
from symcirc.kernel.ratios import Piece, Ratio, parts
from symcirc.kernel.roots import real_roots
from symcirc.kernel.work import Meter

_NOUGHT, _IDENTITY = fmpq_poly([]), fmpq_poly([0, 1])


def is_rational(gate: Gate) -> bool:
    """Whether the gate is one that `Propagation` knows."""
    if isinstance(gate, Power):
        return gate.integer is not None
    return isinstance(gate, TwoPiece | Polynomial | AlgebraicSpline)


class _Open(Rebuild):
    """Writes out the gates that are formulas, and keeps the others whole."""

    def gate(self, node: Apply, value: Node) -> Node:
        if type(node.gate) is Formula:
            return self.walk(node.gate.body, {X: value}) + value * 0
        return super().gate(node, value)


def opened(f: Node, meter: Meter) -> list[Node]:
    """The nodes of f in order, with gates that are formulas written out. The last equals f."""
    nodes = order(f)
    gates = [node.gate for node in nodes if type(node) is Apply]
    if cost := sum(gate.cost for gate in gates if type(gate) is Formula):
        meter.spend(20 * cost)
        return order(_Open().walk(f))
    return nodes


class _Changes(NamedTuple):
    """How some functions change at their cuts, from left to right. Their sums share this."""

    owners: list[int]  # whose change it is
    steps: list[Piece]  # the new piece less the old one
    last: list[bool]  # whether it is the last change at its cut
    cuts: list[Cut]
    size: tuple[int, int]


class Propagation(Algebra[Piecewise]):
    """Each node as a function of one input, between two cuts."""

    def __init__(self, name: str, start: Cut, end: Cut, meter: Meter) -> None:
        self.name, self.whole, self.meter = name, (start, end), meter
        self._changes: dict[tuple[Node, ...], _Changes] = {}

    def input(self, node: Input) -> Piecewise:
        if node.name != self.name:
            raise Rejected(f"the input {node.name} has no value")
        return Piecewise(self.whole, [_IDENTITY], True)

    def sum(self, node: Sum, values: list[Piecewise]) -> Piecewise:
        """A running total of the changes in the terms, so that n terms take time n log n."""
        offset = fmpq_poly([node.offset])
        if not values:
            return Piecewise(self.whole, [offset], True)
        if len(values) == 1 and values[0].defined:
            (f,), (weight,) = values, node.weights
            bits = weight.height_bits() + node.offset.height_bits()
            pieces = self._paid((u * weight + offset for u in f.pieces), 1 + (1 << 14) // bits)
            return Piecewise(f.cuts, pieces, f.continuous)
        if node.args not in self._changes:
            self._changes[node.args] = self._merged(values)
        owners, steps, last, cuts, (terms, bits) = self._changes[node.args]
        bits += max(map(fmpq.height_bits, node.weights))
        weighted = map(mul, steps, map(node.weights.__getitem__, owners))
        totals = islice(accumulate(weighted, initial=offset), 1, None)
        pieces = list(compress(self._paid(totals, 1 + (1 << 18) // (1 + terms**2 * bits)), last))
        total = Piecewise(cuts, pieces, all(f.continuous for f in values))
        for f in values:
            if not f.defined:
                total = self._pointwise(lambda u, _: u, total, f)
        return total

    def _merged(self, values: list[Piecewise]) -> _Changes:
        owners, steps, cuts = list[int](), list[Piece](), list[Cut]()
        for owner, f in enumerate(values):
            self.meter.spend(len(f.pieces))
            pieces = f.pieces if f.defined else [_NOUGHT if u is None else u for u in f.pieces]
            owners += [owner] * len(pieces)
            steps += pieces[0], *map(sub, pieces[1:], pieces)
            cuts += f.cuts[:-1]
        self.meter.build(*(size := ratios.largest(steps)), len(steps))
        start = self.whole[0]
        ranks = [k for k, cut in enumerate(cuts) if cut is start]
        ranks += sorted((k for k, cut in enumerate(cuts) if cut is not start), key=cuts.__getitem__)
        owners, steps = [owners[k] for k in ranks], [steps[k] for k in ranks]
        cuts = [cuts[k] for k in ranks]
        last = [a is not b and a != b for a, b in pairwise(cuts)] + [True]
        return _Changes(owners, steps, last, [*compress(cuts, last), self.whole[1]], size)

    def _paid(self, pieces: Iterator[Any], batch: int) -> list[Piece]:
        """The pieces, paid for in batches as they are computed."""
        done: list[Piece] = []
        while some := list(islice(pieces, min(batch, 256))):
            terms, bits = ratios.largest(some)
            self.meter.build(terms, bits, len(some))
            if Ratio in map(type, some):
                self.meter.shift(terms, bits, len(some))
            done += some
        return done

    def product(self, node: Product, values: list[Piecewise]) -> Piecewise:
        return reduce(partial(self._pointwise, partial(ratios.times, meter=self.meter)), values)

    def _pointwise(
        self, operation: Callable[[Piece, Piece], Piece], f: Piecewise, g: Piecewise
    ) -> Piecewise:
        self.meter.spend(2 * (len(f.pieces) + len(g.pieces)))
        cuts, pieces = [f.cuts[0]], []
        for _, end, u, v in common_cells(f, g):
            cuts.append(end)
            pieces.append(None if u is None or v is None else operation(u, v))
        return Piecewise(cuts, pieces, f.continuous and g.continuous)

    def gate(self, node: Apply, value: Piecewise) -> Piecewise:
        gate = node.gate
        self.meter.build(0, 0, len(value.pieces), passes=2)
        if isinstance(gate, TwoPiece | AlgebraicSpline):
            return self._two_piece(gate, value)
        if isinstance(gate, Polynomial):
            through = self._through(gate)
        elif isinstance(gate, Power) and gate.integer is not None:
            through = partial(ratios.raised, exponent=gate.integer, meter=self.meter)
            if gate.integer < 0:
                value = self._without_zeros(value)
        else:
            raise Rejected(f"{gate.name} is not a piecewise rational gate")
        pieces = [None if u is None else through(u) for u in value.pieces]
        return Piecewise(value.cuts, pieces, value.continuous)

    def _through(self, gate: Polynomial) -> Callable[[Piece], Piece]:
        poly = gate.poly
        if gate.degree < 1:
            return lambda u: poly
        if gate.degree == 1 and not poly[0] and abs(poly[1]) == 1:
            return (lambda u: u) if poly[1] == 1 else (lambda u: -u)
        return partial(ratios.composed, poly, meter=self.meter)

    def _without_zeros(self, f: Piecewise) -> Piecewise:
        cuts, pieces = [], list[Piece | None]()
        for start, end, u in f.cells():
            parts_of_cell = [(start, True)] if u is None else self._divided(start, end, parts(u)[0])
            for cut, is_zero in parts_of_cell:
                cuts.append(cut)
                pieces.append(None if is_zero else u)
        defined = all(u is not None for u in pieces)
        return Piecewise([*cuts, f.cuts[-1]], pieces, f.continuous and defined)

    def _divided(self, start: Cut, end: Cut, poly: fmpq_poly) -> Sequence[tuple[Cut, bool]]:
        """A cell cut at the zeros of a polynomial: where each part starts, and if it is zero."""
        if not poly:
            return [(start, True)]
        self.meter.spend(8)
        found: list[tuple[Cut, bool]] = []
        for zero in real_roots(poly, place(start), place(end), self.meter):
            if start <= zero < end:
                found += [(start, False), (zero, True)] if start < zero else [(start, True)]
                start = After(zero)
        return [*found, (start, False)] if start < end else found

    def _two_piece(self, gate: TwoPiece | AlgebraicSpline, f: Piecewise) -> Piecewise:
        knot, left, right = gate.knot, self._through(gate.left), self._through(gate.right)
        continuous, rational = gate.continuous, isinstance(knot, fmpq)
        cuts, pieces = [], list[Piece | None]()
        for start, end, u in f.cells():
            cuts.append(start)
            if u is None:
                pieces.append(None)
            elif type(u) is fmpq_poly and len(u) < 2:
                pieces.append(left(u) if knot > u[0] else right(u))
            elif continuous and type(u) is fmpq_poly and len(u) == 2 and (rational or u.is_gen()):
                slope = u[1]
                crossing = (knot - u[0]) / slope if isinstance(knot, fmpq) else knot
                before, after = (left, right) if slope.p > 0 else (right, left)
                if crossing <= start:
                    pieces.append(after(u))
                elif crossing >= place(end):
                    pieces.append(before(u))
                else:
                    cuts.append(crossing)
                    pieces += before(u), after(u)
            else:
                starts, below = zip(*self._sides(gate, start, end, u), strict=True)
                cuts += starts[1:]
                sides = {side: (left if side else right)(u) for side in set(below)}
                pieces += map(sides.get, below)
        return Piecewise([*cuts, f.cuts[-1]], pieces, f.continuous and gate.continuous)

    def _sides(
        self, gate: TwoPiece | AlgebraicSpline, start: Cut, end: Cut, u: Piece
    ) -> Iterable[tuple[Cut, bool]]:
        """The parts of a cell, and for each whether the gate's left piece serves on it.

        With m the minimal polynomial of the knot, u stays on one side between the zeros of m(u).
        At such a zero both pieces of a continuous gate agree, so the point joins a neighbour.
        """
        self.meter.spend(32)
        knot = gate.knot
        minimal = fmpq_poly(knot.of.poly) if isinstance(knot, Root) else _IDENTITY - knot
        divided = self._divided(start, end, parts(ratios.composed(minimal, u, self.meter))[0])
        ends, joined = [cut for cut, _ in divided[1:]] + [end], None
        for (cut, is_zero), stop in zip(divided, ends, strict=True):
            if is_zero and gate.continuous and len(divided) > 1:
                joined = cut
            else:
                below = not is_zero and self._is_below(u, inner(cut, stop), knot)
                yield cut if joined is None else joined, below
                joined = None

    def _is_below(self, u: Piece, x: Real, knot: Real) -> bool:
        """Whether u(x) < knot, given that they differ."""
        if isinstance(x, fmpq):
            return knot > ratios.value(u, x, self.meter)
        bits = 64
        while True:
            self.meter.compute(ratios.size(u)[0], bits, 4 + isqrt(bits))
            with working(2 * bits):
                gap = ratios.on_balls(u)(ball_at(x, bits)) - ball_at(knot, bits)
                if gap < 0 or gap > 0:
                    return gap < 0
            bits *= 2


def propagate(f: Node, name: str, start: Cut, end: Cut, meter: Meter) -> Piecewise:
    """f between two cuts. `Rejected` if it has a gate that is not piecewise rational."""
    nodes = opened(f, meter)
    meter.spend(5 * len(nodes))
    return Propagation(name, start, end, meter).run(nodes, {})[nodes[-1]]
