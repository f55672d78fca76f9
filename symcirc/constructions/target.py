"""What a gate offers as a building material: a smooth point, two limits, or a tame far end."""

from dataclasses import dataclass
from functools import lru_cache

from flint import arb, arb_series, fmpq

from symcirc.formats import values
from symcirc.formats.values import FunctionLike
from symcirc.kernel import measure
from symcirc.kernel.errors import InputError, Rejected
from symcirc.kernel.evaluate import unfold
from symcirc.kernel.gates import Formula, Gate, Polynomial, Power, TwoPiece
from symcirc.kernel.graph import X, constant
from symcirc.kernel.interval import LINE, Box, Interval
from symcirc.kernel.numbers import (
    INF,
    ONE,
    ZERO,
    coefficients,
    finite,
    magnitude,
    power_of_two,
    working,
)
from symcirc.kernel.survey import Survey, widened

DISC = fmpq(1, 8)  # the radius of the complex disc about a smooth point
_CENTRES = [fmpq(n, 4) for n in (0, 4, 8, 16, 32, 12, -4, -8, 2, 1, -16, -12)]
# The widest disc that a gate allows far out, as a share of its centre; and the cells in an octave.
_DISCS = ((fmpq(15, 16), 1), (fmpq(3, 8), 3), (fmpq(1, 8), 8), (fmpq(1, 32), 32))


def bits_in(tolerance: fmpq) -> int:
    """The least s >= 0 with 2^-s <= tolerance."""
    return max(0, -magnitude(floor_of_two(tolerance)))


def floor_of_two(number: fmpq) -> fmpq:
    """The largest power of two that is at most a positive number."""
    power = power_of_two(magnitude(number))
    return power if power <= number else power / 2


def ceiling_of_two(number: fmpq) -> fmpq:
    return 1 / floor_of_two(1 / number)


def as_polynomial(gate: Gate, most: int) -> list[fmpq] | None:
    """The coefficients, if the gate is a polynomial or natural power of at most this degree."""
    if isinstance(gate, Power) and gate.total and gate.integer and gate.integer <= most:
        return [ZERO] * gate.integer + [ONE]
    return list(gate.numbers) if isinstance(gate, Polynomial) and gate.degree <= most else None


def target_gate(value: FunctionLike) -> Gate | None:
    """The gate to build from, or None for 1-splines. One that is provably too weak is refused."""
    if isinstance(value, str) and value.strip().lower() in ("spline", "splines"):
        return None
    gate = values.gate(value)
    body = unfold(gate(X))
    parts = measure.gates(body)
    kinks = [part for part in parts if isinstance(part, TwoPiece)]
    if not all(
        isinstance(p, Polynomial | TwoPiece) or (isinstance(p, Power) and p.total) for p in parts
    ):
        return gate
    if not kinks:
        why = "a polynomial gate misses |x| by s^-O(d) at size s and depth d (Proposition 3.1(a))"
    elif len(kinks) < len(parts) or measure.has_products(body) or any(k.degree > 1 for k in kinks):
        why = "it is one piecewise polynomial; ask for gate='spline', the class of Definition 1.5"
    elif all(kink.continuous for kink in kinks):
        why = "a linear spline misses x^2 by s^-O(d) at size s and depth d (Proposition 3.1(b))"
    else:
        why = "linear pieces miss x^2 by s^-O(d) on real inputs (Proposition 3.1(b), Remark 3.2(c))"
    raise InputError(f"{gate.name} cannot simulate other gates: {why}")


def taylor_coefficients(gate: Gate, centre: fmpq, count: int, precision: int) -> list[arb]:
    with working(precision, count):
        return coefficients(gate.series(arb_series([arb(centre), 1], prec=count)), count)


