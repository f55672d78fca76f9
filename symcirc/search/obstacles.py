"""What keeps a function from being analytic on a cell: kinks, 0/0, and the edge of a domain."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from flint import arb, fmpq

from symcirc.kernel import constants
from symcirc.kernel.claims import Enclosure
from symcirc.kernel.errors import LimitError, Rejected, Undefined
from symcirc.kernel.evaluate import Balls, Intervals
from symcirc.kernel.facts import Fact
from symcirc.kernel.gates import FACTORIAL, Power, TwoPiece
from symcirc.kernel.gates.base import Increasing
from symcirc.kernel.graph import Apply, Node, Product, constant, order, substitute
from symcirc.kernel.interval import NONNEGATIVE, POSITIVE, Interval
from symcirc.kernel.numbers import INF, ZERO, exact, magnitude, power_of_two, working
from symcirc.kernel.rules import calculus, enclose
from symcirc.search import points
from symcirc.search.cell import OFF_CENTRE, Cell, Stuck, simplest
from symcirc.search.goals import Inside

LIGHT = 120  # Interval arithmetic is always worth a try on a graph with so few edges.

# Enclose a function on the cell within an interval; the goal holds any counterexample.
Prover = Callable[[Node, Cell, Interval], tuple[Fact[Enclosure] | None, Inside]]


class Anatomy:
    """The nodes of a function that can get in the way."""

    def __init__(self, g: Node) -> None:
        nodes, kinked = order(g), set[Node]()
        self.weight = sum(len(node.args) for node in nodes)
        self.kinks: list[tuple[TwoPiece, Node]] = []  # only those whose input has no kink
        self.denominators: list[Node] = []
        for node in nodes:
            if any(arg in kinked for arg in node.args):
                kinked.add(node)
            elif isinstance(node, Apply) and isinstance(node.gate, TwoPiece) and node.inputs:
                kinked.add(node)
                self.kinks.append((node.gate, node.args[0]))
            elif isinstance(node, Product):
                self.denominators += [arg.args[0] for arg in node.args if _divides(arg)]


def _divides(node: Node) -> bool:
    gate = node.gate if isinstance(node, Apply) and node.inputs else None
    return isinstance(gate, Power) and gate.integer is not None and gate.integer < 0


anatomy = lru_cache(maxsize=64)(Anatomy)


def equals(g: Node, cell: Cell, x: fmpq, level: fmpq) -> bool:
    """Whether g(x) is exactly `level`. Balls rule out most points first."""
    try:
        with suppress(Rejected), working(cell.precision + 64):
            if Balls({cell.name: arb(x)}).walk(g) != level:
                return False
        return constants.sign(substitute(g, {cell.name: constant(x)}) - level) == 0
    except (Rejected, LimitError):
        return False


def crossing(u: Node, level: fmpq, cell: Cell, a: fmpq, b: fmpq) -> tuple[fmpq, fmpq]:
    """A short interval in which u seems to cross a level; a point, if it does so exactly."""
    a, b = min(a, b), max(a, b)
    width = power_of_two(magnitude(b - a) - 44) if a != b else ZERO
    precision = cell.precision + 128 + max(0, -magnitude(width))
    with suppress(Rejected), working(precision):

        def height(x: fmpq) -> arb:
            return (Balls({cell.name: arb(x)}).walk(u) - level).mid()

        rising = height(b) > height(a)
        while b - a > width:
            middle = ((a + b) / 2 / width * 4).floor() * width / 4
            a, b = (middle, b) if (height(middle) < 0) == rising else (a, middle)
    a, b = a - width, b + width
    guess = simplest(a, b)
    return (guess, guess) if equals(u, cell, guess, level) else (a, b)


def without_kinks(cell: Cell, prover: Prover) -> list[Cell] | None:
    """The cell with its innermost kinks replaced by their pieces, or cut where one is crossed."""
    sides, parts = [], None
    for gate, u in anatomy(cell.g).kinks:
        try:
            sample = enclose.value(u, cell.point(x := cell.at(OFF_CENTRE)), cell.precision + 64)
        except Rejected:
            continue
        fact, goal = prover(u, cell, gate.sides[not sample.claim.values.below(gate.knot, True)])
        if fact:
            sides.append(fact)
        elif other := goal.counterexample:
            a, b = crossing(u, gate.knot, cell, x, exact_point(other.claim.point))
            parts = _around(cell.side, a, b, gate.continuous)
            if len(parts) > 1:
                break
    if sides:
        cell = cell.rewritten(calculus.pieces(cell.g, cell.box, tuple(sides)))
    if parts and len(parts) > 1:
        return [cell.part(side) for side in parts]
    return [cell] if sides else None


def exact_point(point: tuple[tuple[str, Node], ...]) -> fmpq:
    """The one coordinate of a point, or a rational very near it."""
    return points.enclose(point[0][1], {}, 256).middle


def _around(side: Interval, a: fmpq, b: fmpq, continuous: bool) -> list[Interval]:
    """The parts of an interval before, in and after [a, b]. A jump's own point stands alone."""
    jump = a == b and not continuous
    parts = [Interval(-INF, a, True, jump), Interval(a, b), Interval(b, INF, jump)]
    met = (part.meet(side) for part in parts)
    return [part for part in met if part and (jump or not part.is_point)]


