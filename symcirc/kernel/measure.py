"""Size, depth and logarithmic size (DasGupta and Schnitger, Definitions 1.1, 1.2 and 1.5).

The vertices of a circuit are its gates and its sink. The affine sum in front of a gate is that
gate's weights and threshold. A product, which the paper's circuits lack, counts as one gate.
"""

from collections.abc import Iterator

from flint import fmpq, fmpz

from symcirc.kernel.gates import AlgebraicSpline, Gate, Polynomial, TwoPiece
from symcirc.kernel.graph import Apply, Node, Product, Sum, order
from symcirc.kernel.numbers import height as rational_height


def size(f: Node) -> int:
    """The number of vertices that are not inputs: the gates and the sink."""
    return 1 + sum(isinstance(node, Apply | Product) for node in order(f))


def depth(f: Node) -> int:
    """The number of edges on the longest path from an input to the sink."""
    level: dict[Node, int] = {}
    for node in order(f):
        below = max((level[arg] for arg in node.args), default=0)
        level[node] = below + isinstance(node, Apply | Product)
    return level[f] + 1


def gates(f: Node) -> set[Gate]:
    return {node.gate for node in order(f) if isinstance(node, Apply)}


def has_products(f: Node) -> bool:
    return any(isinstance(node, Product) for node in order(f))


def numbers(f: Node) -> Iterator[fmpq]:
    """The weights and thresholds, and the coefficients of polynomial and spline gates."""
    for node in order(f):
        if isinstance(node, Sum):
            yield node.offset
            yield from node.weights
        elif isinstance(node, Apply) and isinstance(node.gate, TwoPiece | AlgebraicSpline):
            yield from (*node.gate.left.numbers, *node.gate.right.numbers)
        elif isinstance(node, Apply) and isinstance(node.gate, Polynomial):
            yield from node.gate.numbers


def height(f: Node) -> fmpz:
    """The largest numerator or denominator among the `numbers`."""
    return max(map(rational_height, numbers(f)), default=fmpz(1))


def log_size(f: Node) -> int:
    """The least integer s such that all the `numbers` have logarithmic size at most s."""
    return int((height(f) - 1).bit_length())
