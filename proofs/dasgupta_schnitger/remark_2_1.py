"""Remark 2.1: a spline circuit with one input computes a spline, and so has a form of depth 2."""

from math import prod
from random import Random

from flint import fmpq, fmpz_poly

import symcirc as sc
from proofs.dasgupta_schnitger import paper
from symcirc.paper import figure, instances, step

x = sc.variable("x")


def folded_chebyshev(s):
    """Size s, depth 3: the 1-spline T_s(2|x| - 1) of degree s, folded at s - 2 levels."""
    T = fmpz_poly.chebyshev_t(s)
    g = sc.spline_gate(0, T(fmpz_poly([-1, -2])).coeffs(), T(fmpz_poly([-1, 2])).coeffs())(x)
    return sum(abs(g - fmpq(2 * k - s + 3, 2 * s - 4)) for k in range(s - 2))


def tent(folds):
    y = x
    for _ in range(folds):
        y = 1 - abs(2 * y - 1)
    return y


def layered(widths, degree):
    """Layers of 1-splines with seeded weights, and with knots where their inputs go."""
    random, layer = Random(f"{widths} {degree}"), [x]

    def number():
        return fmpq(random.choice([-1, 1]) * random.randint(1, 7), random.randint(4, 9))

    def gate():
        left, right = ([0, *(number() for _ in range(degree))] for _ in range(2))
        return sc.spline_gate(0, left, right)

    for width in widths:
        layer = [gate()(sum(number() * y for y in layer) + number() / 4) for _ in range(width)]
    return sum(number() * y for y in layer)


# Each circuit, with the number of gates at each depth and the largest degree of a gate.
CIRCUITS = {
    "irrational knots": (abs(x**2 - "1/2"), [1, 1], 2),
    "tent map": (tent(6), [1] * 6, 1),
    "folded Chebyshev": (folded_chebyshev(4), [1, 2], 4),
    "wide, linear": (layered([12, 12], 1), [12, 12], 1),
    "deep, quadratic": (layered([3, 2, 2], 2), [3, 2, 2], 2),
    "cubic": (layered([4, 3], 3), [4, 3], 3),
}
LARGER = {
    "long tent map": (tent(14), [1] * 14, 1),
    "folded Chebyshev, size 16": (folded_chebyshev(16), [1, 14], 16),
    "deep, cubic": (layered([4, 4, 3], 3), [4, 4, 3], 3),
}


@paper.remark("2.1", title="Spline circuits compute splines")
@instances(circuit=CIRCUITS, thorough={"circuit": LARGER})
def flattening(circuit):
    r"""Let $C$ be a spline circuit with one input, size $s$ and depth $d$, whose weights and
    coefficients have logarithmic size at most $w \ge 1$. Let it have $n_j$ gates at depth $j$, each
    of degree at most $\delta \le s$. Then $C$ computes a spline of degree at most
    $\delta^{d-1} \le s^{d-1}$, with at most

    .. math:: \prod_{j=1}^{d-1} (1 + n_j \delta^{j-1}) \le s^{d(d-1)/2}

    pieces, whose coefficients have logarithmic size $w' \le 10 w s^d$. That spline is a sum of one
    1-spline for each knot and a polynomial: a circuit of depth 2 whose numbers have logarithmic
    size at most $2w' + 1$. Its knots may be irrational.

    The count of pieces replaces the printed one, and the constant 10 is ours.
    """
    C, widths, delta = circuit
    s, d, w = sc.size(C), sc.depth(C), sc.maximum(sc.log_size(C), 1)
    F = sc.flatten(C, domain=(-1, 1))
    pieces = prod(1 + n * delta**j for j, n in enumerate(widths))

    yield "spline", F
    yield "degree", F.max_degree <= delta ** (d - 1)
    yield "pieces", F.knot_count + 1 <= pieces
    yield step("in terms of the size", pieces <= s ** (d * (d - 1) / 2))
    yield "coefficients", F.coefficient_size <= 10 * w * s**d

    flat = F.to_circuit(relu=False)
    yield "same function", F.equals(flat)
    yield "new depth", sc.depth(flat) <= 2
    yield "new size", sc.size(flat) <= F.knot_count + 2
    yield "new weight", sc.log_size(flat) <= 2 * F.coefficient_size + 1


@paper.erratum(
    "Remark 2.1",
    repair="With n_j gates of degree at most δ at depth j, there are at most "
    "Π (1 + n_j δ^(j-1)) pieces, and their knots are algebraic numbers.",
)
@instances(s=[4, 5, 6, 8], thorough={"s": [16, 24]})
def knot_count(s):
    r"""A spline circuit of size $s$ and depth $d$ has at most $s^{d-1}$ knots."""
    C = folded_chebyshev(s)
    F = sc.flatten(C, domain=(-1, 1))
    yield step("the size is s, the degree of the first gate", sc.equal(sc.size(C), s))
    yield step("the knots number 2s(s - 2) + 1", sc.equal(F.knot_count, 2 * s * (s - 2) + 1))
    yield "knots", F.knot_count <= sc.size(C) ** (sc.depth(C) - 1)
    if s == 4:
        yield figure("17 knots, where 16 are allowed", lambda: sc.plots.error_curve(C, 0, (-1, 1)))