def without_holes(cell: Cell) -> list[Cell] | None:
    """The cell cut at a rational point where a quotient is 0/0, with the common zero cancelled."""
    denominators, side = anatomy(cell.g).denominators, cell.side
    if not denominators or not side.is_bounded:
        return None
    lower, upper = exact(side.lower), exact(side.upper)
    for x in dict.fromkeys((simplest(lower, upper), lower, upper)):
        if any(equals(base, cell, x, ZERO) for base in denominators):
            with suppress(Rejected, LimitError):
                for same in cell.sames:
                    enclose.keeps_limits(same.claim, cell.box)
                return cell.rewritten(calculus.limit(cell.g, cell.box, x)).cut(x)
    return None


def has_limit(cell: Cell, x: fmpq) -> bool:
    """Whether a point where the function is undefined may yet be a 0/0 that takes its limit."""
    if anatomy(cell.g).kinks:
        return True
    return without_holes(cell.part(Interval.point(x))) is not None


class _Watched(Intervals):
    last: Apply

    def gate(self, node: Apply, value: Interval) -> Interval:
        self.last = node
        return super().gate(node, value)


def by_intervals(cell: Cell, prover: Prover) -> Fact[Enclosure]:
    """Interval arithmetic. Where it strays outside a gate's domain, the input is bounded first."""
    known: list[Fact[Enclosure]] = []
    while True:
        try:
            return enclose.intervals(cell.g, cell.box, cell.precision, tuple(known))
        except Undefined:
            watch = _Watched(cell.box)
            with suppress(Undefined), working(cell.precision):
                watch.walk(cell.g, {fact.claim.f: fact.claim.values for fact in known})
            u, domain = watch.last.args[0], _domain(watch.last, cell)
            if domain is None or not u.args or any(fact.claim.f is u for fact in known):
                raise
            fact, goal = prover(u, cell, domain)
            if fact is None:
                if (outside := goal.counterexample) and not _divides(watch.last):
                    where = Interval.point(exact_point(outside.claim.point))
                    raise Stuck(f"{watch.last.gate.name} is undefined", where) from None
                raise
            known.append(fact)


def _domain(node: Apply, cell: Cell) -> Interval | None:
    """The part of a gate's domain in which its input seems to stay."""
    gate = node.gate
    if isinstance(gate, Increasing):
        return gate.domain
    if _divides(node):
        sample = enclose.value(node.args[0], cell.point(cell.at(OFF_CENTRE)), cell.precision)
        return POSITIVE if sample.claim.values.upper > 0 else -POSITIVE
    if isinstance(gate, Power):
        return NONNEGATIVE if gate.rising else POSITIVE
    return NONNEGATIVE if gate == FACTORIAL else None
