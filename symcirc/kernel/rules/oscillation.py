"""How often a function of one input swings: lower bounds, from values at rational points."""

from collections.abc import Sequence
from itertools import pairwise

from flint import fmpq

from symcirc.kernel.claims import Measure, Phrase, Subject
from symcirc.kernel.errors import require
from symcirc.kernel.evaluate import Intervals, unfold, value_at
from symcirc.kernel.facts import rule
from symcirc.kernel.gates import Polynomial, Power
from symcirc.kernel.gates.base import Increasing
from symcirc.kernel.gates.circular import Tan, Wave
from symcirc.kernel.graph import Node, constant, order, variable
from symcirc.kernel.interval import Interval
from symcirc.kernel.limits import Limit
from symcirc.kernel.measure import gates
from symcirc.kernel.numbers import ZERO, Extended, working

WORK = Limit("points times nodes times (1 + precision/256)^2 in one alternation", 1 << 24)
_CONTINUOUS = (Increasing, Polynomial, Power, Wave, Tan)  # where defined; so are the 1-splines


def values_at(f: Node, name: str, points: Sequence[fmpq], precision: int) -> list[Interval]:
    """Enclosures of f at the points."""
    WORK.check(len(points) * len(order(f)) * (1 + precision // 256) ** 2)
    require(f.inputs <= variable(name).inputs, "f has another input")
    with working(precision):
        return [value_at(f, {name: x}) for x in points]


def swing(values: Sequence[Interval]) -> Extended:
    """The largest h such that the values are in turn >= h and <= -h, starting with either."""
    lows = [
        [(v if (k + first) % 2 else -v).lower for k, v in enumerate(values)] for first in (0, 1)
    ]
    return max(min(low, default=ZERO) for low in lows)


def increasing(points: Sequence[fmpq]) -> bool:
    return all(a < b for a, b in pairwise(points))


class SignChanges(Subject, frozen=True):
    f: Node
    name: str
    over: Interval
    margin: fmpq

    @property
    def label(self) -> str:
        return "sign changes"

    def phrase(self) -> Phrase:
        yield from ("the number of times that ", self.f, " passes between at least ", self.margin)
        yield from (" and at most ", -self.margin, f" as {self.name} runs through ", self.over)


@rule
def sign_changes(
    f: Node, name: str, over: Interval, margin: fmpq, points: tuple[fmpq, ...], precision: int
) -> Measure:
    """At t + 1 increasing points, f is in turn >= margin > 0 and <= -margin: t changes or more."""
    require(margin > 0, "the margin must be positive")
    require(increasing(points) and all(x in over for x in points), "a point is out of place")
    values = values_at(f, name, points, precision)
    require(not points or swing(values) >= margin, "f does not alternate")
    return Measure(SignChanges(f, name, over, margin), constant(max(len(points) - 1, 0)), None)


class Oscillations(Subject, frozen=True):
    f: Node
    name: str
    over: Interval
    epsilon: fmpq

    @property
    def label(self) -> str:
        return "oscillations"

    def phrase(self) -> Phrase:
        yield from ("the number of times that ", self.f, " oscillates with height and spacing ")
        yield from (self.epsilon, f" for {self.name} in ", self.over)


@rule
def oscillations(
    f: Node,
    name: str,
    over: Interval,
    epsilon: fmpq,
    level: fmpq,
    crossings: tuple[tuple[fmpq, fmpq], ...],
    peaks: tuple[fmpq, ...],
    precision: int,
) -> Measure:
    """The largest t for which f ε-oscillates t times (DasGupta and Schnitger, Definition 3.2).

    Each of the t + 1 `crossings` is an interval [a, b] on which f is defined, with `level` between
    f(a) and f(b). No gate has a jump, so f equals the level somewhere in it. Crossings are ε or
    more apart, and between each two lies one of the t `peaks`, where f is ε or more from the
    level. So the number is at least t. The spacing keeps it at most the length of `over` / ε.
    """
    require(epsilon > 0, "epsilon must be positive")
    require(len(peaks) == max(len(crossings) - 1, 0), "each two crossings need one peak")
    for gate in gates(unfold(f)):
        continuous = isinstance(gate, _CONTINUOUS) or getattr(gate, "continuous", False)
        require(continuous, f"{gate.name} is not known to be continuous")
    for ((_, left), (right, _)), peak in zip(pairwise(crossings), peaks, strict=True):
        require(left <= peak <= right and right - left >= epsilon, "two crossings are too close")
    for value in values_at(f - level, name, peaks, precision):
        require(abs(value).above(epsilon), "a peak is too low")
    values = values_at(f - level, name, [x for pair in crossings for x in pair], precision)
    for index, (a, b) in enumerate(crossings):
        require(a in over and b in over, "a crossing is outside the interval")
        require(swing(values[2 * index : 2 * index + 2]) >= ZERO, "f may not cross the level")
        with working(precision):
            Intervals({name: Interval(a, b)}).walk(f)
    most = fmpq((2 * over.radius / epsilon).floor())
    return Measure(Oscillations(f, name, over, epsilon), constant(len(peaks)), constant(most))
