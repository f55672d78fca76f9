"""Guessed values of a function of one input, for the searches that fit something to it."""

from flint import arb, ctx, fmpq

from symcirc.kernel.claims import Span
from symcirc.kernel.errors import InputError, Rejected
from symcirc.kernel.evaluate import Balls, Intervals, unfold, value_at
from symcirc.kernel.gates import TwoPiece
from symcirc.kernel.graph import Apply, Input, Node, constant, order, terms
from symcirc.kernel.interval import Interval
from symcirc.kernel.numbers import INF, ONE, exact, magnitude, power_of_two, working
from symcirc.search import points


class Sampler:
    """f at points, at the `working` precision."""

    def __init__(self, f: Node, name: str) -> None:
        self.f, self.name, self._nodes = f, name, order(f)

    def __call__(self, x: arb | fmpq) -> arb:
        """The value at x, or just beside x if f seems to have a limit there."""
        try:
            return Balls({self.name: arb(x)}).run(self._nodes, {})[self.f]
        except Rejected:
            return self._carefully(x if isinstance(x, fmpq) else x.mid().fmpq())

    def _carefully(self, x: fmpq) -> arb:
        bits = ctx.prec
        with working(16 * bits):
            try:
                return value_at(self.f, {self.name: x}).ball()
            except Rejected as error:
                reason = str(error)
            for step in (power_of_two(-bits), -power_of_two(-bits)):
                try:
                    near, nearer = (
                        value_at(self.f, {self.name: x + h}).ball()
                        for h in (step, step * abs(step))
                    )
                except Rejected:
                    continue
                if abs(near - nearer) < power_of_two(-bits // 4):
                    return nearer
        raise InputError(f"{self.f} has no value at {self.name} = {_shown(x)}: {reason}")

    def is_defined(self, x: fmpq) -> bool:
        return self.f.total or self.spread(Interval.point(x)) is not None

    def spread(self, side: Interval) -> Interval | None:
        """The values on an interval, by plain interval arithmetic, if that bounds them."""
        try:
            values = Intervals({self.name: side}).run(self._nodes, {})[self.f]
        except Rejected:
            return None
        return values if values.is_bounded else None

    def knots(self) -> list[fmpq]:
        """Where a two-piece gate with an affine argument changes piece, in increasing order."""
        found = set()
        for node in order(unfold(self.f)):
            if isinstance(node, Apply) and isinstance(node.gate, TwoPiece):
                weighted, offset = terms(node.args[0])
                if len(weighted) == 1 and isinstance(weighted[0][1], Input):
                    found.add((node.gate.knot - offset) / weighted[0][0])
        return sorted(found)


def _shown(x: fmpq) -> str:
    return str(constant(x)) if x.height_bits() < 40 else arb(x).str(10, radius=False)


def inner_intervals(spans: tuple[Span, ...], bits: int) -> list[Interval]:
    """Disjoint closed intervals inside the spans, in order, that miss about 2^-bits of each."""
    if any(span.integer for span in spans):
        raise InputError("the domain must be made of intervals of real numbers, not of integers")
    parts: list[Interval] = []
    for part in sorted((_inner(span, bits) for span in spans), key=lambda side: side.lower):
        parts.append(parts.pop().hull(part) if parts and parts[-1].meet(part) else part)
    return parts


def _inner(span: Span, bits: int) -> Interval:
    width = ONE
    if span.lower is not None and span.upper is not None:
        width = exact(points.enclose(span.upper - span.lower, {}, 8).lower)
    if width <= 0:
        raise InputError(f"the domain {span} must have a positive length")
    step = power_of_two(min(magnitude(width), 0) - bits)

    def inward(end: Node, is_open: bool) -> fmpq:
        if end.rational is not None:
            return end.rational + step * is_open
        size = magnitude(exact(points.enclose(end, {}, 8).magnitude) / step)
        return ((exact(points.enclose(end, {}, max(size, 8)).upper) / step).floor() + 1) * step

    return Interval(
        -INF if span.lower is None else inward(span.lower, span.lower_open),
        INF if span.upper is None else -inward(-span.upper, span.upper_open),
    )


def rational_near(x: Node | fmpq, bits: int) -> fmpq:
    """A rational itself, or any other constant to `bits` bits."""
    return x if isinstance(x, fmpq) else points.enclose(x, {}, bits).middle


def to_grid(value: arb | fmpq, exponent: int) -> fmpq:
    """The nearest multiple of 2^exponent to a rational, or to the middle of a ball."""
    step = power_of_two(exponent)
    if isinstance(value, arb):
        value = fmpq(0) if abs(value.mid()) < step / 4 else value.mid().fmpq()
    return (value / step + fmpq(1, 2)).floor() * step


def exponent_of(value: arb) -> int:
    """An integer e with |value| < 2^e."""
    mantissa, exponent = value.abs_upper().man_exp()
    return int(exponent + mantissa.bit_length())