@lru_cache(maxsize=256)
def smooth_point(gate: Gate, degree: int) -> fmpq:
    """A point with Definition 1.2's margin, at which no Taylor coefficient up to `degree` is 0.

    A rational value there is preferred, since it keeps the thresholds short.
    """
    near = sorted(_CENTRES, key=lambda centre: gate(constant(centre)).rational is None)
    for centre in (*near, *(fmpq(sign * 3**k) for k in range(2, 64) for sign in (1, -1))):
        try:
            with working(128):
                Survey(Box({}), (), ()).steady(gate, widened(Interval.point(centre), DISC))
                gate.disc(arb(centre, 2 * DISC))
            series = taylor_coefficients(gate, centre, degree + 1, 128 + 8 * degree)
        except Rejected:
            continue
        if all(a != 0 for a in series[1:]):
            return centre
    raise InputError(
        f"{gate.name} cannot build a polynomial of degree {degree}: found no point where it is "
        "smooth in the sense of Definition 2.2 and has the margin of Definition 1.2"
    )


def limits(gate: Gate, tolerance: fmpq) -> tuple[fmpq, fmpq, fmpq] | None:
    """For a built-in gate with two limits: Y, and its values below -Y and above Y.

    Beyond Y the gate moves by less than `tolerance` times the distance between the two.
    """
    bits = bits_in(tolerance)
    with working(bits + 64):
        if isinstance(gate, Formula) or not gate.total or not gate.enclose(LINE).is_bounded:
            return None
        for exponent in range(bits + 64):
            far = power_of_two(exponent)
            low, high = gate.enclose(Interval(-INF, -far)), gate.enclose(Interval(far, INF))
            if 2 * max(low.radius, high.radius) < tolerance * abs(high.middle - low.middle):
                return far, low.middle, high.middle
    return None


@dataclass(frozen=True)
class FarEnd:
    """γ(base + scale y) is analytic for y >= 0, on discs that grow with y.

    It behaves like a series in falling powers of y if it is `algebraic`, and otherwise tends to a
    limit faster than any power.
    """

    gate: Gate
    base: fmpq
    scale: fmpq
    algebraic: bool
    share: fmpq
    cells: int

    def growth(self, bits: int) -> fmpq:
        """The leading power of y that is not constant, to about `bits` bits; 0 for a logarithm."""
        far = self.scale * power_of_two(bits + 16)
        for spare in (3, 12, 72):  # A quotient's derivative may cancel to many powers of y.
            near, beyond = (
                taylor_coefficients(self.gate, y, 2, spare * bits)[1] for y in (far, 2 * far)
            )
            if min(near.rel_accuracy_bits(), beyond.rel_accuracy_bits()) > bits + 16:
                break
        with working(bits + 64):
            found = (1 + finite((beyond / near).log()) / arb.const_log2()).mid().fmpq()
        half = fmpq((2 * found + fmpq(1, 2)).floor(), 2)
        return half if abs(found - half) < power_of_two(-bits // 2) else found

    def holds(self, power: fmpq) -> bool:
        """Whether y^power is among the falling powers of the series."""
        return self.algebraic and (above := self.growth(128) - power) >= 0 and above.q == 1


def _tame(gate: Gate, centre: fmpq, share: fmpq) -> bool:
    try:
        return gate.disc(arb(centre, centre * share)).rad() < (2**16 + abs(centre)) ** 64
    except Rejected:
        return False


@lru_cache(maxsize=64)
def far_end(gate: Gate) -> FarEnd:
    """The direction in which a gate is tame, and a start beyond all of its singularities."""
    far = power_of_two(80)
    for sign in (1, -1):
        with working(256):
            found = [d for d in _DISCS if _tame(gate, sign * far, d[0] * fmpq(33, 32))]
            if not found:
                continue
            (share, cells), last = found[0], far
            while last > 1 and _tame(
                gate, sign * (nearer := (last / (1 + share)).floor() + ZERO), share
            ):
                last = nearer
        slope = taylor_coefficients(gate, sign * far, 2, 1 << 14)[1]
        if not abs(slope) > far**-64:
            if not slope.is_zero():
                base = ZERO if last <= 1 and gate.total else 2 * ceiling_of_two(last + 1)
                return FarEnd(gate, sign * base, fmpq(sign), False, share, cells)
        else:
            # Far from complex singularities, the ladder sees them nearly on the real line.
            base = sign * (2 if isinstance(gate, Power) else 8) * ceiling_of_two(max(last, ONE))
            return FarEnd(gate, base, base, True, share, cells)
    raise InputError(
        f"{gate.name} is not known to be powerful (Definition 3.1): it builds polynomials, but no "
        "way was found to build |x| or the threshold from it"
    )
