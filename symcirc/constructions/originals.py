"""DasGupta and Schnitger's own constructions, certified at the sizes where they can be built.

`symcirc.constructions.parts` has far smaller circuits for the same jobs.
"""

from flint import arb, fmpq, fmpq_mat

from symcirc.constructions.compiler import Simulation, accuracy
from symcirc.constructions.parts import Coefficients, Threshold, from_signum
from symcirc.constructions.polynomial_block import certified_layer
from symcirc.constructions.rewriting import identical, on_line
from symcirc.constructions.target import DISC, smooth_point, target_gate, taylor_coefficients
from symcirc.formats import values
from symcirc.formats.values import FunctionLike
from symcirc.kernel.errors import InputError
from symcirc.kernel.gates import EXP, SIGMOID, SIGNUM, THRESHOLD, Polynomial, Power
from symcirc.kernel.graph import X, affine, constant
from symcirc.kernel.interval import Interval
from symcirc.kernel.limits import Limit
from symcirc.kernel.numbers import HALF, ONE, ZERO, magnitude, power_of_two, working
from symcirc.kernel.rules.layer import ladder
from symcirc.kernel.rules.simulation import compose
from symcirc.linear import shifted_powers
from symcirc.search.samples import exponent_of, to_grid

TWO_STAGE = Limit("degrees in the paper's two-stage polynomial", 32)
LITERAL = Limit("bits of accuracy in the paper's threshold circuit, which has s^10 + 1 terms", 2)

# A fast converging g(x) = γ(slope x + shift), as (slope, shift). The shift keeps the margin.
_KERNELS = {EXP: (-1, 0), SIGMOID: (-1, 0), Power(constant(-1)): (1, 1)}


def two_stage_polynomial(coefficients: Coefficients, gate: FunctionLike, bits: int) -> Simulation:
    """Proposition 2.4 on [-1, 1], with (n + 1)² gates for degree n.

    First x^n is L^n Σ c_j γ(β + x / (jL)), and then p is Σ α_i (x + i)^n.
    """
    p, target, s = (
        Polynomial(list(map(values.number, coefficients))),
        target_gate(gate),
        accuracy(bits),
    )
    if target is None or (n := p.degree) < 2:
        raise InputError("the construction needs a smooth gate, and a degree of at least 2")
    TWO_STAGE.check(n)
    centre, unit = smooth_point(target, n), Interval(-ONE, ONE)
    moments = fmpq_mat([[fmpq(1, j**k) for j in range(1, n + 2)] for k in range(n + 1)])
    power = moments.solve(fmpq_mat([[ZERO]] * n + [[ONE]])).entries()
    digits = s + 8 + max(0, magnitude(sum(map(abs, p.numbers), ZERO)))
    leading = taylor_coefficients(target, centre, n + 1, digits + 8 * n + 64)[n]
    with working(digits + 64):
        scale = to_grid(1 / leading, -exponent_of(leading) - digits)
    alphas, big = shifted_powers(p.numbers), power_of_two(s + n.bit_length() + 8)
    for _ in range(8):
        g = affine(
            (alpha * c * scale * big**n, target(centre + (X + i) * (1 / (j * big))))
            for i, alpha in enumerate(alphas, 1)
            for j, c in enumerate(power, 1)
        )
        fact = certified_layer(g, p(X), unit, DISC * big / 2, power_of_two(-s))
        if (excess := fact.claim.error * power_of_two(s)) <= 1:
            break
        big *= power_of_two(magnitude(excess) + 1)
    return Simulation.of(compose(p(X), on_line(unit), (p(X),), (fact,), 128), target, s)


def riemann_threshold(gate: FunctionLike, s: int) -> Threshold:
    """Claim 1 as printed: the threshold to 2^-s for ``2^(-s³) <= |x| <= 1``, for s = 1 or 2.

    z is a Riemann sum for α = ∫ g(1 + u²) du at the knots u = a^i x / 2^s, where a = 1 + 1/s^6,
    and the output is (1 - ((α - z) / 2α)^s)^s. Here α is rounded. The gate is exp, sigmoid or 1/x.
    """
    target, s = target_gate(gate), values.integer(s, "s", 1)
    LITERAL.check(s)
    if target is None or target not in _KERNELS:
        raise InputError("the paper's threshold circuit is built from exp, sigmoid or 1/x")
    (slope, shift), a = _KERNELS[target], 1 + fmpq(1, s**6)
    with working(64):  # the trapezoid rule in ln u
        knots = [arb(fmpq(k, 4)).exp() for k in range(-60, 60)]
        area = sum((u * target.ball(slope * (1 + u * u) + shift) for u in knots), arb(0))
        alpha = to_grid(area / 4, -10)
    steps = [a**i / 2**s for i in range(s**10 + 1)]
    profile = affine(((a - 1) * u / alpha, target((1 + X * u**2) * slope + shift)) for u in steps)
    side = Interval(power_of_two(-(s**3)), ONE)
    cuts = (*(power_of_two(k) * m for k in range(-2 * s**3, 0) for m in (ONE, ONE + HALF)), ONE)
    sign = ladder(profile, True, side, cuts, fmpq(4), 10, 128)
    powered = (1 - ((1 - SIGNUM(X)) * HALF) ** s) ** s
    return from_signum(identical(powered, THRESHOLD(X), on_line(-side, side)), sign, target, s)
