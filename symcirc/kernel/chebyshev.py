"""The range of a polynomial on [-1, 1], in floats under a proved error bound.

In the Chebyshev basis, p(cos θ) = c_0 + S g(θ) with g(θ) = Σ_(0<k<n) d_k cos kθ and Σ|d_k| <= 1.
All cancellation happens in that change of basis, which is done with balls. Then:

1. [0, π] is covered by arcs θ_j + hs with |s| <= 1, θ_j = 2jh and h = π/(8n). So kh < 0.4, and
   on each arc g is within 0.4^12/12! < 2^-44 of its Taylor polynomial of degree 11 in s.
2. Each Taylor polynomial is at most its constant term plus its other absolute coefficients.
   Where that bound matters, it is sampled with spacing Δ instead. The maximum of the periodic g
   is a critical point, so a sample comes within Δ²/8 · Σ|d_k|(kh)² of it.
3. Every float is a sum of products whose absolute values add up to less than e^0.4, and passes
   through fewer than n + 200 roundings of relative size 2^-52, in whatever order NumPy adds.
   The cosines come from Arb. With n <= 1024, rounding and underflow cost less than 2^-41.

So 2^-39 covers the truncation and all rounding.
"""

from dataclasses import dataclass
from functools import cache
from math import factorial, pi

import numpy as np
from flint import arb, arb_mat, fmpq
from numpy.typing import NDArray

from symcirc.kernel.effort import cost, spend
from symcirc.kernel.limits import Limit
from symcirc.kernel.numbers import finite, working

TERMS = Limit("terms in a Taylor model", 1024)
_ORDER = 12
_ROUNDING = 2.0**-39

Floats = NDArray[np.floating]


@dataclass(frozen=True)
class Range:
    """Balls that hold a lower and an upper bound. The other fields only guide a search."""

    lower: arb
    upper: arb
    lowest: float = -1.0
    highest: float = 1.0


@cache
def _tables(n: int) -> tuple[arb_mat, Floats, Floats, Floats]:
    """The change of basis; cos kθ_j and sin kθ_j; and ±(kh)^i / i!."""
    with working(n + 64):
        basis = arb_mat(n, n)
        for j in range(n):  # t^j = 2^-j Σ_i C(j, i) T_|j - 2i|(t)
            binomial = 1
            for i in range(j // 2 + 1):
                basis[j - 2 * i, j] = arb((binomial, (2 * i < j) - j))  # mantissa and exponent
                binomial = binomial * (j - i) // (i + 1)
    with working(80):
        cosines = np.array([float(arb.cos_pi_fmpq(fmpq(i, 4 * n))) for i in range(8 * n)])
    angles = np.outer(np.arange(4 * n + 1), np.arange(1, n))
    steps = np.vander(np.arange(1, n) * (pi / (8 * n)), _ORDER, increasing=True)
    steps /= [factorial(i) * (1, -1, -1, 1)[i % 4] for i in range(_ORDER)]
    return basis, cosines[angles % (8 * n)], cosines[(angles - 2 * n) % (8 * n)], steps


@cache
def _samples(halvings: int) -> Floats:
    """Powers of the points that cut [-1, 1] into 2^halvings parts."""
    points = np.arange((1 << halvings) + 1) * 2.0 ** (1 - halvings) - 1
    return np.ascontiguousarray(np.vander(points, _ORDER, increasing=True).T)


def _peak(local: Floats, spread: Floats, samples: Floats) -> tuple[float, float]:
    """A bound on every sample of every arc, and the place of the best, in units of h."""
    centres = local[:, 0]
    floor = centres.max()
    arcs = np.flatnonzero(centres + spread >= floor)  # The other arcs stay below the floor.
    best = float(floor), 2.0 * int(centres.argmax())
    batch = 1 + 200_000 // samples.size  # A larger product would wake BLAS's threads, at a loss.
    for start in range(0, len(arcs), batch):
        values = local[arcs[start : start + batch]] @ samples
        row, column = divmod(int(values.argmax()), values.shape[1])
        place = 2 * int(arcs[start + row]) + float(samples[1, column])
        best = max(best, (float(values[row, column]), place))
    return best


def polynomial_range(coefficients: list[arb], bits: int) -> Range:
    """Bounds on [-1, 1] for every polynomial with these coefficients, constant term first.

    They are good to about min(bits, 30) bits of the polynomial's variation.
    """
    TERMS.check(len(coefficients))
    step = 8 if len(coefficients) <= 64 else 1 << len(coefficients).bit_length() - 3
    n = max(8, -(-len(coefficients) // step) * step)
    spend(n * n * (16 + cost()) // 128)
    basis, cosines, sines, steps = _tables(n)
    column = arb_mat(n, 1, coefficients + [0] * (n - len(coefficients)))
    first, *rest = (basis * column).entries()
    scale = finite(sum(map(abs, rest), arb(0))).abs_upper()
    if scale.is_zero():
        return Range(finite(first), first)
    unit = 1 / scale
    rest = [c * unit for c in rest]
    blur = finite(sum(rest, arb(0))).rad()  # at least the sum of the radii
    if not blur < 0.25:
        return Range(finite(first) - scale, first + scale)
    # Here Σ|midpoints| <= 1 + blur; the bounds above have a factor of 2 to spare for that.
    weighted = steps * np.array([float(c) for c in rest])[:, None]
    local = np.empty((4 * n + 1, _ORDER))
    local[:, ::2], local[:, 1::2] = cosines @ weighted[:, ::2], sines @ weighted[:, 1::2]
    curvature = 2 * float(np.abs(weighted[:, 2]).sum())
    wanted = curvature * 2.0 ** (min(max(bits, 0), 30) - 1)
    halvings = max(1, (int(wanted).bit_length() + 1) // 2)
    error = blur + (curvature / 2 / 4**halvings + _ROUNDING)
    spread, samples = np.abs(local[:, 1:]).sum(axis=1), _samples(halvings)
    (top, highest), (bottom, lowest) = _peak(local, spread, samples), _peak(-local, spread, samples)
    return Range(
        finite(first) - scale * (error + bottom),
        first + scale * (error + top),
        *(float(np.cos(place * pi / (8 * n))) for place in (lowest, highest)),
    )
