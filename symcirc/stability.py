"""The Lipschitz-bound of a circuit, a measure of its numerical stability."""

from flint import fmpq

from symcirc.bounds import Bound
from symcirc.formats import values
from symcirc.formats.values import DomainLike, FunctionLike
from symcirc.kernel import measure
from symcirc.kernel.errors import InputError, Rejected
from symcirc.kernel.gates import Formula, Gate, Polynomial, TwoPiece
from symcirc.kernel.graph import Apply, Node, X, order
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.limits import PRECISION
from symcirc.kernel.numbers import ONE, working
from symcirc.kernel.rules import stability
from symcirc.kernel.survey import slope_of, widened
from symcirc.search.scout import Scout, region

_SEARCHES = 64  # the most gates whose ranges are searched for, on each box


def lipschitz_bound(f: FunctionLike, domain: DomainLike = (-1, 1)) -> Bound:
    """The least L that is a Lipschitz-bound in DasGupta and Schnitger's Definition 1.2.

    L bounds the numerator and denominator of each weight and threshold, the value of each gate,
    and the Lipschitz constant of each gate within distance 1 of the inputs that it receives. The
    result's ``upper`` is such a bound. For the slope of f itself, see `lipschitz_constant`.
    """
    node = values.function(f)
    if measure.has_products(node):
        raise InputError(
            "a circuit with a product has no Lipschitz-bound in the sense of Definition 1.2: "
            "make the formula one gate with sc.gate, or remove the product with sc.simulate"
        )
    where = region(values.domain(domain, node.inputs))
    height = fmpq(measure.height(node))
    precision = min(64 + 2 * height.height_bits(), PRECISION.most)
    with working(precision):
        scouts = [_scouted(node, box, height) for box in where.boxes]
    known = tuple(fact for scout in scouts for fact in scout.ranges)
    gates = tuple(fact for scout in scouts for fact in scout.gates)
    return Bound(stability.bound(node, where, precision, known, gates), None, None)


def _scouted(f: Node, box: Box, floor: fmpq) -> Scout:
    """Premises for one box. Only gates that would raise the bound above `floor` get a search."""
    scout, ranges, searches = Scout(box, bits=12, cells=2000), dict[Node, Interval](), 0
    for vertex in (node for node in order(f) if isinstance(node, Apply)):
        gate, (arg,) = vertex.gate, vertex.args
        bound = _steady(scout, gate, scout.walk(arg, ranges))
        if bound is None or (bound > floor and searches < _SEARCHES):
            searches += 1
            scout.wanted.add(arg)
            ranges[arg] = scout.step(arg, [ranges[inner] for inner in arg.args])
            _study(scout, gate, ranges[arg])
            if (bound := _steady(scout, gate, ranges[arg])) is None:
                raise InputError(
                    f"found no Lipschitz-bound: {vertex} may receive {ranges[arg].rounded()}, and "
                    "Definition 1.2 needs its gate bounded there, and defined with a bounded slope "
                    "within 1 of there"
                )
        floor = max(floor, bound)
    return scout


def _steady(scout: Scout, gate: Gate, u: Interval) -> fmpq | None:
    try:
        return scout.steady(gate, u)
    except Rejected:
        return None


def _study(scout: Scout, gate: Gate, u: Interval) -> None:
    """Search for the ranges of a gate and its slope, if interval arithmetic overstates them."""
    if isinstance(gate, Formula | Polynomial | TwoPiece):
        try:
            slope = slope_of(gate)
        except Rejected:
            return
        for formula, side in ((gate(X), u), (slope, widened(u, ONE))):
            if fact := scout.search(formula, Box({"x": side})):
                scout.note(fact)
