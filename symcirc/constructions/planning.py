"""What each vertex of a circuit may receive, and how much error its block may have."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from math import prod

from flint import fmpq

from symcirc.constructions.target import floor_of_two
from symcirc.kernel.errors import Rejected
from symcirc.kernel.graph import Apply, Node, Product, Sum, X, order
from symcirc.kernel.interval import Interval
from symcirc.kernel.lattice import Lattice, has_jump
from symcirc.kernel.numbers import ONE, ZERO, exact, round_up
from symcirc.kernel.survey import Region, widened
from symcirc.search.scout import Scout

Effort = tuple[int, int]  # the bits and the cells of a search for a range

_MARGIN = fmpq(1, 16)  # the most by which the input of a gate may drift


@dataclass(frozen=True)
class Order:
    """A block to be built: for a gate, on any of the ranges; for a product, one range a factor."""

    vertex: Node
    ranges: tuple[Interval, ...]
    tolerance: fmpq


def merged(parts: list[Interval]) -> list[Interval]:
    """The same set as disjoint intervals, in order."""
    result: list[Interval] = []
    for part in sorted(parts, key=lambda u: u.lower):
        result.append(result.pop().hull(part) if result and result[-1].meet(part) else part)
    return result


def _padded(u: Interval, margin: fmpq) -> Interval:
    """An interval with short ends, wider by between one and two margins."""
    if not margin:
        return u
    lower, upper = (exact(u.lower) / margin).floor(), (exact(u.upper) / margin).ceil()
    return Interval((lower - 1) * margin, (upper + 1) * margin)


class Plan:
    """A survey of f on each box of a region, at the `working` precision.

    With an `effort`, the range of each gate's input is searched for.
    """

    def __init__(self, f: Node, region: Region, effort: Effort | None) -> None:
        self.f, self.nodes = f, order(f)
        self.lattice = Lattice(self.nodes, region.integers)
        wanted = [node.args[0] for node in self.nodes if isinstance(node, Apply) and effort]
        self.scouts = [Scout(box, wanted, *effort or ()) for box in region.boxes]
        self.ranges = [self._ranges(scout) for scout in self.scouts]
        self.scout = self.scouts[0]

    def _ranges(self, scout: Scout) -> dict[Node, Interval]:
        ranges: dict[Node, Interval] = {}
        for node in self.nodes:
            try:
                exact(scout.run([node], ranges)[node].magnitude)
            except Rejected:
                given = ranges[node.args[0]].rounded()
                raise Rejected(f"{node} may be undefined or unbounded, on {given}") from None
        return ranges

    def hull(self, node: Node) -> Interval:
        return reduce(Interval.hull, (ranges[node] for ranges in self.ranges))

    def received(self, vertex: Apply) -> list[Interval]:
        """What a gate receives: one interval, unless a jump or a pole lies between the parts."""
        (arg,), gate = vertex.args, vertex.gate
        parts = merged([u for r in self.ranges for u in self.lattice.parts(vertex, r[arg])])
        if len(parts) == 1 or has_jump(vertex):
            return parts
        try:
            exact(self.scout.on(gate(X), self.hull(arg)).magnitude)
        except Rejected:
            return parts
        return [self.hull(arg)]

    def is_steady(self, vertex: Apply) -> bool:
        """Whether a gate keeps the margin of Definition 1.2, even if its input drifts a little."""
        try:
            for u in self.received(vertex):
                self.scout.steady(vertex.gate, widened(u, _MARGIN))
        except Rejected:
            return False
        return True

    def _leeway(self, vertex: Apply, start: fmpq, finest: fmpq) -> tuple[fmpq, fmpq]:
        """How far the input of a gate may drift, and the gate's slope that far out."""
        margin, parts, gate = floor_of_two(start), self.received(vertex), vertex.gate
        while margin >= min(finest, start / 256):
            try:
                return margin, max(self.scout.slope(gate, widened(u, 4 * margin)) for u in parts)
            except Rejected:
                margin /= 16
        raise Rejected(
            f"{vertex} may receive {self.hull(vertex.args[0]).rounded()}, where its gate has no "
            "bounded slope, so an error in its input cannot be allowed for (Definition 1.2)"
        )

    def orders(self, replaced: Callable[[Node], bool], tolerance: fmpq) -> list[Order]:
        """The blocks to build. The tolerance is shared equally, by each block's effect on f."""
        chosen = {n for n in self.nodes if isinstance(n, Apply | Product) and replaced(n)}
        drifting: set[Node] = set()
        for node in self.nodes:
            if node in chosen or not drifting.isdisjoint(node.args):
                drifting.add(node)
        # An error e in a node counts as effect * e, and all of these add up to the tolerance.
        effect, orders = {self.f: ONE}, []
        share = tolerance / max(len(chosen), 1)
        if len(chosen) > 1 or self.f not in chosen:
            share *= fmpq(63, 64)  # for rounding
        for node in reversed(self.nodes):
            if node in drifting:
                weight = round_up(effect.get(node, ZERO), 24) or tolerance
                allowed = min(floor_of_two(share / weight), ONE)
                margins, slopes = self._inputs(node, drifting, allowed)
                for arg, margin, slope in zip(node.args, margins, slopes, strict=True):
                    least = tolerance / margin if margin else ZERO
                    effect[arg] = effect.get(arg, ZERO) + max(weight * slope, least)
                if node in chosen:
                    orders.append(Order(node, self._padded(node, margins), allowed))
        return orders[::-1]

    def _padded(self, node: Node, margins: list[fmpq]) -> tuple[Interval, ...]:
        if isinstance(node, Apply):
            return tuple(merged([_padded(u, margins[0]) for u in self.received(node)]))
        return tuple(map(_padded, map(self.hull, node.args), margins))

    def _inputs(
        self, node: Node, drifting: set[Node], allowed: fmpq
    ) -> tuple[list[fmpq], list[fmpq]]:
        """For each argument, the margin by which it may drift, and the node's slope in it."""
        if isinstance(node, Sum):
            return [ZERO] * len(node.args), [abs(weight) for weight in node.weights]
        if isinstance(node, Apply):
            (arg,) = node.args
            if arg not in drifting:
                return [ZERO], [ZERO]
            finest = allowed**2 / 2**64
            radius = self.hull(arg).radius
            margin, slope = self._leeway(node, min(_MARGIN, radius / 64 + allowed), finest)
            if radius <= allowed:  # A constant will do, if its input stays as narrow as this.
                margin = min(margin, floor_of_two(allowed / 64 / (1 + slope)))
            return [margin], [slope]
        sizes = [exact(self.hull(arg).magnitude) + allowed for arg in node.args]
        margins = [
            floor_of_two(m / 8 / len(sizes)) * (a in drifting)
            for a, m in zip(node.args, sizes, strict=True)
        ]
        whole = prod(m + margin for m, margin in zip(sizes, margins, strict=True)) + ZERO
        return margins, [round_up(whole / m, 24) for m in sizes]
