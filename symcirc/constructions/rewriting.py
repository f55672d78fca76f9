"""Exact ways to write products, splines and jumps with simpler parts."""

from itertools import pairwise

from flint import fmpq_poly

from symcirc.constructions.target import ceiling_of_two
from symcirc.kernel.errors import Rejected
from symcirc.kernel.facts import Fact
from symcirc.kernel.gates import ABS, RELU, SIGNUM, Polynomial, TwoPiece, polynomial
from symcirc.kernel.graph import Apply, Node, X, constant, product, terms, variable
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.numbers import HALF, ONE, ZERO, exact
from symcirc.kernel.rules.simulation import Close, pattern, same
from symcirc.kernel.survey import Region
from symcirc.search.cell import simplest


def on_line(*parts: Interval) -> Region:
    return Region(tuple(Box({"x": part}) for part in parts))


def identical(g: Node, f: Node, region: Region) -> Fact[Close]:
    """Two ways to write one function."""
    return same(g, f, region, 128)


def polarised(vertex: Node, ranges: tuple[Interval, ...]) -> Fact[Close]:
    """Two factors as a difference of two squares, and more as a product of two halves."""
    f, names = pattern(vertex)
    factors = list(map(variable, names))
    region = Region((Box(dict(zip(names, ranges, strict=True))),))
    if len(factors) > 2:
        half = len(factors) // 2
        return identical(product(factors[:half]) * product(factors[half:]), f, region)
    a, b = (ceiling_of_two(exact(u.magnitude) or ONE) for u in ranges)
    u, v = factors[0] * (1 / a), factors[1] * (1 / b)
    return identical(((u + v) ** 2 - (u - v) ** 2) * (a * b / 4), f, region)


def _piece(layer: Node, cell: Interval) -> fmpq_poly:
    """The polynomial that a sum of 1-splines in x equals on a cell that holds no knot."""
    weighted, offset = terms(layer)
    total = fmpq_poly([offset])
    for weight, node in weighted:
        gate = node.gate if isinstance(node, Apply) else Polynomial([ZERO, ONE])
        piece = gate.piece(cell) if isinstance(gate, TwoPiece) else gate
        assert isinstance(piece, Polynomial)
        total += weight * piece.poly
    return total


def clamped(layer: Node, whole: Interval) -> Fact[Close]:
    """A sum of 1-splines in x as Σ p_i(x clamped to cell i), with one ReLU for each knot.

    No piece is read outside its own cell, where it may be huge, and nothing is multiplied.
    """
    gates = [node.gate for _, node in terms(layer)[0] if isinstance(node, Apply)]
    knots = {
        g.knot for g in gates if isinstance(g, TwoPiece) and whole.lower < g.knot < whole.upper
    }
    ends = [exact(whole.lower), *sorted(knots), exact(whole.upper)]
    cells = [Interval(a, b) for a, b in pairwise(ends)]
    ramps = [X - ends[0], *(RELU(X - knot) for knot in ends[1:-1]), constant(0)]
    g = constant(_piece(layer, cells[0])(ends[0]))
    for cell, (up, down) in zip(cells, pairwise(ramps), strict=True):
        scale = ceiling_of_two(cell.radius or ONE)
        local = _piece(layer, cell)(fmpq_poly([cell.middle, scale]))
        t = (up - down - cell.radius) * (1 / scale)
        g += polynomial(local.coeffs(), t) - local(-cell.radius / scale)
    return identical(g, layer, on_line(*cells))


def switched(gate: TwoPiece, parts: tuple[Interval, ...]) -> Fact[Close]:
    """ReLU through |x|; and a gate with a jump as p + (q - p) (1 + signum(x - knot)) / 2."""
    change = polynomial((gate.right.poly - gate.left.poly).coeffs(), X)
    jump = polynomial(gate.left.numbers, X) + change * (1 + SIGNUM(X - gate.knot)) * HALF
    sides = [side for part in parts for half in gate.sides if (side := part.meet(half))]
    return identical((X + ABS(X)) * HALF if gate == RELU else jump, gate(X), on_line(*sides))


def clear_of_jump(vertex: Apply, parts: list[Interval]) -> Fact[Close] | None:
    """An equal gate on the parts, with its jump far from all of them; None if it is already."""
    gate = vertex.gate
    assert isinstance(gate, TwoPiece)
    left, right = ([u for u in parts if u.within(side)] for side in gate.sides)
    if len(left) == len(parts) or len(right) == len(parts):
        piece = gate.left if left else gate.right
        return identical(polynomial(piece.numbers, X), gate(X), on_line(*parts))
    if len(left) + len(right) < len(parts) or left[-1].upper == right[0].lower:
        raise Rejected(
            f"{vertex} jumps at {gate.knot}, and its input was not proved to stay away from there: "
            "leave a gap in the domain, or use integer inputs"
        )
    gap = Interval(left[-1].upper, right[0].lower)
    if abs(gate.knot - gap.middle) <= gap.radius / 2:
        return None
    knot = simplest(gap.middle - gap.radius / 4, gap.middle + gap.radius / 4)
    moved = TwoPiece(knot, gate.left.numbers, gate.right.numbers)
    return identical(moved(X), gate(X), on_line(*parts))
