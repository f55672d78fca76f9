"""The real roots of a polynomial, isolated in exact arithmetic by Descartes' rule of signs.

The sign changes in the coefficients of (1 + t)^n p((b + a t) / (1 + t)) number at least the roots
of p in (a, b), and have the same parity. If p itself is seen to change sign that often, there is
exactly one root at each change. Otherwise the interval is split.
"""

from bisect import insort
from functools import cache
from itertools import pairwise
from operator import ne

from flint import arb, fmpq, fmpq_poly, fmpz, fmpz_poly

from symcirc.kernel.algebraic import Place, Real, Root, Squarefree, bracket
from symcirc.kernel.numbers import ZERO, Infinity, magnitude, power_of_two, working
from symcirc.kernel.work import Meter, gcd

_SHIFT = fmpz_poly([1, 1])


def isolate(poly: fmpq_poly, a: Place, b: Place, meter: Meter) -> list[Real]:
    """The distinct roots in [a, b], in order. The polynomial is not zero.

    It is not factored, so a `Root` in the result may be rational.
    """
    if poly.degree() < 2:
        found: list[Real] = [-poly[0] / poly[1]] if poly.degree() == 1 else []
        return [root for root in found if a <= root <= b]
    whole = poly.numer()
    meter.spend(32)
    meter.shift(whole.length(), whole.height_bits())
    whole //= gcd(whole, whole.derivative())
    lower = -_reach(whole.coeffs()) if isinstance(a, Infinity) else bracket(a, 32)[0]
    upper = _reach(whole.coeffs()) if isinstance(b, Infinity) else bracket(b, 32)[1]
    of, found = Squarefree(whole), list[Real]()
    for x in (lower, upper, ZERO):
        of, root = _without(of, x, meter)
        found += root if a <= x <= b else []
    inside = _inside(of, lower, upper, meter) if lower < upper else []
    if isinstance(a, Root) or isinstance(b, Root):
        inside = [root for root in inside if a <= root <= b]
    for known in found:
        insort(inside, known)
    return inside


def real_roots(poly: fmpq_poly, a: Place, b: Place, meter: Meter) -> list[Real]:
    """The same, each as a rational or with its minimal polynomial."""
    return [x.simplest(meter) if isinstance(x, Root) else x for x in isolate(poly, a, b, meter)]


def _reach(coefficients: list[fmpz]) -> fmpq:
    """More than the modulus of every root: 2 max |c_(n-k) / c_n|^(1/k) (Fujiwara's bound)."""
    lead, *rest = (c.bit_length() for c in reversed(coefficients))
    steps = (-((lead - 1 - bits) // k) for k, bits in enumerate(rest, 1) if bits)
    return power_of_two(1 + max(steps, default=0))


def _without(of: Squarefree, x: fmpq, meter: Meter) -> tuple[Squarefree, list[Real]]:
    """The polynomial with any root at x divided out, and that root."""
    of.pay(x, meter)
    if of.sign(x):
        return of, []
    return Squarefree(of.poly // fmpz_poly([-x.p, x.q])), [x]


def _inside(of: Squarefree, lower: fmpq, upper: fmpq, meter: Meter) -> list[Real]:
    """The roots between two points that are not roots."""
    found: list[Real] = []
    stack: list[tuple[Squarefree, fmpq, fmpq, list[Real]]] = [(of, lower, upper, [])]
    while stack:
        of, a, b, before = stack.pop()
        found += before
        meter.spend(16)
        if not (most := _variations(of, a, b, meter)):
            continue
        if len(seen := _sign_changes(of, a, b, most, meter)) == most:
            found += seen
            continue
        middle = _split(of, a, b)
        of, root = _without(of, middle, meter)
        stack += (of, middle, b, root), (of, a, middle, [])
    return found


def _variations(of: Squarefree, a: fmpq, b: fmpq, meter: Meter) -> int:
    meter.shift(of.degree + 1, of.bits + of.degree * (2 + max(a.height_bits(), b.height_bits())))
    on_unit = fmpq_poly(of.poly)(fmpq_poly([a, b - a])).numer()
    signs = [c > 0 for c in fmpz_poly(on_unit.coeffs()[::-1])(_SHIFT).coeffs() if c]
    return sum(map(ne, signs, signs[1:]))


@cache
def _grid(size: int) -> list[fmpq]:
    """Points of (0, 1) that crowd towards the ends, as the roots of an error curve do."""
    return [fmpq(k * k * (3 * size - 2 * k), size**3) for k in range(1, size)]


def _sign_changes(of: Squarefree, a: fmpq, b: fmpq, most: int, meter: Meter) -> list[Root]:
    """Where the polynomial is seen to change sign. These isolate roots if there are `most`."""
    samples = [(a, of.sign(a) > 0)]
    if most > 2:
        grid, poly, width = _grid(1 << (3 * most // 2).bit_length()), of.balls[0], b - a
        meter.spend(len(grid) * (2 + of.degree**2 // 1024))
        with working(64 + 2 * of.degree):
            for share in grid:
                value = poly(arb(x := a + width * share))
                if (positive := value > 0) or value < 0:
                    samples.append((x, positive))
    samples.append((b, of.sign(b) > 0))
    return [Root(of, x, y, after) for (x, first), (y, after) in pairwise(samples) if first != after]


def _split(of: Squarefree, a: fmpq, b: fmpq) -> fmpq:
    """A point inside: 0, or halfway in scale if the ends are of different scales, or halfway."""
    if a < 0 < b:
        return ZERO
    near, far = sorted((abs(a), abs(b)))
    near = near or 1 / _reach(of.poly.coeffs()[::-1])
    if 16 * near < far:
        return power_of_two((magnitude(near) + magnitude(far)) // 2) * (1 if b > 0 else -1)
    return (a + b) / 2
