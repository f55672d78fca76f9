"""Derivatives of functions with kinks."""

from symcirc.kernel.errors import require
from symcirc.kernel.evaluate import Derivative, unfold
from symcirc.kernel.gates import ABS, THRESHOLD, TwoPiece, polynomial
from symcirc.kernel.graph import Apply, Node, constant


class _Kinked(Derivative):
    """The chain rule, in which a kink takes the slope of its right piece."""

    def gate(self, node: Apply, value: Node) -> Node:
        if not isinstance(gate := node.gate, TwoPiece):
            return super().gate(node, value)
        require(gate.continuous, f"{gate.name} has a jump")
        return self.slope(gate.slope(), node.args[0], value) * value

    def slope(self, gate: TwoPiece, u: Node, change: Node) -> Node:
        return gate(u)


class _Rightward(_Kinked):
    """At a kink, the slope of the piece that the input moves into."""

    def slope(self, gate: TwoPiece, u: Node, change: Node) -> Node:
        leaving = THRESHOLD(gate.knot - u) * (1 - THRESHOLD(change))
        left, right = polynomial(gate.left.numbers, u), polynomial(gate.right.numbers, u)
        return left + (right - left) * (THRESHOLD(u - gate.knot) * (1 - leaving))


def gradient(f: Node, names: list[str]) -> list[Node]:
    """The right derivative for one input. For several, formulas for the partial derivatives.

    Along any segment these are right almost everywhere: where the input of a gate rests on its
    knot, that input has derivative zero, whichever slope is taken.
    """
    rule = _Rightward if len(names) == 1 else _Kinked
    return [rule(name).walk(unfold(f)) for name in names]


def steepness(f: Node, names: list[str]) -> Node:
    """A function whose sup norm bounds the Lipschitz constant of f in the maximum norm."""
    slopes = gradient(f, names)
    return slopes[0] if len(slopes) == 1 else sum(map(ABS, slopes), constant(0))
