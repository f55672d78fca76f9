"""Powers with a constant exponent.

A natural power is defined everywhere, with 0^0 = 1; a negative integer power away from 0; any
other power for u > 0, and at u = 0 too if the exponent is positive.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

from flint import arb, arb_series, ctx, fmpq

from symcirc.kernel.effort import cost, spend
from symcirc.kernel.errors import Rejected, require
from symcirc.kernel.gates.base import Gate, centred, spread
from symcirc.kernel.gates.exponential import EXP, LN
from symcirc.kernel.graph import Apply, Node, constant, order
from symcirc.kernel.interval import NONNEGATIVE, POSITIVE, End, Interval
from symcirc.kernel.limits import BITS, Limit
from symcirc.kernel.numbers import INF, ONE, ZERO, Infinity, ends, finite, power, working

EXPONENT = Limit("bits in the integer part of an exponent", 64)


class Power(Gate):
    """u^exponent, for a rational or irrational exponent other than 0."""

    kind = "power"

    def __init__(self, exponent: Node) -> None:
        super().__init__((), (exponent,))
        self.exponent, self.rational = exponent, exponent.rational
        q = self.rational
        self.integer = int(q.p) if q is not None and q.q == 1 else None
        if q is not None:
            require(q != 0, "a power gate needs an exponent other than 0")
            EXPONENT.check(q.floor().bit_length())
            self.rising = q > 0
        else:
            require(not exponent.inputs, "a power gate needs a constant exponent")
            nodes = order(exponent)
            self._nest([node.gate for node in nodes if isinstance(node, Apply)], len(nodes))
            with working(256):
                alpha = self._alpha()
                require(not alpha.contains_integer(), "an exponent may be an integer in disguise")
                self.rising = alpha > 0
        self.total = self.integer is not None and self.rising

    @classmethod
    def restore(cls, numbers: Sequence[fmpq], formulas: Sequence[Node]) -> Self:
        [], [exponent] = numbers, formulas
        return cls(exponent)

    @cached_property
    def name(self) -> str:
        if self.integer is None:
            return f"x^({self.exponent})"
        return "1/x" if self.integer == -1 else f"x^{self.integer}"

    def _alpha(self) -> arb:
        from symcirc.kernel.evaluate import Balls

        return arb(self.rational) if self.rational is not None else Balls({}).walk(self.exponent)

    def exactly(self, u: fmpq) -> fmpq | None:
        """The value at `u`, if it is defined and rational."""
        if u == 1 or (u == 0 and self.rising):
            return u
        if u == 0 or (q := self.rational) is None:
            return None
        if q.q != 1:
            if u < 0 or q.q > u.height_bits():
                return None
            root = fmpq(u.p.root(int(q.q)), u.q.root(int(q.q)))
            if power(root, int(q.q)) != u:
                return None
            u = root
        return power(u, int(q.p))

    def fold(self, arg: Node) -> Node | None:
        if isinstance(arg, Apply) and arg.gate == EXP:
            return EXP(self.exponent * arg.args[0])
        value = None if arg.rational is None else self.exactly(arg.rational)
        return None if value is None else constant(value)

    def enclose(self, u: Interval) -> Interval:
        """On each side of 0 a power is monotone, so it is bounded by its values at the ends."""
        if self.integer is None:
            defined = u.within(NONNEGATIVE if self.rising else POSITIVE)
        else:
            defined = self.rising or ZERO not in u
        if not defined:
            raise self.undefined()
        if self.integer is not None and self.integer % 2 == 0:
            u = abs(u)
        parts = []
        if right := u.meet(NONNEGATIVE):
            parts.append(self._on_right(right))
        if u.lower < 0 and (left := (-u).meet(NONNEGATIVE)):
            parts.append(-self._on_right(left))
        return parts[0].hull(parts[-1])

    def _on_right(self, u: Interval) -> Interval:
        least, most = u.ends if self.rising else u.ends[::-1]
        (lower, lower_open), (upper, upper_open) = self._bound(least, 0), self._bound(most, 1)
        if lower <= 0:
            lower, lower_open = ZERO, ZERO not in u
        return Interval(lower, upper, lower_open, upper_open)

    def _bound(self, end: End, side: int) -> End:
        point, is_open = end
        if isinstance(point, Infinity) or point == 0:
            return (ZERO if (point == 0) == self.rising else INF), is_open
        size = point.height_bits() * (abs(self.rational.p) if self.rational is not None else 1)
        short = point == 1 or size <= min(max(1 << 12, 4 * ctx.prec), BITS.most)
        if short and (value := self.exactly(point)) is not None:
            return value, is_open
        return ends(arb(point) ** self._alpha())[side], is_open

    def ball(self, u: arb) -> arb:
        if self.integer == 2:
            return u * u
        if u > 0 or (self.integer is not None and u < 0):
            return finite(u ** self._alpha())
        return super().ball(u)

    def disc(self, u: arb) -> arb:
        """The binomial series is dominated term by term. With a = |c| and exponent α:

        for natural α by (a + r)^α, and otherwise, when r < a, by a^α (1 - r/a)^-|α|.
        """
        c, r = spread(u)
        if self.total:
            return centred(self.ball(c), self.ball(abs(c) + r) - self.ball(abs(c)))
        require(r < (c if self.integer is None else abs(c)), f"{self.name} is singular nearby")
        middle = self.ball(c)
        return centred(middle, middle * (-abs(self._alpha()) * (-r / abs(c)).log1p()).expm1())

    def series(self, u: arb_series) -> arb_series:
        if self.integer is None:
            require(u[0] > 0, f"{self.name} is singular nearby")
            return (u.log() * self._alpha()).exp()
        if not self.rising:
            require(u[0] != 0, f"{self.name} is singular nearby")
            u = u.inv()
        spend(self.integer.bit_length() * cost(terms=ctx.cap) // 2)
        result = u
        for bit in bin(abs(self.integer))[3:]:
            result = result * result * u if bit == "1" else result * result
        return result

    def derivative(self, u: Node) -> Node:
        return self.exponent * u ** (self.exponent - 1)


def raised(base: Node, exponent: Node) -> Node:
    """base^exponent. With a variable exponent it is exp(exponent ln base), so base > 0."""
    if exponent.rational == ONE:
        return base
    if exponent.rational == ZERO:
        return base * 0 + 1
    if not exponent.inputs:
        try:
            return Power(exponent)(base)
        except Rejected:
            pass
    return EXP(exponent * LN(base))
