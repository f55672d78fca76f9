"""Allowances for steps that walk a graph many times: the more a file spells out, the more work."""

from collections.abc import Callable

from symcirc.kernel.effort import Allowance
from symcirc.kernel.graph import Apply, Node, order, terms
from symcirc.kernel.limits import Limit

REPEATED = Limit(
    "units of work on the cells or boxes of one step, beyond 1,024 for each edge", 1 << 21
)


def size(*roots: Node) -> int:
    """The edges of some graphs. Each 64 bits of the numbers in a node add one."""
    edges = 0
    for node in order(*roots):
        weighted, offset = terms(node)
        gate = node.gate.numbers if isinstance(node, Apply) else ()
        numbers = (offset, *(weight for weight, _ in weighted), *gate)
        edges += len(node.args) + sum(number.height_bits() for number in numbers) // 64
    return edges


def allowance(*roots: Node, more: Callable[[], int] = int) -> Allowance:
    """An allowance for these graphs, as if they had `more` edges.

    Work under it is not charged to an outer allowance, so a result may be kept for later steps.
    """
    return Allowance(lambda: size(*roots) + more(), REPEATED)
