"""What a search over a box is after."""

from abc import ABC, abstractmethod
from copy import copy
from dataclasses import dataclass

from flint import fmpq

from symcirc.kernel.claims import Enclosure, Value
from symcirc.kernel.facts import Fact
from symcirc.kernel.interval import Interval
from symcirc.kernel.numbers import INF, ZERO, power_of_two
from symcirc.search.budget import Stall


class Goal(ABC):
    """The band in which f is to be enclosed. It may widen as higher and lower values are seen."""

    fixed = False  # whether the band stays the same whatever is seen
    bits = 20  # the relative accuracy that point values need

    def __init__(self) -> None:
        self.low: Fact[Value] | None = None  # the lowest value seen: f <= its upper end there
        self.high: Fact[Value] | None = None
        self._band: Interval | None = None  # as long as nothing new is seen

    def see(self, value: Fact[Value]) -> None:
        """Take note of a point value."""
        lower, higher = self._beats(value.claim.values)
        self.low, self.high = value if lower else self.low, value if higher else self.high
        self._band = None

    def fresh(self) -> "Goal":
        """The same goal, with nothing seen."""
        goal = copy(self)
        goal.low = goal.high = goal._band = None
        return goal

    def wants(self, values: Interval) -> bool:
        """Whether a point value would be a new extreme."""
        return any(self._beats(values))

    def _beats(self, new: Interval) -> tuple[bool, bool]:
        if self.low is None or self.high is None:
            return True, True
        low, high = self.low.claim.values, self.high.claim.values
        lower = (new.upper, not new.upper_open) < (low.upper, not low.upper_open)
        return lower, new.ends[0] > high.ends[0]

    @property
    def least(self) -> fmpq | None:
        """A number that f goes down to, or below."""
        bound = self.low.claim.values.upper if self.low else INF
        return bound if isinstance(bound, fmpq) else None

    @property
    def most(self) -> fmpq | None:
        """A number that f goes up to, or above."""
        bound = self.high.claim.values.lower if self.high else INF
        return bound if isinstance(bound, fmpq) else None

    @property
    def attained(self) -> fmpq:
        """A number that |f| reaches."""
        return max(ZERO, self.most or ZERO, -(self.least or ZERO))

    @property
    def lost(self) -> bool:
        """Whether a value already seen puts the goal out of reach, so that the search can stop."""
        return False

    @abstractmethod
    def band(self) -> Interval:
        """A cell is finished when f is enclosed in this interval on it."""

    def slack(self) -> fmpq | None:
        """How far the band reaches beyond the values seen; None if the band is fixed."""
        return self.attained * power_of_two(-self.bits) * fmpq(7, 8)


class Norm(Goal):
    """sup |f| to a relative accuracy of 2^-bits."""

    def __init__(self, bits: int) -> None:
        super().__init__()
        self.bits = bits

    def band(self) -> Interval:
        self._band = self._band or self._widened()
        return self._band

    def _widened(self) -> Interval:
        reach = self.attained + (self.slack() or ZERO)
        return Interval(-reach, reach)


class Range(Norm):
    """inf f and sup f, each to within 2^-bits sup |f|."""

    def _widened(self) -> Interval:
        slack, ends = self.slack() or ZERO, (self.least or ZERO, self.most or ZERO)
        return Interval(min(ends) - slack, max(ends) + slack)


class Inside(Goal):
    """f stays in a given interval."""

    fixed = True

    def __init__(self, values: Interval) -> None:
        super().__init__()
        self.values = values

    @property
    def counterexample(self) -> Fact[Value] | None:
        seen = (value for value in (self.low, self.high) if value)
        return next((v for v in seen if v.claim.values.meet(self.values) is None), None)

    @property
    def lost(self) -> bool:
        return self.counterexample is not None

    def band(self) -> Interval:
        return self.values

    def slack(self) -> None:
        return None


@dataclass(frozen=True)
class Outcome:
    """The best enclosure of f on the whole box, if any, and why it misses the band, if it does."""

    enclosure: Fact[Enclosure] | None
    stall: Stall | None = None
