"""Two circuits of the same shape whose weights differ a little."""

from contextlib import suppress

from flint import fmpq

from symcirc.kernel.effort import cost, spend
from symcirc.kernel.errors import Rejected, require
from symcirc.kernel.facts import rule
from symcirc.kernel.graph import Apply, Node, Product, affine, order, terms
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.models.stages import simplified
from symcirc.kernel.numbers import ZERO, exact, round_up, working
from symcirc.kernel.rules.simulation import Close
from symcirc.kernel.survey import Region, Survey


class _Twins:
    """On one box, how far each old vertex is from its new twin."""

    def __init__(self, box: Box, nodes: list[Node]) -> None:
        self.survey = Survey(box, (), ())
        self.ranges = self.survey.run(nodes, {})
        self.twins: dict[Node, tuple[Node, fmpq]] = {}

    def size(self, node: Node) -> fmpq:
        return exact(self.ranges[node].magnitude)

    def distance(self, old: Node, new: Node) -> fmpq:
        """Put the twins in for the terms of `old`, and compare the result with `new`."""
        weighted, offset = terms(old)
        spend((2 + len(weighted) + len(new.args)) * (8 + cost() // 4))
        moved = [(w, *self.twins.get(arg, (arg, ZERO))) for w, arg in weighted]
        change, shift = terms(affine(((w, twin) for w, twin, _ in moved), offset) - new)
        left = sum((self.ranges[arg] * w for w, arg in change), Interval.point(shift))
        return sum((abs(w) * far for w, _, far in moved), exact(left.magnitude))

    def pair(self, old: Node, new: Node) -> None:
        gates = isinstance(old, Apply) and isinstance(new, Apply) and old.gate == new.gate
        products = isinstance(old, Product) and isinstance(new, Product)
        require(gates or (products and len(old.args) == len(new.args) == 2), "twins are not alike")
        far = [self.distance(a, b) for a, b in zip(old.args, new.args, strict=True)]
        bound = (self.ranges[old] - self.ranges[new]).magnitude if any(far) else ZERO
        with suppress(Rejected):
            if isinstance(old, Apply):
                inputs = self.ranges[old.args[0]].hull(self.ranges[new.args[0]])
                bound = min(bound, far[0] * self.survey.slope(old.gate, inputs))
            else:
                bound = min(
                    bound, far[0] * self.size(old.args[1]) + far[1] * self.size(new.args[0])
                )
        self.twins[old] = new, round_up(exact(bound), 32)


@rule
def perturbed(
    g: Node, f: Node, region: Region, twins: tuple[tuple[Node, Node], ...], precision: int
) -> Close:
    """g is close to f, if it has f's shape and nearly its weights.

    f is first `symcirc.kernel.models.stages.simplified`. Each of `twins` is a gate or a product of
    two factors in f, and the like in g, each pair after those that it reads. On each box all nodes
    get ranges by interval arithmetic. Two sums differ by at most Σ |weight| times the distance of
    each old term from its twin, plus the range of what is left once the twins are put in. Two
    gates differ by at most that times a Lipschitz constant on the hull of their inputs' ranges;
    and ``|ab - a'b'| <= |a - a'| |b| + |a'| |b - b'|``. Where it is smaller, as at a jump, the
    distance between the ranges of the twins is taken.
    """
    require(len(dict(twins)) == len(twins), "a node has two twins")
    region.require_inputs(f, g)
    with working(precision), region.allowance(f, g):
        old, error = simplified(f), ZERO
        nodes = order(old, g, *(node for pair in twins for node in pair))
        for box in region.boxes:
            drift = _Twins(box, nodes)
            for pair in twins:
                drift.pair(*pair)
            error = max(error, drift.distance(old, g))
    return Close(g, f, region, round_up(error, 32))
