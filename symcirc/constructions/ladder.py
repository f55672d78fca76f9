"""|x| and signum from a geometric ladder of gates, one gate to a rung.

By scaling, ∫ λ^(p-1) γ(β + λy) dλ is a multiple of y^-p, once its divergent ends are dropped. The
trapezoid rule in ln λ, with rungs λ = ρ^k and weights λ^p, converges exponentially. So G(x²) is |x|
for p = -1/2, and x G(x²) is signum x for p = 1/2.

The ladder is cut off smoothly. Near each end γ(β + λy) is a series in powers y^e, and the weights
of the last few rungs are adjusted so that the leading powers drop out of the error.
"""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import accumulate, pairwise
from math import ceil, gcd, isqrt, log, pi

from flint import arb, arb_poly, fmpq

from symcirc.constructions.target import FarEnd, bits_in
from symcirc.kernel.errors import InputError
from symcirc.kernel.facts import Fact
from symcirc.kernel.graph import Node, X, affine
from symcirc.kernel.interval import Interval
from symcirc.kernel.limits import Limit
from symcirc.kernel.numbers import HALF, ZERO, magnitude, power_of_two, working
from symcirc.kernel.rules import layer
from symcirc.kernel.rules.simulation import Close
from symcirc.search.samples import exponent_of, to_grid

RUNGS = Limit("rungs in a ladder for |x| or the threshold", 5000)
_PHASES = 8  # samples of the error between one rung and the next
# The ratios ρ = 2^(q/m) on offer, largest first. The series of the rungs recur every m rungs.
_STEPS = sorted(
    {fmpq(q, m) for m in range(1, 8) for q in range(1, 8 * m + 1) if gcd(q, m) == 1}
    | {fmpq(1, m) for m in range(8, 256)},
    reverse=True,
)

Weights = dict[int, arb]  # by k, where λ = ρ^k


