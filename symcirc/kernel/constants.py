"""The sign of a constant, exactly: by balls where it is not zero, by algebra where it may be."""

from math import lcm, prod

from flint import fmpq

from symcirc.kernel.algebraic import sign_at
from symcirc.kernel.errors import LimitError, Rejected
from symcirc.kernel.evaluate import Intervals, unfold
from symcirc.kernel.gates import ABS, LN, LOG2, Algebraic, Power
from symcirc.kernel.gates.algebraic import real_value
from symcirc.kernel.graph import Algebra, Apply, Input, Node, Product, Rebuild, Sum, X, order, terms
from symcirc.kernel.interval import Interval
from symcirc.kernel.monomials import cancelled
from symcirc.kernel.numbers import ONE, ZERO, power, power_of_two, working
from symcirc.kernel.piecewise import After
from symcirc.kernel.propagate import propagate
from symcirc.kernel.ratios import parts
from symcirc.kernel.work import Meter

_LADDER = (64, 256, 1 << 10, 1 << 12, 1 << 14, 1 << 16)


def sign(f: Node) -> int:
    """-1, 0 or 1. `Rejected` if the constant may be undefined, or its sign cannot be settled."""
    if (value := f.rational) is not None:
        return (value > 0) - (value < 0)
    gap, failure = None, Rejected("a constant is too close to zero to tell its sign")
    for precision in _LADDER:
        if precision == _LADDER[1] and (known := _in_number_field(f)) is not None:
            return known
        try:
            with working(precision):
                enclosure = Intervals({}).walk(f)
        except Rejected as error:
            failure = error
            continue
        if ZERO not in enclosure:
            return 1 if enclosure.above(ZERO) else -1
        if enclosure.is_point or _logarithms_cancel(f) or _factors_cancel(f):
            return 0
        gap = gap or _separation(f)
        if gap and enclosure.within(Interval(-gap, gap, True, True)):
            return 0
        if not gap and precision >= 1 << 14:
            break
    raise failure


def _in_number_field(f: Node) -> int | None:
    """The sign, if f is a piecewise rational function of one algebraic constant."""
    roots = [node for node in order(f) if isinstance(node, Apply) and real_value(node) is not None]
    if f.inputs or len(roots) != 1 or (x := real_value(roots[0])) is None:
        return None
    try:
        formula = Rebuild().walk(f, {roots[0]: X})
        above, below = parts(propagate(formula, "x", x, After(x), Meter()).at(x))
        return sign_at(above, x) * sign_at(below, x)
    except (Rejected, LimitError):
        return None


def _factors_cancel(f: Node) -> bool:
    """Whether f, known to be defined, is a sum that has only zero weights once it is tidied."""
    if len(order(f)) > 2000:
        return False
    try:
        weighted, offset = terms(cancelled(f))
    except LimitError:
        return False
    return not offset and not any(weight for weight, _ in weighted)


def _logarithms_cancel(f: Node) -> bool:
    """Σ n_i log a_i = 0 exactly when Π a_i^n_i = 1."""
    weighted, offset = terms(f)
    gates = {node.gate if isinstance(node, Apply) else None for _, node in weighted}
    if gates != {LOG2} and (gates != {LN} or offset):
        return False
    powers = [(node.args[0].rational, q) for q, node in weighted] + [(fmpq(2), offset)]
    scale, total = lcm(*(int(q.q) for _, q in powers)), ONE
    try:
        for base, q in powers:
            if base is None or total.height_bits() > 1 << 22:
                return False
            total *= power(base, int((q * scale).p))
    except LimitError:
        return False
    return total == 1


class _Heights(Algebra[tuple[int, int]]):
    """Write a radical expression as U/L with algebraic integers U and L.

    The values (u, l) bound log2 of every conjugate of U and of L (Burnikel, Funke, Mehlhorn,
    Schirra and Schmitt, "A separation bound for real algebraic expressions").
    """

    def input(self, node: Input) -> tuple[int, int]:
        raise Rejected("not a constant")

    def sum(self, node: Sum, values: list[tuple[int, int]]) -> tuple[int, int]:
        parts = [
            (u + w.p.bit_length(), low + w.q.bit_length())
            for w, (u, low) in zip((*node.weights, node.offset), (*values, (0, 0)), strict=True)
        ]
        below = sum(low for _, low in parts)
        return max(u - low for u, low in parts) + below + len(parts).bit_length(), below

    def gate(self, node: Apply, value: tuple[int, int]) -> tuple[int, int]:
        if node.gate == ABS:
            return value
        if isinstance(node.gate, Algebraic):  # L is the leading coefficient; |U| <= 2 max |c_k|.
            return node.gate.root.of.bits + 1, node.gate.root.of.bits
        if not isinstance(node.gate, Power) or (q := node.gate.rational) is None:
            raise Rejected("not a radical expression")
        (u, low), k, n = value, int(q.q), int(q.p)
        u = -(-(u + (k - 1) * low) // k)  # (U/L)^(1/k) = ±(U L^(k-1))^(1/k) / L
        return (n * u, n * low) if n > 0 else (-n * low, -n * u)

    def product(self, node: Product, values: list[tuple[int, int]]) -> tuple[int, int]:
        return sum(u for u, _ in values), sum(low for _, low in values)


def _separation(f: Node) -> fmpq | None:
    """A bound below which a radical expression is zero: 1 / (u^(D-1) l), with D its degree."""
    f = unfold(f)
    try:
        u, low = _Heights().walk(f)
    except Rejected:
        return None
    gates = [node.gate for node in order(f) if isinstance(node, Apply)]
    degree = prod(int(g.rational.q) for g in gates if isinstance(g, Power) and g.rational)
    degree *= prod(g.root.of.degree for g in gates if isinstance(g, Algebraic))
    bits = (degree - 1) * u + low
    return power_of_two(-bits) if bits < _LADDER[-1] else None
