"""Enclosures: at a point, on a box by interval arithmetic, and on a box from its parts."""

from functools import lru_cache, reduce

from symcirc.kernel import constants, domains
from symcirc.kernel.claims import Enclosure, Same, Value
from symcirc.kernel.errors import Rejected, require
from symcirc.kernel.evaluate import Balls, Intervals, unfold
from symcirc.kernel.facts import Fact, rule
from symcirc.kernel.gates import Power, TwoPiece
from symcirc.kernel.graph import Apply, Node, Product, order, substitute, variable
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.numbers import INF, ZERO, working
from symcirc.kernel.rules.calculus import Limit

Point = tuple[tuple[str, Node], ...]


def _coordinates(point: Point) -> dict[str, Node]:
    require(len(dict(point)) == len(point), "a point names an input twice")
    require(not any(value.inputs for _, value in point), "a coordinate is not a constant")
    for name, _ in point:
        variable(name)
    return dict(point)


@rule
def value(f: Node, point: Point, precision: int) -> Value:
    """f at a point, in ball arithmetic."""
    with working(precision):
        balls = {name: Balls({}).walk(at) for name, at in _coordinates(point).items()}
        return Value(f, point, Interval.around(Balls(balls).walk(f)))


@rule
def exact_value(f: Node, point: Point, precision: int) -> Value:
    """f at a point, by exact substitution. The interval leaves out 0 unless the value is 0."""
    coordinates = _coordinates(point)
    number = substitute(f, coordinates)
    with working(precision):
        for at in coordinates.values():
            Intervals({}).walk(at)
        values = Intervals({}).walk(number)
    if ZERO in values:
        negative, positive = Interval(-INF, ZERO, True, True), Interval(ZERO, INF, True, True)
        side = (Interval.point(ZERO), positive, negative)[constants.sign(number)]
        values = values.meet(side) or side
    return Value(f, point, values)


@rule
def outer_value(f: Node, part: Fact[Value], precision: int) -> Value:
    """f at a point, in interval arithmetic from the value of the part that holds all its inputs."""
    with working(precision):
        values = Intervals({}).walk(f, {part.claim.f: part.claim.values})
    return Value(f, part.claim.point, values)


@rule
def at_point(value: Fact[Value]) -> Enclosure:
    """A value at a rational point is an enclosure on the box that is just that point."""
    claim = value.claim
    return Enclosure(claim.f, _as_box(claim.point), claim.values)


def _as_box(point: Point) -> Box:
    sides = {name: Interval.point(at.rational) for name, at in point if at.rational is not None}
    require(len(sides) == len(point), "the point is not rational")
    return Box(sides)


@rule
def intervals(
    f: Node, box: Box, precision: int, known: tuple[Fact[Enclosure], ...] = ()
) -> Enclosure:
    """f on a box, in interval arithmetic, with any `known` enclosures of its parts on that box."""
    require(all(box.within(fact.claim.box) for fact in known), "a premise covers too little")
    with working(precision):
        values = Intervals(box).walk(f, {fact.claim.f: fact.claim.values for fact in known})
    return Enclosure(f, box, values)


@lru_cache(maxsize=16)
def _kinked_divisors(f: Node) -> list[Node]:
    """The negative integer powers under those products that also have a two-piece gate in them."""
    nodes, kinked = order(unfold(f)), dict[Node, None]()
    for node in nodes:
        kink = isinstance(node, Apply) and isinstance(node.gate, TwoPiece) and node.inputs
        if kink or any(arg in kinked for arg in node.args):
            kinked[node] = None
    below = order(*(node for node in kinked if isinstance(node, Product)))
    gates = ((node, node.gate) for node in below if isinstance(node, Apply))
    return [node for node, gate in gates if isinstance(gate, Power) and (gate.integer or 0) < 0]


def keeps_limits(same: Same, box: Box) -> None:
    """Reject unless a 0/0 has the same limit in both functions.

    abs(x)/x is x/x on [0, 1] and -x/x on [-1, 0], yet it has no limit at 0.
    """
    divisors = [] if isinstance(same, Limit) else _kinked_divisors(same.f)
    if divisors and same.g is not unfold(same.f):
        try:
            with working(256):
                Intervals(box).run(order(*divisors), {})
        except Rejected:
            raise Rejected("a 0/0 with a kink in it may have no limit") from None


@rule
def transfer(same: Fact[Same], enclosure: Fact[Enclosure]) -> Enclosure:
    """f is enclosed wherever a function equal to it is.

    If the enclosure lets a 0/0 take its limit, and `same` does more than unfold gates or take
    limits, then no product that holds a two-piece gate may hold a division by zero on the box.
    """
    claim = enclosure.claim
    require(same.claim.g is claim.f, "the premises are about different functions")
    require(claim.box.within(same.claim.box), "the functions are equal on too small a box")
    if enclosure.remarked:
        keeps_limits(same.claim, claim.box)
    return Enclosure(same.claim.f, claim.box, claim.values)


@rule
def transfer_value(same: Fact[Same], value: Fact[Value]) -> Value:
    """At a point, f has the value of a function equal to it. Limits are as in ``transfer``."""
    claim = value.claim
    require(same.claim.g is claim.f, "the premises are about different functions")
    require(same.claim.f.inputs <= dict(claim.point).keys(), "an input has no value")
    require(
        domains.in_domain(dict(claim.point), domains.of_box(same.claim.box)), "the point is outside"
    )
    if value.remarked:
        with working(256):
            box = Box({name: Intervals({}).walk(at) for name, at in claim.point})
        keeps_limits(same.claim, box)
    return Value(same.claim.f, claim.point, claim.values)


def covers(parts: list[Interval], whole: Interval) -> bool:
    """Whether the intervals, taken in the order given, leave no gap in `whole`."""
    reach, missing = whole.lower, not whole.lower_open  # All below `reach` is covered.
    for part in parts:
        if part.lower > reach or (part.lower == reach and part.lower_open and missing):
            return False
        if part.upper > reach:
            reach, missing = part.upper, part.upper_open
        elif part.upper == reach:
            missing = missing and part.upper_open
    return bool(parts) and (
        reach > whole.upper or (reach == whole.upper and (whole.upper_open or not missing))
    )


@rule
def cover(box: Box, along: str, parts: tuple[Fact[Enclosure], ...]) -> Enclosure:
    """f on a box, from enclosures on slices that cover it, in increasing order of one input."""
    claims = [fact.claim for fact in parts]
    require(along in box and all(along in c.box for c in claims), "a box lacks the cut input")
    require(covers([c.box[along] for c in claims], box[along]), "the parts leave a gap")
    for claim in claims:
        require(claim.f is claims[0].f, "the parts are about different functions")
        require(box.replace(along, claim.box[along]).within(claim.box), "a part is too narrow")
    return Enclosure(claims[0].f, box, reduce(Interval.hull, (c.values for c in claims)))
