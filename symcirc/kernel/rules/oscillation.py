"""How often a function of one input swings: lower bounds, from values at rational points."""

from collections.abc import Sequence
from itertools import pairwise

from flint import fmpq

from symcirc.kernel.claims import Enclosure, Measure, Phrase, Span, Subject
from symcirc.kernel.effort import Allowance
from symcirc.kernel.errors import Rejected, require
from symcirc.kernel.evaluate import value_at
from symcirc.kernel.facts import Fact, rule
from symcirc.kernel.gates import Formula, Polynomial, Power
from symcirc.kernel.gates.base import Increasing
from symcirc.kernel.gates.circular import Tan, Wave
from symcirc.kernel.graph import Apply, Node, constant, order, variable
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.limits import Limit
from symcirc.kernel.numbers import ZERO, Extended, working
from symcirc.kernel.sizes import allowance, size

WORK = Limit("points times nodes times (1 + precision/256)^2 in one alternation", 1 << 24)
# These are continuous where they are defined, as are the 1-splines; a formula is if its gates are.
_CONTINUOUS = (Increasing, Polynomial, Power, Wave, Tan, Formula)


def sampling(f: Node, points: int) -> Allowance:
    """The allowance for evaluating f at this many points."""
    return allowance(f, more=lambda: points * size(f) // 8)


def values_at(f: Node, name: str, points: Sequence[fmpq], precision: int) -> list[Interval]:
    """Enclosures of f at the points."""
    WORK.check(len(points) * len(order(f)) * (1 + precision // 256) ** 2)
    require(f.inputs <= variable(name).inputs, "f has another input")
    with working(precision):
        return [value_at(f, {name: x}) for x in points]


def _require_defined(f: Node, box: Box, defined: Fact[Enclosure] | None) -> None:
    shown = defined is not None and defined.claim.f is f and box.within(defined.claim.box)
    require(f.total or shown, "f may be undefined on part of the interval")


def _require_continuous(f: Node) -> None:
    def below(node: Node) -> Sequence[Node]:
        formula = isinstance(node, Apply) and isinstance(node.gate, Formula) and node.gate
        return (*node.args, formula.body) if formula else node.args

    for node in order(f, below=below):
        if isinstance(node, Apply) and node.inputs:
            gate = node.gate
            if not (isinstance(gate, _CONTINUOUS) or getattr(gate, "continuous", False)):
                raise Rejected(f"{gate.name} is not known to be continuous")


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
        yield from (" and at most ", -self.margin)
        yield from (f" as {self.name} runs through ", Span.of(self.over))


@rule
def sign_changes(
    f: Node,
    name: str,
    over: Interval,
    margin: fmpq,
    points: tuple[fmpq, ...],
    precision: int,
    defined: Fact[Enclosure] | None = None,
) -> Measure:
    """At t + 1 increasing points, f is in turn >= margin > 0 and <= -margin: t changes or more.

    Unless its gates are defined everywhere, an enclosure must show f `defined` on all of `over`.
    """
    _require_defined(f, Box({name: over}), defined)
    require(margin > 0, "the margin must be positive")
    require(increasing(points) and all(x in over for x in points), "a point is out of place")
    with sampling(f, len(points)):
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
        yield from (self.epsilon, f" for {self.name} in ", Span.of(self.over))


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
    defined: Fact[Enclosure] | None = None,
) -> Measure:
    """The largest t for which f ε-oscillates t times (DasGupta and Schnitger, Definition 3.2).

    f is `defined` on all of `over`, as in ``sign_changes``. Each of the t + 1 `crossings` is an
    interval [a, b] with `level` between f(a) and f(b). No gate has a jump, so f equals the level
    somewhere in it. Crossings are ε or more apart, and between each two lies one of the t `peaks`,
    where f is ε or more from the level. So the number is at least t. The spacing keeps it at most
    the length of `over` / ε.
    """
    _require_defined(f, Box({name: over}), defined)
    _require_continuous(f)
    require(epsilon > 0, "epsilon must be positive")
    require(len(peaks) == max(len(crossings) - 1, 0), "each two crossings need one peak")
    ends = [x for pair in crossings for x in pair]
    require(all(a <= b for a, b in crossings), "the ends of a crossing are reversed")
    require(all(x in over for x in ends), "a crossing is outside the interval")
    for ((_, left), (right, _)), peak in zip(pairwise(crossings), peaks, strict=True):
        require(left <= peak <= right and right - left >= epsilon, "two crossings are too close")
    with sampling(f - level, len(ends) + len(peaks)):
        heights, values = (values_at(f - level, name, at, precision) for at in (peaks, ends))
    require(all(abs(value).above(epsilon) for value in heights), "a peak is too low")
    for pair in zip(values[::2], values[1::2], strict=True):
        require(swing(pair) >= ZERO, "f may not cross the level")
    most = fmpq((2 * over.radius / epsilon).floor())
    return Measure(Oscillations(f, name, over, epsilon), constant(len(peaks)), constant(most))