class _Design:
    """Ladders with ρ = 2^step for 0 <= y <= 1, tried out in balls at the `working` precision."""

    def __init__(self, end: FarEnd, growth: fmpq | None, p: fmpq, step: fmpq, bits: int) -> None:
        self.end, self.growth, self.p, self.step = end, growth, p, step
        self.values: dict[int, arb] = {}
        self.rung = cache(lambda k: arb(2) ** arb(step * k))
        self.per_bit = 1 / float(step)
        self.plenty = isqrt(ceil(2 * (bits + 16) * self.per_bit)) + 4
        # Where γ holds the power y^-p itself, one group of rungs far out isolates it.
        self.isolated = end.holds(-p)
        self.rising = 0 if growth is None else max(0, int((growth + max(p, ZERO)).floor()) + 1)
        if self.isolated:
            sample = self.weights(0, 0, ceil(4 * (bits + 32) * self.per_bit))
        else:
            last = 2 if growth is not None else ceil((bits.bit_length() + 2) * self.per_bit)
            sample = self.weights(self.plenty, self.plenty * (growth is not None), last)
        levels = [self._sum(sample, j) * self.rung(j * p / _PHASES) for j in range(_PHASES)]
        self.level = sum(levels, arb(0)) / _PHASES
        self.ripple = max(abs(value / self.level - 1).mid() for value in levels)

    def _filter(self, powers: list[fmpq]) -> list[arb]:
        """Shares that add up to 1, and that cancel each y^e when they scale consecutive rungs."""
        shares = arb_poly([1])
        for e in powers:
            root = self.rung(e + self.p)
            shares *= arb_poly([-root, 1]) * (1 / (1 - root))
        return shares.coeffs()

    def weights(self, low: int, top: int, last: int) -> Weights:
        """Rungs 0 to `last`, with `low` more below and, beyond what growth needs, `top` above."""
        falling = [(self.growth or ZERO) - j for j in range(self.rising + top)]
        if self.isolated:
            shares = dict(enumerate(self._filter([e for e in falling if e > -self.p]), last))
        else:
            RUNGS.check(low + last + len(falling))
            shares = dict.fromkeys(range(-low, last + len(falling) + 2), arb(1))
            for k, share in enumerate(accumulate(self._filter(list(map(fmpq, range(low))))), -low):
                shares[k] = share
            for k, share in enumerate(accumulate(self._filter([ZERO, *falling])[:-1]), last + 1):
                shares[k] = 1 - share
        return {k: share * self.rung(self.p * k) for k, share in shares.items()}

    def value(self, j: int) -> arb:
        """The gate where λy = ρ^(j / phases)."""
        if j not in self.values:
            argument = self.end.base + self.end.scale * self.rung(fmpq(j, _PHASES))
            self.values[j] = self.end.gate.ball(argument)
        return self.values[j]

    def _sum(self, weights: Weights, j: int) -> arb:
        return sum((c * self.value(k * _PHASES + j) for k, c in weights.items()), arb(0))

    def fits(self, weights: Weights, places: Iterable[int], tolerance: fmpq) -> bool:
        """Whether the error in x is small at each y = ρ^(-j / phases)."""
        for j in places:
            root = self.rung(fmpq(-j, 2 * _PHASES))
            value = self._sum(weights, -j) / self.level
            if not abs(value * root - 1 if self.p > 0 else value - root) < tolerance:
                return False
        return True

    def shortest(self, octaves: int, tolerance: fmpq) -> Weights:
        """The fewest rungs that fit, where y goes down to 2^-octaves for signum, or to 0."""
        odd, bottom = self.p > 0, ceil(octaves * self.per_bit * _PHASES)
        last = max(0, bottom // _PHASES - (0 if odd else ceil(8 * self.per_bit)))
        filtered = odd and self.growth is not None and not self.isolated

        def tried(low: int, more: int) -> Weights:
            low = 0 if self.isolated else low
            return self.weights(low, more, last) if filtered else self.weights(low, 0, last + more)

        def near_zero(more: int) -> range:
            if odd:
                return range(bottom, max(0, bottom - 3 * _PHASES) - 1, -1)
            middle, reach = (last + more) * _PHASES, ceil(12 * self.per_bit) * _PHASES
            return range(middle + reach, max(0, middle - reach), -max(1, reach // 48))

        more = _least(lambda n: self.fits(tried(self.plenty, n), near_zero(n), tolerance * 7 / 8))
        places = [*range(min(bottom, 3 * _PHASES) + 1), *near_zero(more)]
        return tried(_least(lambda n: self.fits(tried(n, more), places, tolerance)), more)

    def profile(self, weights: Weights, radius: fmpq, bits: int) -> tuple[Node, int]:
        """G for |x| <= radius with rational weights, and the bits that cancel in it."""
        end, weights = self.end, {k: c / self.level for k, c in weights.items()}
        first = abs(end.gate.ball(arb(end.base)))
        sizes = {k: exponent_of(1 + first + abs(self.value(k * _PHASES))) for k in weights}
        moves = [
            c * (self.value(k * _PHASES + 1) - self.value(k * _PHASES)) for k, c in weights.items()
        ]
        bits += 5 + len(weights).bit_length()
        digits = bits + 8 + max(0, *(exponent_of(move) for move in moves if abs(move) > 1), 0)
        terms = []
        for k, c in weights.items():
            whole = int((self.step * k).floor())
            rung = to_grid(arb(2) ** arb(self.step * k - whole), -digits) * power_of_two(whole)
            weight = to_grid(c, -bits - sizes[k]) * (1 / radius if self.p > 0 else radius)
            terms.append((weight, end.gate(end.base + X * (end.scale * rung / radius**2))))
        return affine(terms), bits + max(
            0, *(exponent_of(c) + sizes[k] for k, c in weights.items())
        )


def _least(fits: Callable[[int], bool]) -> int:
    """The least n that fits, if all larger ones do."""
    low, high = -1, 1
    while not fits(high):
        low, high = high, 2 * high
        if high > 2048:
            raise InputError("found no ladder of these gates for |x| or the threshold")
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if fits(middle) else (middle, high)
    return high


def _design(end: FarEnd, growth: fmpq | None, p: fmpq, tolerance: fmpq) -> _Design:
    """The widest step whose ripple is small. Its logarithm is about proportional to 1/step."""
    bits = bits_in(tolerance)
    if end.holds(-p):
        return _Design(end, growth, p, fmpq(1), bits)
    step = 2 * pi * pi / log(2) ** 2 / (bits + 1) * (1.1 if end.algebraic else 0.55)
    for candidate in _STEPS:
        if float(candidate) <= step:
            design = _Design(end, growth, p, candidate, bits)
            if not design.ripple.is_finite():
                raise InputError(
                    f"{end.gate.name} seems to be a polynomial, which cannot build |x| "
                    "(Proposition 3.1(a))"
                )
            if design.ripple < tolerance * 3 / 4:
                return design
            step = float(candidate) * max(0.5, (2 - exponent_of(design.ripple)) / (bits + 1))
    raise InputError(f"found no ladder of {end.gate.name} gates with {bits} bits")


def _cuts(end: FarEnd, lowest: fmpq, radius: fmpq) -> tuple[tuple[fmpq, ...], fmpq]:
    """Cuts that recur in each octave of y, and the reach that the gate's discs allow on them."""
    with working(64):
        marks = [to_grid(arb(2) ** fmpq(i, end.cells), -10) for i in range(end.cells + 1)]
    octaves = range(magnitude(lowest), 2 * magnitude(radius))
    cuts = (*(mark * power_of_two(k) for k in octaves for mark in marks[:-1]), radius**2)
    return cuts, end.share * min((b + a) / (b - a) for a, b in pairwise(marks))


def ladder(end: FarEnd, inner: fmpq, radius: fmpq, tolerance: fmpq) -> Fact[Close]:
    """|x| up to `radius` if `inner` is 0, else signum x for |x| from `inner` to `radius`.

    All three are powers of two. The circuit has a square and, for signum, a product.
    """
    odd = inner > 0
    p = HALF if odd else -HALF
    wanted = min(tolerance if odd else tolerance / radius, fmpq(1, 2)) * fmpq(5 if odd else 7, 8)
    for _ in range(4):
        bits = bits_in(wanted)
        octaves = 2 * magnitude(radius / inner) if odd else 2 * bits
        RUNGS.check(0 if end.holds(-p) else octaves * bits // 32)
        precision = 4 * (bits + octaves) + 256
        growth = end.growth(precision) if end.algebraic else None
        precision += int(max(growth or ZERO, ZERO).ceil()) * (4 * bits + octaves + 256)
        with working(precision):
            design = _design(end, growth, p, wanted)
            weights = design.shortest(octaves, wanted)
            profile, cancelled = design.profile(weights, radius, bits)
            slope = sum((abs(c) * design.rung(k) for k, c in weights.items()), arb(1))
            slope *= abs(end.scale) * (1 + abs(design.value(0))) / abs(design.level)
        flat = power_of_two(-max(2 * bits + 8, bits + 8 + exponent_of(slope)))
        cuts, reach = _cuts(end, inner**2 if odd else flat * radius**2, radius)
        count = ceil((cancelled + 8) * log(2) / log(float(reach)))
        side = Interval(inner, radius)
        fact = layer.ladder(profile, odd, side, cuts, reach, count, cancelled + count + 64)
        if fact.claim.error <= tolerance:
            return fact
        wanted /= 4
    raise InputError(f"certified no ladder of {end.gate.name} gates with {bits} bits")
