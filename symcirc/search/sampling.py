"""Point values for a one-input search, each at the precision that it needs."""

from contextlib import suppress

from flint import fmpq

from symcirc.kernel.claims import Value
from symcirc.kernel.errors import LimitError, Rejected, Undefined
from symcirc.kernel.facts import Fact
from symcirc.kernel.interval import Interval
from symcirc.kernel.numbers import ZERO, exact, power_of_two
from symcirc.kernel.rules import enclose
from symcirc.search import obstacles
from symcirc.search.cell import Cell, Stuck
from symcirc.search.goals import Goal


class Sampler:
    """Shows a goal point values, and remembers the precision that the function takes."""

    def __init__(self, goal: Goal, precision: int, most: int) -> None:
        self.goal, self.precision, self.most = goal, precision, most

    @property
    def levels(self) -> list[fmpq]:
        """The finite ends of the band."""
        return [end for end, _ in self.goal.band().ends if isinstance(end, fmpq)]

    def gap(self, values: Interval) -> fmpq | None:
        """How far a value is from the nearest end of the band, if both are finite."""
        gaps = [abs(values - Interval.point(level)).lower for level in self.levels]
        return exact(min(gaps)) if gaps and values.is_bounded else None

    def meets_level(self, cell: Cell, x: fmpq) -> bool:
        return any(obstacles.equals(cell.g, cell, x, level) for level in self.levels)

    def sample(self, cell: Cell, x: fmpq, precision: int = 0) -> Fact[Value] | None:
        """The value at x. `Stuck` if there certainly is none."""
        goal, fact = self.goal, None
        precision = max(precision, self.precision)
        # A value lost in rounding is chased in the first cell, and where a verdict may hang on it.
        most = self.most + 4 * x.height_bits() if goal.fixed or cell.depth == 0 else 2 * precision
        while True:
            with suppress(Rejected):
                fact = enclose.value(cell.g, cell.point(x), precision)
                if self._is_sharp(fact.claim.values):
                    self.precision = max(self.precision, min(precision, 1024))
                    break
            if precision >= (most if fact else self.most + 4 * x.height_bits()) or (
                precision >= 256 and goal.fixed and self.meets_level(cell, x)
            ):
                break
            precision *= 2
        if fact is None or (goal.fixed and self.gap(fact.claim.values) == ZERO):
            try:
                fact = enclose.exact_value(cell.g, cell.point(x), precision)
            except Undefined as error:
                if fact is None and not obstacles.has_limit(cell, x):
                    raise Stuck(str(error), Interval.point(x)) from None
            except (Rejected, LimitError):
                pass
        if fact and goal.wants(fact.claim.values):
            goal.see(cell.lifted_value(fact))
            if not goal.fixed and not fact.claim.values.is_bounded and goal.attained:
                raise Stuck("the values are too large to hold", Interval.point(x))
        return fact

    def _is_sharp(self, values: Interval) -> bool:
        if not values.is_bounded:
            return ZERO not in values
        if self.goal.fixed:
            gap = self.gap(values)
            return gap is None or values.radius <= gap / 1024
        scale = max(self.goal.attained, exact(abs(values).lower))
        return values.radius <= scale * power_of_two(-self.goal.bits - 10)
