"""Rewriting a function on a cell, and the mean value theorem."""

from flint import fmpq

from symcirc.kernel import constants
from symcirc.kernel.claims import Enclosure, Same, Value
from symcirc.kernel.errors import require
from symcirc.kernel.evaluate import derivative, unfold
from symcirc.kernel.facts import Fact, rule
from symcirc.kernel.gates import Gate, Power, TwoPiece, polynomial
from symcirc.kernel.gates.remainder import ORDER, Remainder
from symcirc.kernel.graph import (
    Apply,
    Node,
    Product,
    Rebuild,
    X,
    constant,
    product,
    substitute,
    variable,
)
from symcirc.kernel.interval import Box, Interval


@rule
def unfolded(f: Node, box: Box) -> Same:
    """f, with each gate that is defined by a formula replaced by that formula."""
    return Same(f, unfold(f), box)


class _Pieces(Rebuild):
    def __init__(self, known: dict[Node, Interval]) -> None:
        self.known = known

    def gate(self, node: Apply, value: Node) -> Node:
        u = self.known.get(node.args[0])
        if u and isinstance(node.gate, TwoPiece) and (piece := node.gate.piece(u)):
            return polynomial(piece.numbers, value)
        return super().gate(node, value)


@rule
def pieces(f: Node, box: Box, sides: tuple[Fact[Enclosure], ...]) -> Same:
    """f, with each two-piece gate whose input stays on one side replaced by that piece."""
    require(all(box.within(fact.claim.box) for fact in sides), "a premise covers too little")
    return Same(f, _Pieces({fact.claim.f: fact.claim.values for fact in sides}).walk(f), box)


class Limit(Same, frozen=True):
    """As `Same`, once each 0/0 at the point has taken its limit."""

    at: fmpq

    @property
    def remark(self) -> str:
        return f"0/0 at {self.box.only()[0]} = {constant(self.at)} takes its limit"


class _Limits(Rebuild):
    def __init__(self, name: str, at: fmpq) -> None:
        self.name, self.at = name, at

    def vanishes(self, g: Node) -> bool:
        return constants.sign(substitute(g, {self.name: constant(self.at)})) == 0

    def multiplicity(self, g: Node, most: int) -> int:
        """How many of g, g', g'', ... vanish at the point, counting up to `most`."""
        for count in range(most):
            if not self.vanishes(g):
                return count
            g = derivative(g, self.name)
        return most

    def deflated(self, g: Node, k: int) -> Node:
        """g / (x - at)^k, where the first k Taylor coefficients of g are zero."""
        gate: Gate = Remainder(substitute(g, {self.name: X + self.at}), k)
        return gate(variable(self.name) - self.at)

    def product(self, node: Product, values: list[Node]) -> Node:
        above, below, needed = [], [], 0
        for factor in values:
            gate = factor.gate if isinstance(factor, Apply) else None
            exponent = gate.integer if isinstance(gate, Power) else None
            if exponent is None or exponent > 0 or not self.vanishes(factor.args[0]):
                above.append(factor)
                continue
            k = self.multiplicity(factor.args[0], ORDER.most)
            below.append(self.deflated(factor.args[0], k) ** exponent)
            needed -= k * exponent
        if not below:
            return super().product(node, values)
        require(needed < ORDER.most, "the zero of a denominator is too deep")
        require(self.multiplicity(product(above), needed) == needed, "the quotient has a pole")
        return product([self.deflated(product(above), needed), *below])


@rule
def limit(f: Node, box: Box, at: fmpq) -> Limit:
    """f, with the common zero at a point cancelled from each quotient of analytic functions.

    The orders of the zeros are found exactly, from derivatives. Both parts of such a quotient
    become ``remainder`` gates.
    """
    name, _ = box.only()
    require(f.inputs == {name}, "the function must have the cell's one input")
    g = _Limits(name, at).walk(f)
    require(g is not f, "no quotient is 0/0 at the point")
    return Limit(f, g, box, at)


@rule
def mean_value(
    box: Box, start: Fact[Value], defined: Fact[Enclosure], slope: Fact[Enclosure]
) -> Enclosure:
    """f(x) = f(p) + f'(ξ)(x - p) on a cell that has p as an end.

    `start` gives f(p), `defined` shows that f exists at p and on the cell, and `slope` encloses
    f' strictly between the ends. A function with a derivative formula has only continuous gates.
    """
    (name, cell), f = box.only(), start.claim.f
    at = dict(start.claim.point).get(name, X).rational
    require(f.inputs <= {name} and not cell.is_point, "the cell must be an interval of f's input")
    require(at is not None and at in (cell.lower, cell.upper), "the point is no end of the cell")
    assert at is not None
    point, inside = Interval.point(at), Interval(cell.lower, cell.upper, True, True)
    require(defined.claim.f is f, "the premises are about different functions")
    require(Box({name: cell.hull(point)}).within(defined.claim.box), "f may be undefined")
    require(slope.claim.f is derivative(f, name), "the slope is not the derivative")
    require(Box({name: inside}).within(slope.claim.box), "the slope covers too little")
    steps = Interval(cell.lower, cell.upper, at == cell.lower, at == cell.upper) - point
    values = start.claim.values + slope.claim.values * steps
    return Enclosure(f, box, values.hull(start.claim.values) if at in cell else values)
