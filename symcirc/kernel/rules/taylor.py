"""Enclosing an analytic function of one input on a cell, by its Taylor series."""

from functools import lru_cache

from flint import arb, arb_poly, arb_series, fmpq, fmpq_poly

from symcirc.kernel.chebyshev import TERMS, polynomial_range
from symcirc.kernel.claims import Enclosure
from symcirc.kernel.effort import cost, spend
from symcirc.kernel.errors import require
from symcirc.kernel.evaluate import Discs, Series
from symcirc.kernel.facts import rule
from symcirc.kernel.gates import EXP, SIGMOID, Polynomial, Power
from symcirc.kernel.graph import Apply, Input, Node, Rebuild, affine, order, terms
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.numbers import ZERO, coefficients, ends, finite, working

_DEGREE = 256  # Monomials up to this degree are expanded whole, and need no tail.


class _Sigmoids(Rebuild):
    """1/(a + a e^u) is sigmoid(-u)/a, whose poles a disc can see far better."""

    def gate(self, node: Apply, value: Node) -> Node:
        if isinstance(node.gate, Power) and node.gate.integer == -1 and len(value.args) == 1:
            ((weight, inner),), offset = terms(value)
            if offset and weight == offset and isinstance(inner, Apply) and inner.gate == EXP:
                return SIGMOID(-inner.args[0]) * (1 / offset)
        return super().gate(node, value)


class Expansion:
    """f as a polynomial in its one input, plus a rest. Methods use the `working` precision."""

    def __init__(self, f: Node, name: str) -> None:
        require(f.inputs <= {name}, "the function has an input that the cell lacks")
        weighted, offset = terms(f)
        poly, rest = fmpq_poly([offset]), []
        for weight, node in weighted:
            if (part := _polynomial(node)) is None:
                rest.append((weight, node))
            else:
                poly += weight * part
        self.name, self.poly, self.rest = name, poly, _Sigmoids().walk(affine(rest))
        self.nodes = order(self.rest)

    def majorant(self, centre: fmpq, radius: fmpq) -> arb:
        """M such that, on the complex disc, the rest is analytic and within M of a constant."""
        discs = Discs({self.name: arb(centre) + arb(0, arb(radius).abs_upper())})
        return finite(discs.run(self.nodes, {})[self.rest]).rad()

    def series(self, centre: fmpq, radius: fmpq, count: int) -> list[arb]:
        """The polynomial, plus `count` terms of the rest, in t where x = centre + radius t."""
        line = [arb(centre), arb(radius)]
        series = Series({self.name: arb_series(line, prec=count)}).run(self.nodes, {})[self.rest]
        spend(4 * cost(terms=self.poly.length()))
        whole = arb_poly(coefficients(series, count)) + arb_poly(self.poly)(arb_poly(line))
        return whole.coeffs()


def _polynomial(node: Node) -> fmpq_poly | None:
    if isinstance(node, Input):
        return fmpq_poly([0, 1])
    if isinstance(node, Apply) and isinstance(node.args[0], Input):
        gate = node.gate
        if isinstance(gate, Power) and gate.integer is not None and 0 < gate.integer <= _DEGREE:
            return fmpq_poly([1]).left_shift(gate.integer)
        if isinstance(gate, Polynomial) and gate.degree <= _DEGREE:
            return gate.poly
    return None


expansion = lru_cache(maxsize=16)(Expansion)


class Peaked(Enclosure, frozen=True):
    """An enclosure with hints for the search, which assert nothing."""

    lowest: float  # where in the cell, from -1 to 1, the least value seems to be
    highest: float
    blur: fmpq  # about how much of the width comes from rounding


@rule
def taylor(f: Node, box: Box, reach: fmpq, count: int, precision: int, bits: int) -> Peaked:
    """f on a bounded cell c ± r, from `count` terms of its Taylor series at c.

    One walk over complex discs proves f analytic, and within M of a constant, on the disc of
    radius `reach` times r. By Cauchy's estimate the terms left out add up to at most
    M reach^-count / (1 - 1/reach). The polynomial is bounded to about `bits` bits.
    """
    name, cell = box.only()
    require(reach > 1 and count >= 1, "the disc must be wider than the cell")
    TERMS.check(count)
    plan, centre, radius = expansion(f, name), cell.middle, cell.radius
    with working(precision, count):
        ratio = arb(1 / reach)
        tail = finite(plan.majorant(centre, reach * radius) * ratio**count / (1 - ratio))
        model = plan.series(centre, radius, count)
        found = polynomial_range(model, bits)
        values = Interval(ends(found.lower - tail)[0], ends(found.upper + tail)[1])
        blur = ends(sum(model, arb(0)).rad())[1]
    return Peaked(
        f, box, values, found.lowest, found.highest, blur if isinstance(blur, fmpq) else ZERO
    )
