"""sin, cos, tan, asin and atan. The constant π is 4 atan 1.

Each `disc` states a bound on |g(c + w) - g(c)| for complex |w| <= r.
"""

from typing import ClassVar

from flint import arb, arb_series, fmpq

from symcirc.kernel.errors import require
from symcirc.kernel.gates.base import Gate, Increasing, centred, spread
from symcirc.kernel.graph import Node, constant, terms
from symcirc.kernel.interval import Interval
from symcirc.kernel.numbers import HALF, ONE, ZERO, ends, exact, finite

UNIT = Interval(-ONE, ONE)


class Atan(Increasing):
    kind = sympy = "atan"
    latex = r"\arctan"
    exact = ((ZERO, ZERO),)

    def value(self, u: arb) -> arb:
        return u.atan()

    def enclose(self, u: Interval) -> Interval:
        limit = ends(arb.pi() / 2)[1]
        result = super().enclose(u).meet(Interval(-limit, limit, True, True))
        assert result is not None
        return result

    def fold(self, arg: Node) -> Node | None:
        return -self(-arg) if arg.rational is not None and arg.rational < 0 else super().fold(arg)

    def disc(self, u: arb) -> arb:
        """At most 1/(d - r) - 1/d for r < d = |c ± i|, by integrating 1 / ((z - i)(z + i))."""
        c, r = spread(u)
        d = (1 + c * c).sqrt()
        require(r < d, "atan has a complex branch point nearby")
        return centred(c.atan(), r / (d * (d - r)))

    def series(self, u: arb_series) -> arb_series:
        return u.atan()

    def derivative(self, u: Node) -> Node:
        return (1 + u**2) ** -1


ATAN = Atan()
QUARTER_PI = ATAN(constant(1))
PI = 4 * QUARTER_PI


def _half_turns(arg: Node) -> fmpq | None:
    """The rational q, if the node is qπ."""
    weighted, offset = terms(arg)
    if offset or any(node is not QUARTER_PI for _, node in weighted):
        return None
    return weighted[0][0] / 4 if weighted else ZERO


def _may_hold(u: Interval, first: fmpq, period: int) -> bool:
    """False only if `u` holds none of the points π(first + k period)."""
    if not u.is_bounded:
        return True
    lower, upper = (arb(exact(end)) / arb.pi() for end in (u.lower, u.upper))
    least, most = ends((lower - first) / period)[0], ends((upper - first) / period)[1]
    return not (isinstance(least, fmpq) and isinstance(most, fmpq) and least.ceil() > most.floor())


class Wave(Gate):
    """sin(u + π phase)."""

    phase: ClassVar[fmpq]

    def fold(self, arg: Node) -> Node | None:
        if (q := _half_turns(arg)) is None or (twelfths := 12 * (q + self.phase)).q != 1:
            return None
        half, rest = divmod(int(twelfths.p % 24), 12)
        radicand = {0: 0, 2: 1, 3: 2, 4: 3, 6: 4}.get(min(rest, 12 - rest))
        return None if radicand is None else constant(radicand) ** HALF * (-HALF if half else HALF)

    def enclose(self, u: Interval) -> Interval:
        """The hull of the values at the ends, and of the crests and troughs between them."""
        if not u.is_bounded:
            return UNIT
        values = [bound for end in (u.lower, u.upper) for bound in ends(self.ball(arb(exact(end))))]
        values += [top for top in (ONE, -ONE) if _may_hold(u, top / 2 - self.phase, 2)]
        return Interval(max(min(values), -ONE), min(max(values), ONE))

    def disc(self, u: arb) -> arb:
        """g(c + w) = g(c) cos w + g'(c) sin w, so at most |g(c)| (cosh r - 1) + sinh r."""
        c, r = spread(u)
        middle = self.ball(c)
        return centred(middle, abs(middle) * (r.cosh() - 1) + r.sinh())


class Sin(Wave):
    kind = sympy = "sin"
    latex, phase = r"\sin", ZERO

    def ball(self, u: arb) -> arb:
        return finite(u.sin())

    def series(self, u: arb_series) -> arb_series:
        return u.sin()

    def derivative(self, u: Node) -> Node:
        return COS(u)


class Cos(Wave):
    kind = sympy = "cos"
    latex, phase = r"\cos", HALF

    def ball(self, u: arb) -> arb:
        return finite(u.cos())

    def series(self, u: arb_series) -> arb_series:
        return u.cos()

    def derivative(self, u: Node) -> Node:
        return -SIN(u)


class Tan(Gate):
    kind = sympy = "tan"
    latex, total = r"\tan", False

    def fold(self, arg: Node) -> Node | None:
        if (q := _half_turns(arg)) is None or (4 * q).q != 1 or (4 * q).p % 4 == 2:
            return None
        return constant([0, 1, 0, -1][int((4 * q).p % 4)])

    def enclose(self, u: Interval) -> Interval:
        """Between two poles tan increases."""
        if _may_hold(u, HALF, 1):
            raise self.undefined()
        return Interval(ends(arb(exact(u.lower)).tan())[0], ends(arb(exact(u.upper)).tan())[1])

    def disc(self, u: arb) -> arb:
        """At most tan(a + r) - tan a for tan a = |tan c|, whose Taylor series is a majorant."""
        c, r = spread(u)
        middle = finite(c.tan())
        reach = middle.abs_upper().atan() + r
        require(2 * reach < arb.pi(), "tan has a pole nearby")
        return centred(middle, reach.tan() - middle.abs_upper())

    def series(self, u: arb_series) -> arb_series:
        require(u[0].cos() != 0, "tan has a pole nearby")
        return u.tan()

    def derivative(self, u: Node) -> Node:
        return 1 + self(u) ** 2


class Asin(Increasing):
    kind = sympy = "asin"
    latex = r"\arcsin"
    total, domain, exact = False, UNIT, ((ZERO, ZERO),)
    image = Interval(fmpq(-11, 7), fmpq(11, 7))

    def value(self, u: arb) -> arb:
        return u.asin()

    def fold(self, arg: Node) -> Node | None:
        for sine, turns in ((ONE, HALF), (HALF, fmpq(1, 6))):
            if arg.rational in (sine, -sine):
                return PI * (turns if arg.rational == sine else -turns)
        return super().fold(arg)

    def disc(self, u: arb) -> arb:
        """At most asin(|c| + r) - asin |c|, since the series at 0 has no negative coefficient."""
        c, r = spread(u)
        require(abs(c) + r < 1, "asin has a branch point nearby")
        return centred(c.asin(), (abs(c) + r).asin() - abs(c).asin())

    def series(self, u: arb_series) -> arb_series:
        require(abs(u[0]) < 1, "asin has a branch point nearby")
        return u.asin()

    def derivative(self, u: Node) -> Node:
        return (1 - u**2) ** -HALF


SIN, COS, TAN, ASIN = Sin(), Cos(), Tan(), Asin()
