"""Replacing every vertex of a circuit by a block of the target gate.

A block is first written with exact squares, products, |x| and signum, and that circuit is lowered
in turn. The recursion ends at polynomials, which are one layer of the target gate.
"""

from collections.abc import Callable
from typing import TypeVar

from flint import fmpq

from symcirc.constructions import switches
from symcirc.constructions.fitting import certified_splines, fitted_polynomial
from symcirc.constructions.planning import Effort, Order, Plan
from symcirc.constructions.polynomial_block import MOST_DEGREE, polynomial_block
from symcirc.constructions.rewriting import (
    clamped,
    clear_of_jump,
    identical,
    on_line,
    polarised,
    switched,
)
from symcirc.constructions.target import as_polynomial, bits_in, ceiling_of_two, floor_of_two
from symcirc.kernel import measure
from symcirc.kernel.errors import InputError, Rejected
from symcirc.kernel.evaluate import unfold
from symcirc.kernel.facts import Fact
from symcirc.kernel.gates import (
    ABS,
    RELU,
    SIGMOID,
    SIGNUM,
    TANH,
    Formula,
    Gate,
    Polynomial,
    TwoPiece,
    polynomial,
)
from symcirc.kernel.graph import Apply, Node, X, constant, order
from symcirc.kernel.interval import Interval
from symcirc.kernel.lattice import has_jump
from symcirc.kernel.numbers import HALF, ONE, ZERO, exact, working
from symcirc.kernel.rules.enclose import intervals
from symcirc.kernel.rules.simulation import Close, block, chain, compose
from symcirc.kernel.survey import Region
from symcirc.search.cell import simplest

T = TypeVar("T")
_TWINS = {(SIGMOID, TANH): (1 + TANH(X * HALF)) * HALF, (TANH, SIGMOID): 2 * SIGMOID(2 * X) - 1}
_QUICK, _PATIENT = (5, 100), (24, 5000)
_SEARCHED = 64  # Larger circuits get searches only if interval arithmetic fails.
_LOW_DEGREE = 32  # No spline is looked for if a polynomial of this degree will do.


def _composed(
    plan: Plan, region: Region, blocks: dict[Node, Fact[Close]], precision: int
) -> Fact[Close]:
    known = tuple(fact for scout in plan.scouts for fact in scout.ranges)
    gates = tuple(fact for scout in plan.scouts for fact in scout.gates)
    return compose(plan.f, region, tuple(blocks), tuple(blocks.values()), precision, known, gates)


def _precision(f: Node, tolerance: fmpq) -> int:
    return 128 + 2 * bits_in(tolerance) + min(measure.log_size(f), 1024)


def _surveyed(f: Node, region: Region, precision: int, job: Callable[[Plan], T]) -> T:
    """Do a job on a plan of a user's circuit, with a longer search for ranges if it needs one."""
    with working(precision):
        try:
            return job(Plan(f, region, _QUICK if measure.size(f) <= _SEARCHED else None))
        except Rejected:
            return job(Plan(f, region, _PATIENT))


