"""Periodic functions from deep circuits that fold their input (DasGupta and Schnitger, Remark 3.3).

A layer of m - 1 relu gates folds [0, 1] onto itself m times, and k such layers fold it m^k times.
"""

from flint import fmpq, fmpz

from symcirc.circuit import Circuit
from symcirc.constructions.spline_approximants import fitted
from symcirc.formats import values
from symcirc.formats.values import NumberLike
from symcirc.kernel.gates import COS, PI, RELU
from symcirc.kernel.graph import Node, X, affine, substitute
from symcirc.kernel.interval import Interval
from symcirc.kernel.limits import Limit
from symcirc.kernel.numbers import ONE, ZERO, exact
from symcirc.search import points
from symcirc.search.samples import to_grid

FOLDS = Limit("gates in a folding circuit", 1 << 17)
LAYERS = Limit("layers in a folding circuit", 256)


def _triangle(u: Node, reach: int, layers: int) -> Node:
    """The distance from u to the nearest even integer, for 0 <= u <= reach."""
    LAYERS.check(layers)
    folds = int(fmpz(reach - 1).root(layers)) + 1
    FOLDS.check(folds * layers)
    u = u / folds**layers
    for _ in range(layers):
        turns = [(fmpq(2 * (-1) ** j), RELU(folds * u - j)) for j in range(1, folds)]
        u = affine([(fmpq(folds), u), *turns])
    return u


def bit_extractor(count: NumberLike, depth: int) -> Circuit:
    """A relu circuit whose value at i / count is the last bit of i, for 0 <= i <= count.

    Its size is at most ``(depth - 1) * count^(1 / (depth - 1)) + 1``.
    """
    reach = values.integer(count, "the count", 1)
    return Circuit(_triangle(reach * X, reach, values.integer(depth, "the depth", 2) - 1))


def folded_sine(frequency: NumberLike, depth: int, bits: int) -> Circuit:
    """A spline circuit meant to be within 2^-bits of sin(frequency * x) on [-1, 1].

    With u = frequency * x / π - 1/2 the sine is cos(π u). All layers but the last fold u into
    [0, 1], and the last is a polynomial close to cos(π u) there. `supnorm` certifies the result.
    """
    a, bits = values.number(frequency), values.integer(bits, "bits", 1)
    size = int(abs(a).ceil())
    slope = to_grid(
        exact(points.enclose(a / PI, {}, bits + size.bit_length() + 8).lower), -bits - 4
    )
    shift = 2 * ((abs(slope) + fmpq(1, 2)) / 2).ceil() - fmpq(1, 2)
    reach = int((abs(slope) + shift).ceil())
    folded = _triangle(slope * X + shift, reach, values.integer(depth, "the depth", 3) - 2)
    cosine = fitted(COS(PI * X), "x", [Interval(ZERO, ONE)], bits + 1).as_node()
    return Circuit(substitute(cosine, {"x": folded}))
