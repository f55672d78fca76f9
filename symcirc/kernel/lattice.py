"""Nodes that take only multiples of 1/D, and so keep their distance from a gate's jump."""

from collections.abc import Sequence

from flint import fmpq, fmpz

from symcirc.kernel.gates import Polynomial, Power, TwoPiece
from symcirc.kernel.graph import Apply, Input, Node, Product, terms
from symcirc.kernel.interval import Interval
from symcirc.kernel.numbers import INF

_LONGEST = 1 << 12  # bits; a finer lattice is forgotten


def has_jump(node: Node) -> bool:
    return isinstance(node, Apply) and isinstance(node.gate, TwoPiece) and not node.gate.continuous


class Lattice:
    """For some nodes, an integer D such that D times the node is always an integer.

    An integer input has D = 1, and sums, products and polynomial pieces follow from their parts.
    A gate whose pieces are constant has such a D whatever its input.
    """

    def __init__(self, nodes: Sequence[Node], integers: Sequence[str]) -> None:
        self.integers, self.known = set(integers), dict[Node, fmpz]()
        for node in nodes if any(map(has_jump, nodes)) else ():
            if (found := self._denominator(node)) and found.bit_length() <= _LONGEST:
                self.known[node] = found

    def _denominator(self, node: Node) -> fmpz | None:
        if isinstance(node, Input):
            return fmpz(1) if node.name in self.integers else None
        if isinstance(node, Product):
            total = fmpz(1)
            for arg in node.args:
                if (
                    arg not in self.known
                    or (total := total * self.known[arg]).bit_length() > _LONGEST
                ):
                    return None
            return total
        if not isinstance(node, Apply):
            spacing = self._spacing(node)
            return spacing and spacing.lcm(terms(node)[1].q)
        gate, inner = node.gate, self.known.get(node.args[0], fmpz(0))
        if isinstance(gate, Power) and gate.total and gate.integer:
            degree, scale = gate.integer, fmpz(1)
        elif isinstance(gate, TwoPiece):
            degree, scale = gate.degree, gate.left.poly.denom().lcm(gate.right.poly.denom())
        elif isinstance(gate, Polynomial):
            degree, scale = max(gate.degree, 0), gate.poly.denom()
        else:
            return None
        return scale * inner**degree if degree * (1 + inner.bit_length()) <= _LONGEST else None

    def _spacing(self, node: Node) -> fmpz | None:
        """D for an affine sum without its offset."""
        total = fmpz(1)
        for weight, arg in terms(node)[0]:
            if arg not in self.known or total.bit_length() > _LONGEST:
                return None
            total = total.lcm((weight / self.known[arg]).q)
        return total

    def parts(self, vertex: Apply, u: Interval) -> list[Interval]:
        """The range of a gate's input, without the gap that the lattice leaves around a jump."""
        gate, (arg,) = vertex.gate, vertex.args
        if not isinstance(gate, TwoPiece) or gate.continuous or not (d := self._spacing(arg)):
            return [u]
        offset = terms(arg)[1]
        above = offset + fmpq(((gate.knot - offset) * d).ceil(), d)
        sides = Interval(-INF, above - fmpq(1, d)), Interval(above, INF)
        return [part for side in sides if (part := u.meet(side))] or [u]
