"""The ways to enclose a function of one input on one cell, cheapest and likeliest first."""

from contextlib import suppress
from dataclasses import replace
from typing import Literal

from flint import fmpq

from symcirc.kernel.claims import Enclosure
from symcirc.kernel.errors import LimitError, Rejected
from symcirc.kernel.facts import Fact
from symcirc.kernel.interval import Interval
from symcirc.kernel.numbers import ZERO, exact, magnitude, power_of_two
from symcirc.kernel.rules import enclose
from symcirc.kernel.rules.taylor import Peaked
from symcirc.search import contact, obstacles
from symcirc.search.cell import OFF_CENTRE, Cell, Stuck, smooth
from symcirc.search.obstacles import LIGHT, Prover, anatomy
from symcirc.search.sampling import Sampler

Towards = Literal["inf", "-inf", "lower", "upper"]
_SMALL = Interval(-power_of_two(-32), power_of_two(-32))


class Attempt:
    """The work on one cell. `cell` gathers the best enclosure, and `trouble` what went wrong."""

    def __init__(self, cell: Cell, sampler: Sampler, prover: Prover) -> None:
        self.cell = replace(cell, precision=sampler.precision)
        self.sampler, self.goal, self.prover = sampler, sampler.goal, prover
        self.body, self.trouble = anatomy(cell.g), "the cell is too narrow"

    @property
    def done(self) -> bool:
        return self.goal.lost or self.cell.is_within(self.goal.band())

    def offer(self, fact: Fact[Enclosure] | None) -> bool:
        """Keep an enclosure of the cell's function if it is the best yet; say if it suffices."""
        best = self.cell.best
        if fact and (
            best is None
            or fact.claim.values.within(self.goal.band())
            or fact.claim.values.magnitude <= best.claim.values.magnitude
        ):
            self.cell = replace(self.cell, best=self.cell.lifted(fact))
        return self.done

    def run(self) -> list[Cell]:
        """The cells that replace this one; none if it is finished."""
        cell, body = self.cell, self.body
        if cell.side.is_point:
            return self.single_point()
        if cell.side.is_bounded and not body.kinks and (model := self.model()):
            return self.refine(*model)
        if holes := obstacles.without_holes(cell):
            return holes
        for x, is_open in cell.side.ends if cell.depth == 0 and body.weight <= LIGHT else ():
            if isinstance(x, fmpq) and not is_open:
                self.sampler.sample(cell, x)
        promising = body.weight <= LIGHT or body.kinks or cell.depth >= 6
        if promising or not cell.side.is_bounded or not self.goal.low:
            self.sampler.sample(cell, cell.at(0))
            if self.done or self.crude() or self.far():
                return []
        if body.kinks:
            return obstacles.without_kinks(self.cell, self.prover) or self.cell.halves()
        return [] if cell.depth % 4 == 0 and self.touching() else self.cell.halves()

    def single_point(self) -> list[Cell]:
        cell, x = self.cell, self.cell.side.middle
        if holes := obstacles.without_holes(cell):
            return holes
        value = self.sampler.sample(cell, x)
        if self.offer(enclose.at_point(value) if value else None) or self.crude():
            return []
        if self.body.kinks and (parts := obstacles.without_kinks(self.cell, self.prover)):
            return parts
        raise Stuck("the value cannot be settled", cell.side)

    def model(self) -> tuple[Fact[Peaked], int] | None:
        """A Taylor enclosure as tight as the goal needs, and the precision that it took."""
        goal, cell = self.goal, self.cell
        if not (scale := goal.slack()):
            seen = self.sampler.sample(cell, cell.at(OFF_CENTRE))
            gap = self.sampler.gap(seen.claim.values) if seen and goal.fixed else None
            scale = gap * power_of_two(-20) if gap else goal.slack()
        if goal.lost:
            return None
        # Until a sizeable value is seen, look only a little deeper than last time.
        lazy = not goal.fixed and cell.depth > 0 and not cell.is_within(_SMALL)
        if not goal.fixed and cell.best and cell.is_within(_SMALL):
            scale = max(scale or ZERO, exact(cell.best.claim.values.magnitude) ** 2)
        cell = replace(cell, precision=self.sampler.precision)
        tolerance = magnitude(scale) - 4 if scale else None
        try:
            return smooth(cell, tolerance, lazy, min(goal.bits + 4, 28), 4 * self.sampler.most)
        except (Rejected, LimitError) as error:
            self.trouble = str(error)
            return None

    def refine(self, fact: Fact[Peaked], precision: int) -> list[Cell]:
        """Look at the function where its model leaves the band, and close in on that place."""
        goal, cell, values, focus = self.goal, self.cell, fact.claim.values, 0.0
        peaks = [(values.upper, 1, fact.claim.highest), (-values.lower, 0, fact.claim.lowest)]
        for _, high, t in sorted(peaks, reverse=True):
            end, strict = goal.band().ends[high]
            if not (values.below if high else values.above)(end, strict):
                self.sampler.sample(cell, cell.at(focus := t), precision)
        if self.offer(fact):
            return []
        self.trouble = "the bound is touched, or nearly"
        if goal.fixed:
            if (cell.depth < 2 or self.body.weight <= LIGHT) and self.crude():
                return []
            if (x := contact.contact_point(cell, focus, self.sampler)) is not None:
                if x in cell.side:
                    self.sampler.sample(cell, x)
                if cell.side.lower < x < cell.side.upper:
                    return self.cell.cut(x)
                return [] if self.touching() else self.cell.halves()
        elif values.within(_SMALL) and values.magnitude > 4 * goal.attained:
            deeper = not cell.best or cell.best.claim.values.magnitude > 4 * exact(values.magnitude)
            return [self.cell] if deeper else self.cell.halves()
        if not values.is_bounded or (not goal.fixed and goal.bits <= 24):
            return self.cell.halves()
        return self.cell.cut(*(cell.at(t) for t in (focus - 2**-8, focus + 2**-8) if abs(t) < 1))

    def touching(self) -> bool:
        return self.done or (
            self.goal.fixed
            and self.offer(contact.moving_away(self.cell, self.goal.band(), self.prover))
        )

    def crude(self) -> bool:
        try:
            return self.offer(obstacles.by_intervals(self.cell, self.prover))
        except Rejected as error:
            self.trouble = str(error)
            return False

    def far(self) -> bool:
        """Enclose by the dominant term towards infinity, or towards an open end."""
        cell = self.cell
        for way in self.ways() if self.body.weight <= 4000 else ():
            from symcirc.kernel.rules.tail import dominance

            for depth in (1, 4):
                with suppress(Rejected, LimitError):
                    if self.offer(dominance(cell.g, cell.box, way, depth, cell.precision)):
                        return True
        return False

    def ways(self) -> list[Towards]:
        side, best = self.cell.side, self.cell.best
        if not side.is_bounded or side.radius > 64:
            near = exact(abs(side).lower)
            overflows = best is None or not best.claim.values.is_bounded
            if near < 2 or not (overflows or side.magnitude > 64 * near):
                return []
            return ["inf" if side.lower > 0 else "-inf"]
        ends: list[tuple[Towards, bool]] = [("lower", side.lower_open), ("upper", side.upper_open)]
        return [way for way, is_open in ends if is_open and 4 * side.radius <= 1]
