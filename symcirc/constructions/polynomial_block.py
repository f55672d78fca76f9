"""A polynomial of degree n from n smooth gates, in one layer.

Near a point β where its Taylor coefficients a_1, ..., a_n are not zero, the gate is sampled at
β + h b_j t for b_j = 1, -1, 2, -2, ... The weights c_j solve Σ c_j b_j^k = p_k / (a_k h^k), so that
the sum agrees with p up to order n. What is left is of order h.
"""

from functools import lru_cache

from flint import arb, fmpq, fmpq_mat, fmpq_poly

from symcirc.constructions.target import (
    DISC,
    bits_in,
    ceiling_of_two,
    smooth_point,
    taylor_coefficients,
)
from symcirc.kernel.errors import InputError
from symcirc.kernel.facts import Fact
from symcirc.kernel.gates import Gate
from symcirc.kernel.graph import Node, X, affine, terms
from symcirc.kernel.interval import Interval
from symcirc.kernel.numbers import ONE, ZERO, magnitude, power_of_two, working
from symcirc.kernel.rules.layer import layer
from symcirc.kernel.rules.simulation import Close, block
from symcirc.search.samples import exponent_of, to_grid

MOST_DEGREE = 256


@lru_cache(maxsize=32)
def _nodes(n: int) -> tuple[list[int], fmpq_mat, list[fmpq_poly]]:
    """The b_j; the inverse of the matrix (b_j^k); and t^(n+1), t^(n+2) as they interpolate."""
    nodes = [(j // 2 + 1) * (-1) ** j for j in range(n)]
    vanishing = fmpq_poly([0, 1])
    for b in nodes:
        vanishing *= fmpq_poly([-b, 1])
    basis = [vanishing // fmpq_poly([-b, 1]) for b in nodes]
    rows = [(lagrange / lagrange(b)).coeffs()[1:] for lagrange, b in zip(basis, nodes, strict=True)]
    return nodes, fmpq_mat(rows), [fmpq_poly([1]).left_shift(n + i) % vanishing for i in (1, 2)]


def _step(p: list[fmpq], a: list[arb], tolerance: fmpq) -> int:
    """The least e for which h = 2^-e leaves the next two orders well within the tolerance."""
    n = len(p) - 1
    with working(64):
        left = [
            (abs(a[order] * p[k] * folded[k] / a[k]), order - k)
            for order, folded in enumerate(_nodes(n)[2], n + 1)
            for k in range(1, n + 1)
        ]
        e = n.bit_length() + 8
        while (
            excess := sum((c * arb((1, -e * d)) for c, d in left), arb(0)) * 1.25 / tolerance
        ) > 1:
            e += max(1, exponent_of(excess) // (n + 1))
    return e


def certified_layer(g: Node, f: Node, u: Interval, reach: fmpq, tolerance: fmpq) -> Fact[Close]:
    """The distance between two layers, with as many terms and bits as their cancellation needs."""
    with working(64):
        size = arb(1)
        for weight, node in terms(g - f)[0]:
            (((a, _),), b), gate = terms((node.args or (X,))[0]), getattr(node, "gate", None)
            if gate is not None:
                image = gate.disc(arb(a * u.middle + b, a * u.radius * reach))
                size += abs(weight) * image.abs_upper()
    bits = exponent_of(size) + bits_in(tolerance) + 8
    count = bits // (magnitude(reach) - 1) + 2
    return block(g, f, (layer(g - f, u, reach, count, bits + 4 * count + 64),))


def polynomial_block(
    gate: Gate, source: Gate, coefficients: list[fmpq], u: Interval, tolerance: fmpq
) -> Fact[Close]:
    """A layer of gates within the tolerance of `source`, a polynomial of degree at least 2."""
    middle = u.middle
    if middle.height_bits() > max(bits_in(tolerance), 16):
        middle = to_grid(middle, magnitude(u.radius) - 4)
    radius = ceiling_of_two(u.radius + abs(middle - u.middle))
    p = fmpq_poly(coefficients)(fmpq_poly([middle, radius])).coeffs()
    n, t = len(p) - 1, (X - middle) * (1 / radius)
    centre, (nodes, inverse, _) = smooth_point(gate, n), _nodes(n)
    grid = -bits_in(tolerance) - 4 - n.bit_length()
    precision = max(magnitude(c) for c in (ONE, *p) if c) - grid + 8 * n + 64
    a = taylor_coefficients(gate, centre, n + 3, precision)
    e = _step(p, a, tolerance)
    for _ in range(6):
        h = power_of_two(-e)
        with working(precision):
            ratios = [to_grid(p[k] / a[k], grid - exponent_of(a[k])) for k in range(1, n + 1)]
        weights = (inverse * fmpq_mat([[r / h**k] for k, r in enumerate(ratios, 1)])).entries()
        total = sum(weights, ZERO)
        with working(max(magnitude(total), 0) + precision + exponent_of(abs(a[0]) + 1)):
            value = gate.ball(arb(centre))
            threshold = to_grid(p[0] - value * total, grid)
        gates = [gate(centre + t * (h * b)) for b in nodes]
        g = affine(zip(weights, gates, strict=True), threshold)
        fact = certified_layer(
            g, source(X), u, DISC / (h * ceiling_of_two(fmpq(n, 2) + 1)), tolerance
        )
        if fact.claim.error <= tolerance:
            return fact
        e += magnitude(fact.claim.error / tolerance) + 2
    raise InputError(f"certified no polynomial of degree {n} from {gate.name} gates")
