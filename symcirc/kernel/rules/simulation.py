"""One circuit close to another: blocks, and their composition (DasGupta and Schnitger, 2.1)."""

from contextlib import suppress

from flint import arb, fmpq

from symcirc.kernel import measure
from symcirc.kernel.claims import Claim, Enclosure, Measure, Phrase, Subject
from symcirc.kernel.effort import cost, spend
from symcirc.kernel.errors import Rejected, require
from symcirc.kernel.evaluate import Intervals, unfold
from symcirc.kernel.facts import Fact, rule
from symcirc.kernel.gates import SIGMOID, TANH, Polynomial, TwoPiece
from symcirc.kernel.graph import (
    Apply,
    Node,
    Product,
    Rebuild,
    Sum,
    X,
    constant,
    order,
    product,
    variable,
)
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.lattice import Lattice
from symcirc.kernel.limits import Limit
from symcirc.kernel.numbers import ZERO, ends, round_up, working
from symcirc.kernel.numbers import exact as bounded
from symcirc.kernel.ring import Ring
from symcirc.kernel.rules.stability import LipschitzBound
from symcirc.kernel.sizes import size
from symcirc.kernel.survey import Region, Survey, require_plain, widened

INLINED = Limit("edges in a circuit assembled from blocks", 5_000_000)


class Close(Claim, frozen=True):
    """On the region, g and f are defined and differ by at most `error`.

    With `steady`, g has no products, and that number bounds the value of each of its gates, and
    the gate's Lipschitz constant within 1 of each input that it receives.
    """

    g: Node
    f: Node
    region: Region
    error: fmpq
    steady: fmpq | None = None

    def phrase(self) -> Phrase:
        return self.g, " is within ", self.error, " of ", self.f, self.region


@rule
def block(g: Node, f: Node, parts: tuple[Fact[Enclosure], ...]) -> Close:
    """g is close to f on each of the boxes on which g - f is enclosed."""
    difference, claims = g - f, [fact.claim for fact in parts]
    region = Region(tuple(c.box for c in claims))
    region.require_inputs(g, f)
    require(all(c.f is difference for c in claims), "an enclosure is not of the difference")
    error = max(bounded(c.values.magnitude) for c in claims)
    return Close(g, f, region, round_up(error, 32))


class _Pieces(Rebuild):
    """On a box: tanh as a sigmoid, and a two-piece gate that stays on one piece as that piece."""

    def __init__(self, ranges: dict[Node, Interval]) -> None:
        self.ranges = ranges

    def gate(self, node: Apply, value: Node) -> Node:
        gate = node.gate
        if isinstance(gate, TwoPiece):
            return (gate.piece(self.ranges[node.args[0]]) or gate)(value)
        return 2 * SIGMOID(2 * value) - 1 if gate == TANH else gate(value)