class Lowering:
    """Builds from one gate, or from 1-splines if that is None. Equal blocks are built once."""

    def __init__(self, gate: Gate | None) -> None:
        self.gate = gate
        self._built: dict[object, Fact[Close]] = {}

    def circuit(self, f: Node, region: Region, tolerance: fmpq) -> Fact[Close]:
        """Any circuit, block by block."""
        precision = _precision(f, tolerance)

        def cleared(plan: Plan) -> Fact[Close]:
            jumps = [node for node in plan.nodes if isinstance(node, Apply) and has_jump(node)]
            found = {node: clear_of_jump(node, plan.received(node)) for node in jumps}
            return _composed(
                plan, region, {n: fact for n, fact in found.items() if fact}, precision
            )

        def ordered(plan: Plan) -> tuple[Plan, list[Order]]:
            def replaced(vertex: Node) -> bool:
                unsteady = (
                    isinstance(vertex, Apply) and self._keeps(vertex) and not plan.is_steady(vertex)
                )
                return unsteady or not self._keeps(vertex)

            return plan, plan.orders(replaced, tolerance)

        first = _surveyed(f, region, precision, cleared) if any(map(has_jump, order(f))) else None
        plan, orders = _surveyed(first.claim.g if first else f, region, precision, ordered)
        fact = _composed(plan, region, {o.vertex: self._block(o) for o in orders}, precision)
        return chain(fact, first) if first else fact

    def ideal(
        self, f: Node, region: Region, tolerance: fmpq, effort: Effort | None = None
    ) -> Fact[Close]:
        """A circuit of our own making, whose target gates have the margin that they need."""
        precision = _precision(f, tolerance)
        with working(precision):
            plan = Plan(f, region, effort)
            for node in plan.nodes:
                if (
                    isinstance(node, Apply)
                    and node.gate == self.gate
                    and isinstance(self.gate, Formula)
                ):
                    plan.is_steady(node)  # This finds the premises that bound the gate.
            orders = plan.orders(lambda vertex: not self._keeps(vertex), tolerance)
        return _composed(plan, region, {o.vertex: self._block(o) for o in orders}, precision)

    def realised(
        self, fact: Fact[Close], tolerance: fmpq, effort: Effort | None = None
    ) -> Fact[Close]:
        """Lower the circuit of a fact, with what its error leaves of the tolerance."""
        claim = fact.claim
        left = (tolerance - claim.error) * fmpq(63, 64) if claim.error else tolerance
        return chain(self.ideal(claim.g, claim.region, left, effort), fact)

    def _keeps(self, vertex: Node) -> bool:
        if not isinstance(vertex, Apply):
            return sum(bool(arg.inputs) for arg in vertex.args) < 2
        if self.gate is None and not has_jump(vertex):
            return isinstance(vertex.gate, Polynomial | TwoPiece)
        return vertex.gate == self.gate and bool(vertex.inputs)

    def _block(self, order: Order) -> Fact[Close]:
        vertex, ranges, tolerance = order.vertex, order.ranges, order.tolerance
        gate = vertex.gate if isinstance(vertex, Apply) else None
        if gate in (ABS, SIGNUM) and not any(
            all(u.within(s) for u in ranges) for s in SIGNUM.sides
        ):
            radius = ceiling_of_two(max(exact(u.magnitude) for u in ranges))
            inner = ZERO if gate == ABS else floor_of_two(min(exact(abs(u).lower) for u in ranges))
            radius = max(radius, 2 * inner)
            ranges = (Interval(-radius, -inner), Interval(inner, radius))
        if (key := (gate, ranges, tolerance)) not in self._built:
            if gate is None:
                self._built[key] = self.realised(polarised(vertex, ranges), tolerance)
            else:
                self._built[key] = self._gate(gate, ranges, tolerance)
        return self._built[key]

    def _gate(self, gate: Gate, parts: tuple[Interval, ...], tolerance: fmpq) -> Fact[Close]:
        whole, region = parts[0].hull(parts[-1]), on_line(*parts)
        if fact := _constant(gate, parts, tolerance):
            return fact
        if (coefficients := as_polynomial(gate, MOST_DEGREE)) is not None:
            if self.gate is None or len(coefficients) < 3:
                return identical(polynomial(coefficients, X), gate(X), region)
            return polynomial_block(self.gate, gate, coefficients, whole, tolerance)
        if isinstance(gate, TwoPiece):
            return self._two_piece(gate, parts, tolerance)
        if twin := _TWINS.get((gate, self.gate)):  # type: ignore[arg-type]
            return identical(twin, gate(X), region)
        body = unfold(gate(X))
        if any(isinstance(inner, TwoPiece) for inner in measure.gates(body)):
            return chain(self.circuit(body, region, tolerance), identical(body, gate(X), region))
        fact = self._smooth(gate, parts, tolerance * 3 / 4)
        if self.gate and any(isinstance(g, TwoPiece) for g in measure.gates(fact.claim.g)):
            return self.realised(chain(clamped(fact.claim.g, whole), fact), tolerance, _QUICK)
        return self.realised(fact, tolerance)

    def _two_piece(
        self, gate: TwoPiece, parts: tuple[Interval, ...], tolerance: fmpq
    ) -> Fact[Close]:
        whole, most = parts[0].hull(parts[-1]), tolerance * 7 / 8
        if piece := gate.piece(whole):
            fact = identical(polynomial(piece.numbers, X), gate(X), on_line(whole))
        elif gate == SIGNUM:
            fact = switches.signum(self.gate, exact(parts[1].lower), exact(whole.upper), most)
        elif gate == ABS and self.gate:
            fact = switches.absolute(self.gate, exact(whole.upper), most)
        elif gate == RELU or not gate.continuous:
            fact = switched(gate, parts)
        else:
            return self.realised(clamped(gate(X), whole), tolerance, _QUICK)
        return self.realised(fact, tolerance)

    def _smooth(self, gate: Gate, parts: tuple[Interval, ...], tolerance: fmpq) -> Fact[Close]:
        """A polynomial or a spline close to the gate, whichever will take fewer gates."""
        direct = None
        if self.gate and len(parts) == 1:
            direct = fitted_polynomial(gate(X), "x", parts[0], tolerance)
            if direct and cost(direct.claim.g, 0) <= _LOW_DEGREE:
                return direct
        try:
            spline = certified_splines(gate, parts, tolerance)
            if direct is None:
                return spline
            kink = self._block(Order(ABS(X), (Interval(-ONE, ONE),), floor_of_two(tolerance / 16)))
        except InputError:
            if direct is None:
                raise
            return direct
        return min(direct, spline, key=lambda fact: cost(fact.claim.g, measure.size(kink.claim.g)))


def cost(f: Node, kink: int) -> int:
    """About how many gates the polynomials and 1-splines in f take, if |x| takes `kink`."""
    gates = [node.gate for node in order(f) if isinstance(node, Apply)]
    degrees = sum(g.degree for g in gates if isinstance(g, Polynomial | TwoPiece))
    return degrees + kink * sum(isinstance(gate, TwoPiece) for gate in gates)


def _constant(gate: Gate, parts: tuple[Interval, ...], tolerance: fmpq) -> Fact[Close] | None:
    """A rational number for a gate that hardly moves, as at an irrational constant."""
    boxes, precision = on_line(*parts).boxes, 128 + 2 * bits_in(tolerance)
    try:
        found = [intervals(gate(X), box, precision).claim.values for box in boxes]
    except Rejected:
        return None
    lower, upper = max(u.upper for u in found), min(u.lower for u in found)
    if not all(u.is_bounded for u in found) or exact(lower) - exact(upper) > tolerance:
        return None
    slack = tolerance * 3 / 4 * (lower != upper)
    value = constant(simplest(exact(lower) - slack, exact(upper) + slack))
    return block(value, gate(X), tuple(intervals(value - gate(X), b, precision) for b in boxes))
