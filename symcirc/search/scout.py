"""Finding the premises that a survey of a circuit needs: tighter ranges, and bounds on gates."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise, product
from math import prod

from flint import ctx, fmpq

from symcirc.kernel.claims import Domain, Enclosure, Span
from symcirc.kernel.errors import InputError, Rejected
from symcirc.kernel.facts import Fact
from symcirc.kernel.gates import Formula, Gate
from symcirc.kernel.graph import Apply, Input, Node, X, terms
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.limits import Limit
from symcirc.kernel.numbers import INF, ZERO, Extended, exact, magnitude, power_of_two
from symcirc.kernel.rules.enclose import cover, intervals
from symcirc.kernel.survey import Region, Survey, slope_of
from symcirc.search import points
from symcirc.search.budget import Budget
from symcirc.search.explore import explore
from symcirc.search.goals import Range

BOXES = Limit("boxes in a domain made of unions of intervals", 4096)
_HALVINGS = 10


def region(domain: Domain) -> Region:
    """Boxes that hold the domain. An irrational end is rounded outward."""

    def end(at: Node | None, side: int) -> Extended:
        return (-INF, INF)[side] if at is None else points.enclose(at, {}, 64).ends[side][0]

    def side(span: Span) -> Interval:
        return Interval(end(span.lower, 0), end(span.upper, 1), span.lower_open, span.upper_open)

    BOXES.check(prod(len(axis.spans) for axis in domain))
    names = [axis.name for axis in domain]
    corners = product(*([side(span) for span in axis.spans] for axis in domain))
    integers = [axis.name for axis in domain if all(span.integer for span in axis.spans)]
    return Region(tuple(Box(dict(zip(names, c, strict=True))) for c in corners), tuple(integers))


def is_affine(node: Node) -> bool:
    """Whether a node is an affine function of the inputs, whose range needs no search."""
    return all(isinstance(arg, Input) for _, arg in terms(node)[0])


@lru_cache(maxsize=4096)
def _halved(formula: Node, u: Interval, precision: int, depth: int) -> Fact[Enclosure]:
    box = Box({"x": u})
    try:
        return intervals(formula, box, precision)
    except Rejected:
        if not depth or not u.is_bounded or u.is_point:
            raise
    return cover(
        box, "x", tuple(_halved(formula, p, precision, depth - 1) for p in u.cut(u.middle))
    )


def _by_octaves(formula: Node, u: Interval, precision: int) -> Fact[Enclosure]:
    """Interval arithmetic between powers of two, where quotients of polynomials stay tame."""
    top = magnitude(exact(u.magnitude) + 1) + 1 if u.is_bounded else 64
    marks = [ZERO, *(sign * power_of_two(k) for k in range(top) for sign in (1, -1))]
    cuts = [u.lower, *sorted(m for m in marks if u.lower < m < u.upper), u.upper]
    cells = [cell for a, b in pairwise(cuts) if (cell := Interval(a, b).meet(u))]
    parts = tuple(_halved(formula, cell, precision, _HALVINGS) for cell in cells)
    return cover(Box({"x": u}), "x", parts)


def _roomy(u: Interval) -> Interval:
    """An interval whose far ends are rounded well out, so that many gates can share it."""

    def out(end: Extended) -> Extended:
        far = isinstance(end, fmpq) and end > 256
        return power_of_two((magnitude(exact(end)) // 4 + 1) * 4) if far else end

    return Interval(-out(-u.lower), out(u.upper)).hull(u)


class Scout(Survey):
    """A survey that proves its own premises as it goes, and keeps them for the rule.

    Where a gate's input is not affine and `wanted` holds its node, its range is searched for.
    """

    def __init__(
        self, box: Box, wanted: Iterable[Node] = (), bits: int = 5, cells: int = 200
    ) -> None:
        super().__init__(box, (), ())
        self.box, self.wanted, self.bits, self.cells = box, set(wanted), bits, cells
        self.ranges: list[Fact[Enclosure]] = []
        self.gates: list[Fact[Enclosure]] = []
        self._loose: set[Node] = set()  # formulas on which plain interval arithmetic does badly

    def search(self, f: Node, box: Box) -> Fact[Enclosure] | None:
        """The range of f, as closely as a short search finds it."""
        box = Box({name: box[name] for name in f.inputs})
        if not box or not all(side.is_bounded and not side.is_point for side in box.values()):
            return None
        try:
            fact = explore(f, box, Range(self.bits), Budget(self.cells)).enclosure
        except (InputError, Rejected):
            return None
        return None if fact is None or fact.remarked else fact

    def step(self, node: Node, values: list[Interval]) -> Interval:
        plain = super().step(node, values)
        if node in self.wanted and not is_affine(node) and (fact := self.search(node, self.box)):
            found = fact.claim.values
            # A slight overshoot is worth a much narrower range, but not a crossing of zero.
            signed = ZERO in found and (plain.above(ZERO) or plain.below(ZERO))
            if found.is_bounded and not signed and not plain.within(found):
                self.ranges.append(fact)
                self.known[node] = plain = found
        return plain

    def gate(self, node: Apply, value: Interval) -> Interval:
        if isinstance(node.gate, Formula):
            self._loose.add(node.gate(X))
        return super().gate(node, value)

    def slope(self, gate: Gate, u: Interval) -> fmpq:
        if isinstance(gate, Formula):
            self._loose |= {gate(X), slope_of(gate)}
        return super().slope(gate, u)

    def note(self, fact: Fact[Enclosure]) -> None:
        """Keep a bound on a gate, or on its derivative."""
        self.gates.append(fact)
        self.tables.setdefault(fact.claim.f, []).append(fact.claim)

    def on(self, formula: Node, u: Interval) -> Interval:
        table = self.tables.get(formula, ())
        if formula in self._loose and not any(u.within(c.box["x"]) for c in table):
            try:
                self.note(_by_octaves(formula, _roomy(u), ctx.prec))
            except Rejected:
                self.note(_by_octaves(formula, u, ctx.prec))
        return super().on(formula, u)