@rule
def same(g: Node, f: Node, region: Region, precision: int) -> Close:
    """g = f on each box, as polynomials in the inputs and in the gates that are no polynomials.

    First gates defined by formulas are written out, and interval arithmetic proves both sides
    defined. Then tanh u becomes 2 sigmoid(2u) - 1, and a two-piece gate whose input stays on one
    piece becomes that piece.
    """
    region.require_inputs(g, f)
    with working(precision), region.allowance(g, f):
        sides = unfold(g), unfold(f)
        nodes = order(*sides)
        for box in region.boxes:
            plain = _Pieces(Intervals(box).run(nodes, {})).run(nodes, {})
            ring = Ring([difference := plain[sides[0]] - plain[sides[1]]])
            spend(50 * len(ring.values) + ring.work // 64)
            require(ring.values[difference].poly.is_zero(), "the two sides differ")
    return Close(g, f, region, ZERO)


@rule
def chain(first: Fact[Close], second: Fact[Close]) -> Close:
    """The triangle inequality, on the region of the second, which lies in that of the first."""
    a, b = first.claim, second.claim
    require(a.f is b.g, "the premises have no function in common")
    b.region.require_inputs(a.g)
    require(b.region.within(a.region), "the first premise holds on too small a region")
    return Close(a.g, b.f, b.region, round_up(a.error + b.error, 32), a.steady)


def pattern(vertex: Node) -> tuple[Node, list[str]]:
    """What a vertex computes, and from which inputs: its gate at x, or x1 * x2 * ... * xn."""
    require(isinstance(vertex, Apply | Product), "only a gate or a product can be replaced")
    if isinstance(vertex, Apply):
        return vertex.gate(X), ["x"]
    names = [f"x{i + 1}" for i in range(len(vertex.args))]
    return product(map(variable, names)), names


class _Inline(Rebuild):
    """Each replaced vertex becomes its block, fed with what the arguments have become."""

    def __init__(self, blocks: dict[Node, Close]) -> None:
        self.blocks, self.edges = blocks, 0
        self.faithful = True  # until a gate at a constant is rewritten in terms of other gates

    def gate(self, node: Apply, value: Node) -> Node:
        new = super().gate(node, value)
        kept = isinstance(new, Apply) and new.gate == node.gate and new.args[0] is value
        self.faithful &= kept or new.rational is not None
        return new

    def step(self, node: Node, values: list[Node]) -> Node:
        if node not in self.blocks:
            return self._counted(node, values)
        g = self.blocks[node].g
        known = dict(zip(map(variable, pattern(node)[1]), values, strict=True))
        for inner in order(g, known=known):
            known[inner] = self._counted(inner, [known[arg] for arg in inner.args])
        return known[g]

    def _counted(self, node: Node, values: list[Node]) -> Node:
        edges = sum(len(value.args) if type(value) is Sum else 1 for value in values)
        self.edges += edges
        INLINED.check(self.edges)
        spend(24 + edges)
        return super().step(node, values)


class _Drift:
    """How far each node of the new circuit can be from its original, on one box."""

    def __init__(self, survey: Survey, nodes: list[Node], lattice: Lattice) -> None:
        self.survey, self.lattice = survey, lattice
        self.ranges = survey.run(nodes, {})
        self.errors: dict[Node, fmpq] = {}

    def received(self, vertex: Node) -> list[list[Interval]]:
        """Boxes, with a side for each argument, that hold the old inputs and the new alike."""
        if not isinstance(vertex, Apply):
            return [[widened(self.ranges[arg], self.errors[arg]) for arg in vertex.args]]
        (arg,) = vertex.args
        return [
            [widened(u, self.errors[arg])] for u in self.lattice.parts(vertex, self.ranges[arg])
        ]

    def add(self, node: Node, block: Close | None) -> None:
        spend((4 + len(node.args)) * (4 + cost() // 8))
        errors, drift = [arb(self.errors[arg]) for arg in node.args], arb(0)
        if isinstance(node, Sum):
            drift = sum((abs(w) * e for w, e in zip(node.weights, errors, strict=True)), drift)
        elif isinstance(node, Apply):
            parts = self.received(node) if self.errors[node.args[0]] else []
            drift = errors[0] * max((self.survey.slope(node.gate, u) for (u,) in parts), default=0)
        else:
            whole = arb(1)  # the size of the product so far
            for arg, e in zip(node.args, errors, strict=True):
                m = bounded(self.ranges[arg].magnitude)
                drift, whole = drift * (m + e) + whole * e, whole * m
        error = bounded(ends(drift)[1])
        if block is not None:
            names = pattern(node)[1]
            boxes = (Box(dict(zip(names, sides, strict=True))) for sides in self.received(node))
            require(Region(tuple(boxes)).within(block.region), "an input may leave its block's box")
            error += block.error
        self.errors[node] = round_up(error, 32)

    def steady(self, vertices: list[Apply]) -> fmpq:
        bounds = (self.survey.steady(v.gate, u) for v in vertices for (u,) in self.received(v))
        return max(bounds, default=ZERO)


def _steady(claim: Close) -> fmpq:
    if claim.steady is not None:
        return claim.steady
    return max(Survey(box, (), ()).steady_throughout(claim.g) for box in claim.region.boxes)


def _room(f: Node, blocks: tuple[Fact[Close], ...], others: tuple[Fact[Enclosure], ...]) -> int:
    """Each vertex takes a copy of a block, so the work is quadratic in what a file spells out.

    The blocks themselves are no measure: a few steps can make them exponentially large.
    """
    steps = {step for fact in set(blocks) for step in fact.steps()}
    given = (value for step in steps for value in step.arguments.values())
    written = size(f, *(value for value in given if isinstance(value, Node)))
    return len(steps) + len(set(others)) + written + written**2 // 256


@rule
def compose(
    f: Node,
    region: Region,
    vertices: tuple[Node, ...],
    blocks: tuple[Fact[Close], ...],
    precision: int,
    known: tuple[Fact[Enclosure], ...] = (),
    gates: tuple[Fact[Enclosure], ...] = (),
) -> Close:
    """Replace each of the vertices of f by its block, and bound the error of the result.

    The block of a gate is close to that gate at x; that of a product, to x1 * ... * xn. On each
    box, the nodes of f get ranges as in ``stability.bound``. Errors start at 0 in the inputs. A sum
    has Σ |weight| error. A gate has the error of its input times its Lipschitz constant on the
    input's range, widened by that error. A product of factors of magnitude m has
    Π(m + error) - Π m. A replaced vertex adds its block's error, and its widened ranges must lie in
    the block's region. At a jump, a range is first cut by `symcirc.kernel.lattice.Lattice`. No
    premise may let a 0/0 take its limit.

    The gates of the result are bounded too, where that can be done: those kept on their widened
    ranges, and the others on the regions of their blocks.
    """
    region.require_inputs(f)
    require_plain(*blocks)
    require(len(set(vertices)) == len(vertices) == len(blocks), "each vertex needs one block")
    chosen = {vertex: fact.claim for vertex, fact in zip(vertices, blocks, strict=True)}
    for vertex, claim in chosen.items():
        wanted, names = pattern(vertex)
        require(claim.f is wanted and claim.g.inputs <= set(names), "a block is for another gate")
    with working(precision), region.allowance(f, more=lambda: _room(f, blocks, known + gates)):
        nodes = order(f)
        inline, lattice = _Inline(chosen), Lattice(nodes, region.integers)
        g = inline.run(nodes, {})[f]
        kept = [node for node in nodes if isinstance(node, Apply) and node not in chosen]
        plain = inline.faithful and not measure.has_products(g)
        errors, bounds = [], []
        for box in region.boxes:
            drift = _Drift(Survey(box, known, gates), nodes, lattice)
            for node in nodes:
                drift.add(node, chosen.get(node))
            errors.append(drift.errors[f])
            with suppress(Rejected):
                bounds += [drift.steady(kept)] if plain else []
        with suppress(Rejected):
            if len(bounds) == len(errors):
                steady = max(*bounds, ZERO, *(_steady(b.claim) for b in dict.fromkeys(blocks)))
                return Close(g, f, region, max(errors), round_up(steady, 32))
    return Close(g, f, region, max(errors))


class Distance(Subject, frozen=True):
    g: Node
    f: Node
    region: Region

    @property
    def label(self) -> str:
        return "error"

    def phrase(self) -> Phrase:
        return "the largest distance between ", self.g, " and ", self.f, self.region


@rule
def error(close: Fact[Close]) -> Measure:
    """The error as a measured number: the supremum of the distance over the region."""
    claim = close.claim
    return Measure(Distance(claim.g, claim.f, claim.region), constant(0), constant(claim.error))


@rule
def lipschitz(close: Fact[Close]) -> Measure:
    """The Lipschitz-bound of a composed circuit, whose gates `compose` has bounded."""
    claim = close.claim
    if claim.steady is None:
        raise Rejected("the gates of the circuit have not been bounded")
    return LipschitzBound(claim.g, claim.region).given(claim.steady)


class SplineDegree(Subject, frozen=True):
    f: Node

    @property
    def label(self) -> str:
        return "degree"

    def phrase(self) -> Phrase:
        return "the highest degree of a gate in the spline circuit ", self.f


@rule
def splines(f: Node) -> Measure:
    """f has no products, and each gate is a polynomial or a continuous two-piece gate."""
    found = measure.gates(f)
    degrees = [
        gate.degree
        for gate in found
        if isinstance(gate, Polynomial) or (isinstance(gate, TwoPiece) and gate.continuous)
    ]
    require(len(degrees) == len(found), "a gate is not a 1-spline")
    require(not measure.has_products(f), "the circuit has a product node")
    return Measure.exactly(SplineDegree(f), max([0, *degrees]))
