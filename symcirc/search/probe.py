"""Point values for a search over several inputs, each as sharp as the goal needs."""

from collections.abc import Mapping
from contextlib import suppress

from flint import fmpq

from symcirc.kernel.claims import Enclosure, Value
from symcirc.kernel.errors import LimitError, Rejected, Undefined
from symcirc.kernel.facts import Fact
from symcirc.kernel.graph import Node, constant, order
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.numbers import INF, ZERO, Extended, exact, power_of_two
from symcirc.kernel.rules import enclose
from symcirc.search.budget import Budget, Stall
from symcirc.search.cell import waist
from symcirc.search.goals import Goal


class Stuck(Exception):
    """No more subdivision can help."""

    def __init__(self, why: str, where: Box) -> None:
        self.stall = Stall(where, why)


def member(side: Interval, t: fmpq, bits: int) -> fmpq:
    """The point at t, on a scale from -1 to 1, or one just inside an open end."""
    if not side.is_bounded:
        return waist(side)
    x = side.middle + side.radius * t
    return x if x in side else x - side.radius * t * power_of_two(-bits)


class Probe:
    def __init__(self, f: Node, goal: Goal, budget: Budget) -> None:
        self.f, self.goal, self.budget = f, goal, budget
        self.precision = goal.bits + 64  # the most that a point has needed
        self.undefined: Stall | None = None
        # The cells of the budget that interval arithmetic on one box counts as.
        self.cost = 1 + sum(len(node.args) for node in order(f)) // 200

    def axes(self, box: Box) -> list[str]:
        """The sides along which the function can vary."""
        return [name for name, side in box.items() if name in self.f.inputs and not side.is_point]

    def fits(self, fact: Fact[Enclosure] | None) -> bool:
        return fact is not None and fact.claim.values.within(self.goal.band())

    def look_within(self, box: Box, where: Mapping[str, fmpq]) -> None:
        """Look at the point with these coordinates on a scale from -1 to 1, and 0 for the rest."""
        bits = 2 * self.goal.bits + 16
        self.look({n: constant(member(side, where.get(n, ZERO), bits)) for n, side in box.items()})

    def look(self, point: Mapping[str, Node]) -> None:
        """Show the goal the value at a point, or note that there is none."""
        place, value, precision = tuple(point.items()), None, self.precision
        for _ in range(4):
            with suppress(Rejected):
                value = enclose.value(self.f, place, precision)
                if self._is_sharp(value):
                    self.precision = precision
                    return self.goal.see(value)
            if precision >= self.budget.precision:
                break
            precision = min(3 * precision, self.budget.precision)
        try:
            value = enclose.exact_value(self.f, place, precision)
        except Undefined as error:
            sides = {n: Interval.point(x.rational) for n, x in place if x.rational is not None}
            self.undefined = self.undefined or Stall(Box(sides), str(error))
        except (Rejected, LimitError):
            pass
        return self.goal.see(value) if value else None

    def _is_sharp(self, value: Fact[Value]) -> bool:
        values = value.claim.values
        if not values.is_bounded:
            return False
        scale = max(self.goal.attained, abs(values).lower)
        if self.goal.fixed:
            band = self.goal.band()
            ends = (Interval.point(end) for end, _ in band.ends if isinstance(end, fmpq))
            scale = min((abs(values - end).lower for end in ends), default=INF)
        return values.radius * power_of_two(self.goal.bits + 12) <= scale

    def _gap(self) -> Extended:
        """From the values seen to the nearer end of the band."""
        goal, band = self.goal, self.goal.band()
        if goal.low is None or goal.high is None:
            return INF
        seen = goal.low.claim.values.hull(goal.high.claim.values)
        gaps = [
            outer - inner
            for inner, outer in ((seen.upper, band.upper), (-seen.lower, -band.lower))
            if isinstance(inner, fmpq) and isinstance(outer, fmpq)
        ]
        return max(ZERO, min(gaps)) if gaps else INF

    def room(self) -> fmpq:
        """How loose an enclosure can be at the extremes seen so far; 0 if that is unknown."""
        gap = self._gap()
        return ZERO if gap == INF else exact(gap)

    def touches(self) -> bool:
        """Whether a value lies on an end of the band, where no rounded bound can succeed."""
        return self._gap() == ZERO

    def is_flat(self) -> bool:
        """Whether every value seen so far lies on one end of the band."""
        low, high = self.goal.low, self.goal.high
        return self.touches() and bool(low and high and low.claim.values.meet(high.claim.values))

    @property
    def trouble(self) -> str:
        if self.is_flat() and not self.goal.fixed:
            return "the function cannot be told from zero"
        if self.goal.fixed and (self.touches() or self.room() < power_of_two(-40)):
            return "the bound is touched, or nearly"
        return "the enclosures do not close in, as at a pole or where jumps meet"
