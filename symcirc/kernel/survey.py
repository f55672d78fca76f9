"""What the vertices of a circuit receive on a box, and how steep their gates are there."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from flint import fmpq

from symcirc.kernel.claims import Claim, Enclosure, Phrase, Span, Worded
from symcirc.kernel.effort import Allowance, spend
from symcirc.kernel.errors import require
from symcirc.kernel.evaluate import Intervals
from symcirc.kernel.facts import Fact
from symcirc.kernel.gates import Gate, TwoPiece
from symcirc.kernel.graph import Apply, Node, Product, X, order
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.numbers import ONE, ZERO, exact
from symcirc.kernel.rules.enclose import covers
from symcirc.kernel.sizes import allowance, size
from symcirc.kernel.slopes import gradient


def require_plain(*premises: Fact[Claim]) -> None:
    """Where a 0/0 takes its limit, a formula cannot be put into another, or cut down to a face."""
    require(not any(fact.remarked for fact in premises), "a premise lets a 0/0 take its limit")


class Region(Worded, frozen=True):
    """A union of boxes, in which the inputs named by `integers` take only integer values."""

    boxes: tuple[Box, ...]
    integers: tuple[str, ...] = ()

    def phrase(self) -> Phrase:
        for number, box in enumerate(self.boxes):
            for index, (name, side) in enumerate(box.items()):
                yield ", " if index else " or " if number else " for "
                yield from (f"{'integer ' * (name in self.integers)}{name} in ", Span.of(side))

    def within(self, other: "Region") -> bool:
        """True only if every point of this region belongs to the other."""
        inside = self.boxes is other.boxes or all(map(other._holds, self.boxes))
        return inside and set(other.integers) <= set(self.integers)

    def _holds(self, box: Box) -> bool:
        """Whether one of the boxes holds this one or, on a line, all of them together do."""
        spend(sum(4 + 8 * len(own) for own in self.boxes))
        if len(box) == 1 and all(own.keys() == box.keys() for own in self.boxes):
            name, side = box.only()
            parts = [part for own in self.boxes if (part := own[name].meet(side))]
            if covers(parts, side):
                return True
        return any(map(box.within, self.boxes))

    def require_inputs(self, *nodes: Node) -> None:
        """There must be a box, and each must have a side for each input."""
        require(len(self.boxes) > 0, "a region has no box")
        inputs = frozenset[str]().union(*(node.inputs for node in nodes))
        require(all(inputs <= set(box) for box in self.boxes), "a box lacks an input")

    def allowance(self, *roots: Node, more: Callable[[], int] = int) -> Allowance:
        """For a survey of some graphs on each box."""
        sides = sum(map(len, self.boxes))
        return allowance(*roots, more=lambda: sides * (4 + size(*roots) // 16) + more())


def widened(u: Interval, margin: fmpq) -> Interval:
    return u + Interval(-margin, margin)


@lru_cache(maxsize=256)
def slope_of(gate: Gate) -> Node:
    """A formula in x for the gate's derivative, away from its knots."""
    with allowance(gate(X)):
        return gate.slope()(X) if isinstance(gate, TwoPiece) else gradient(gate(X), ["x"])[0]


class Survey(Intervals):
    """Interval arithmetic on a box, at the `working` precision, helped by two kinds of premise.

    `known` encloses nodes of the circuit. `gates` encloses a gate, or its derivative, as a formula
    in x on an interval. A premise that does not cover what is asked is passed over.
    """

    def __init__(
        self, box: Box, known: Sequence[Fact[Enclosure]], gates: Sequence[Fact[Enclosure]]
    ) -> None:
        super().__init__(box)
        spend(8 * len(known) + len(gates))
        require_plain(*known, *gates)
        self.known = {f.claim.f: f.claim.values for f in known if box.within(f.claim.box)}
        self.tables: dict[Node, list[Enclosure]] = {}
        for fact in gates:
            self.tables.setdefault(fact.claim.f, []).append(fact.claim)

    def step(self, node: Node, values: list[Interval]) -> Interval:
        return self.known[node] if node in self.known else super().step(node, values)

    def gate(self, node: Apply, value: Interval) -> Interval:
        return self.on(node.gate(X), value)

    def on(self, formula: Node, u: Interval) -> Interval:
        """The values of a formula in x on an interval, on which this proves it defined."""
        box = Box({"x": u})
        spend(16 + 8 * len(self.tables.get(formula, ())))
        found = [c.values for c in self.tables.get(formula, ()) if box.within(c.box)]
        if not found:
            return Intervals(box).walk(formula)
        return Interval(max(v.lower for v in found), min(v.upper for v in found))

    def slope(self, gate: Gate, u: Interval) -> fmpq:
        """A Lipschitz constant of the gate on an interval that lies in its domain."""
        if isinstance(gate, TwoPiece):
            require(gate.continuous or gate.piece(u) is not None, f"{gate.name} may jump here")
        self.on(gate(X), u)
        return exact(self.on(slope_of(gate), u).magnitude)

    def steady(self, gate: Gate, u: Interval) -> fmpq:
        """A bound on the gate's values on `u`, and on its Lipschitz constant within 1 of `u`."""
        return max(exact(self.on(gate(X), u).magnitude), self.slope(gate, widened(u, ONE)))

    def steady_throughout(self, f: Node) -> fmpq:
        """The largest `steady` bound of a gate of f, each on the inputs that it receives."""
        nodes = order(f)
        require(not any(isinstance(node, Product) for node in nodes), "there is a product node")
        vertices = [node for node in nodes if isinstance(node, Apply)]
        ranges = self.run(order(*(node.args[0] for node in vertices)), {})
        return max((self.steady(v.gate, ranges[v.args[0]]) for v in vertices), default=ZERO)
