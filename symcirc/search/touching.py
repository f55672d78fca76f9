"""Enclosures on a box that can reach the very end of a band, which no rounded bound does."""

from collections.abc import Callable
from contextlib import suppress

from symcirc.kernel.claims import Enclosure
from symcirc.kernel.errors import LimitError, Rejected
from symcirc.kernel.evaluate import derivative, unfold
from symcirc.kernel.facts import Fact
from symcirc.kernel.graph import Node, constant
from symcirc.kernel.interval import NONNEGATIVE, Box
from symcirc.kernel.numbers import ZERO, exact
from symcirc.kernel.rules import boxes, enclose
from symcirc.search.budget import Budget
from symcirc.search.cell import simplest
from symcirc.search.goals import Goal, Inside, Outcome
from symcirc.search.probe import Probe, Stuck, member

Found = Fact[Enclosure] | None
Explore = Callable[[Node, Box, Goal, Budget], Outcome]


class Exact:
    """Interval arithmetic, convexity and monotonicity. `explore` bounds the function on a face."""

    def __init__(self, whole: Box, probe: Probe, explore: Explore) -> None:
        self.whole, self.probe, self.explore = whole, probe, explore
        self.f, self.goal, self.is_light = probe.f, probe.goal, probe.cost == 1
        self.patience = 400  # the failures still allowed while the bound is touched

    def by_intervals(self, box: Box, f: Node | None = None) -> Found:
        try:
            return enclose.intervals(f or self.f, box, self.probe.precision)
        except Rejected:
            return None

    def first(self, box: Box) -> Found:
        """What is worth trying on a bounded box before any subdivision."""
        if self.goal.fixed and self.is_light and box != self.whole and not self.probe.touches():
            point = self._simplest(box)
            if all(x.rational is not None and x.rational in box[name] for name, x in point.items()):
                self.probe.look(point)
        if self.probe.touches() and (fact := self.attempt(box)):
            return fact
        return self.by_intervals(box) if self.is_light else None

    def attempt(self, box: Box) -> Found:
        """An enclosure inside the band, if one of the methods gives it."""
        fact = self.by_intervals(box)
        if not self.probe.fits(fact) and self.probe.touches():
            fact = self._by_calculus(box, fact) if self.is_light else None
            self.patience += 2 if fact else -1
            if self.patience < 0:
                raise Stuck(self.probe.trouble, box)
        return fact if self.probe.fits(fact) else None

    def _by_calculus(self, box: Box, crude: Found) -> Found:
        closed = boxes.closure(box)
        if defined := crude if closed == box else self.by_intervals(closed):
            for method in (self._by_convexity, self._by_faces):
                with suppress(Rejected, LimitError):
                    if self.probe.fits(fact := method(box, defined)):
                        return fact
        return None

    def _simplest(self, box: Box) -> dict[str, Node]:
        """The likeliest point for a bound to be touched."""
        point = {name: member(side, ZERO, 1) for name, side in box.items()}
        for name in self.probe.axes(box):
            point[name] = simplest(exact(box[name].lower), exact(box[name].upper))
        return {name: constant(x) for name, x in point.items()}

    def _by_convexity(self, box: Box, defined: Fact[Enclosure]) -> Found:
        band, precision = self.goal.band(), self.probe.precision
        flat = enclose.exact_value(self.f, tuple(self._simplest(box).items()), precision)
        upward = not defined.claim.values.above(band.lower, band.lower_open)
        return boxes.convex(defined, flat, upward, precision)

    def _by_faces(self, box: Box, defined: Fact[Enclosure]) -> Found:
        for name in self.probe.axes(box):
            slope = self.by_intervals(box, derivative(unfold(self.f), name))
            if slope and any(slope.claim.values.within(s) for s in (NONNEGATIVE, -NONNEGATIVE)):
                ends = []
                for face in boxes.faces(box, name):
                    relay = Inside(self.goal.band())
                    end = self.explore(
                        self.f, face, relay, self.probe.budget.portion(200)
                    ).enclosure
                    if relay.counterexample and face.within(self.whole):
                        self.goal.see(relay.counterexample)
                    if end is None or not self.probe.fits(end):
                        return None
                    ends.append(end)
                return boxes.monotone(box, name, defined, slope, tuple(ends))
        return None
