"""Enclosing a function of one input: best-first subdivision, with a method for each kind of cell."""

import heapq
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import cached_property
from itertools import count
from typing import Literal

from flint import fmpq

from symcirc.kernel import measure
from symcirc.kernel.claims import Enclosure, Value
from symcirc.kernel.errors import LimitError, Rejected, Undefined
from symcirc.kernel.evaluate import derivative
from symcirc.kernel.facts import Fact
from symcirc.kernel.gates import Formula
from symcirc.kernel.graph import Node
from symcirc.kernel.interval import LINE, NONNEGATIVE, POSITIVE, Box, Interval
from symcirc.kernel.numbers import INF, ZERO, Extended, exact, magnitude, power_of_two
from symcirc.kernel.rules import calculus, enclose
from symcirc.search import obstacles
from symcirc.search.budget import Budget, Stall
from symcirc.search.cell import Cell, simplest, smooth
from symcirc.search.goals import Goal, Inside, Outcome
from symcirc.search.obstacles import anatomy

CELLS = 20_000
_CONTACT = 24  # the most derivatives taken at a point where a bound is touched
_LIGHT = 120  # Interval arithmetic is always worth a try on a graph with so few edges.
_SHARES = 32  # A long search is split into about this many parts for an executor.

Towards = Literal["inf", "-inf", "lower", "upper"]


class _Stuck(Exception):
    """No further subdivision can help."""

    def __init__(self, why: str, where: Interval) -> None:
        self.why, self.where = why, where


def explore(f: Node, box: Box, goal: Goal, budget: Budget, contact: int = 0) -> Outcome:
    """Enclose f in the goal's band. `contact` counts the derivatives taken on the way here."""
    name, side = box.only()
    root = Cell(f, name, side)
    if any(isinstance(gate, Formula) for gate in measure.gates(f)):
        root = root.rewritten(calculus.unfolded(f, box))
    return _Search(f, root, goal, budget, contact).run()


def _share(f: Node, cell: Cell, goal: Goal, budget: Budget) -> tuple[Outcome, Goal, int]:
    """One part of a search, in a worker."""
    cells = budget.cells
    return _Search(f, cell, goal, budget, 0).run(), goal, cells - budget.cells


class _Search:
    def __init__(self, f: Node, root: Cell, goal: Goal, budget: Budget, contact: int) -> None:
        self.f, self.root, self.goal, self.budget, self.contact = f, root, goal, budget, contact
        self.queue: list[tuple[Extended, int, int, Cell]] = []
        self.finished: list[Cell] = []
        self.serial = count()
        self.precision, self.cell, self.trouble = root.precision, root, "the cell is too narrow"

    # The subdivision

    def run(self) -> Outcome:
        stall, start = None, self.budget.cells
        self.push(self.root)
        while self.queue and not self.goal.lost and stall is None:
            if self.budget.executor and start - self.budget.cells > 64 and len(self.queue) >= 8:
                stall = self.share_out()
                break
            self.cell = heapq.heappop(self.queue)[-1]
            try:
                parts = self.step()
            except _Stuck as stuck:
                parts, stall = [self.cell], Stall(Box({self.root.name: stuck.where}), stuck.why)
            if parts is None:
                self.finished.append(self.cell)
            for part in parts or ():
                self.push(part)
        cells = sorted(
            self.finished + [entry[-1] for entry in self.queue], key=lambda c: c.side.ends
        )
        if self.goal.lost:
            stall = Stall(self.root.box, "a value lies outside the bounds")
        facts = list(dict.fromkeys(cell.best for cell in cells))
        if None in facts:
            return Outcome(None, stall)
        parts = tuple(fact for fact in facts if fact)
        if len(parts) == 1 and parts[0].claim.box == self.root.box:
            return Outcome(parts[0], stall)
        return Outcome(enclose.cover(self.root.box, self.root.name, parts), stall)

    def push(self, cell: Cell) -> None:
        """The cell that overshoots the band most comes first; then the widest."""
        excess: Extended = INF
        if cell.best and (values := cell.best.claim.values).is_bounded:
            band = self.goal.band()
            over = exact(values.upper) - band.upper if isinstance(band.upper, fmpq) else ZERO
            under = band.lower - exact(values.lower) if isinstance(band.lower, fmpq) else ZERO
            excess = max(over, under)
        heapq.heappush(self.queue, (-excess, cell.depth, next(self.serial), cell))

    def share_out(self) -> Stall | None:
        """Finish the queue in worker processes."""
        assert self.budget.executor
        cells, self.queue, stall = [entry[-1] for entry in sorted(self.queue)], [], None
        while len(cells) < _SHARES and (wider := [p for c in cells for p in c.halves()]) != cells:
            cells = wider
        share = Budget(4 * self.budget.cells // len(cells) + 1, self.budget.precision)
        jobs = [
            self.budget.executor.submit(_share, self.f, c, copy(self.goal), replace(share))
            for c in cells
        ]
        for cell, job in zip(cells, jobs, strict=True):
            if self.goal.lost or self.budget.interrupted:
                job.cancel()
                stall = stall or Stall(cell.box, self.budget.why)
            else:
                outcome, goal, spent = job.result()
                self.budget.spend(spent)
                for value in filter(None, (goal.low, goal.high)):
                    self.goal.see(value)
                cell, stall = replace(cell, best=outcome.enclosure), stall or outcome.stall
            self.finished.append(cell)
        return stall

    @property
    def done(self) -> bool:
        best = self.cell.best
        return self.goal.lost or (best is not None and best.claim.values.within(self.goal.band()))

    def offer(self, fact: Fact[Enclosure]) -> bool:
        """Keep an enclosure of the cell's function if it is the best yet; say if it suffices."""
        best, values = self.cell.best, fact.claim.values
        if (
            best is None
            or values.within(self.goal.band())
            or values.magnitude <= best.claim.values.magnitude
        ):
            self.cell = replace(self.cell, best=self.cell.lifted(fact))
        return self.done

    # One cell

    def step(self) -> list[Cell] | None:
        """Work on the current cell: None if it is finished, else the cells that replace it."""
        if self.done:
            return None
        if not self.budget.spend():
            raise _Stuck(self.budget.why, self.cell.side)
        cell = self.cell = replace(self.cell, precision=max(self.precision, self.cell.precision))
        if cell.side.is_point:
            return self.single_point()
        if cell.depth == self.root.depth and (parts := self.exactly()) is not NotImplemented:
            return parts
        if cell.depth > 200 and cell.depth > self.deepest:
            raise _Stuck(self.trouble, cell.side)
        body = anatomy(cell.g)
        if cell.side.is_bounded and not body.kinks:
            parts = self.analytic()
            if parts is not NotImplemented:
                return parts
        if holes := obstacles.without_holes(self.cell):
            return holes
        self.sample(self.cell.at(0))
        if (
            body.weight <= _LIGHT or body.kinks or cell.depth >= 6 or not cell.side.is_bounded
        ) and (self.done or self.crude() or self.far()):
            return None
        if body.kinks and (parts := obstacles.without_kinks(self.cell, self.prover)):
            return parts
        if not body.kinks and cell.depth % 4 == 0 and self.touching():
            return None
        return self.cell.halves()

    @cached_property
    def deepest(self) -> int:
        """How often a cell may be cut. Large weights make narrow features."""
        return 256 + 3 * self.goal.bits + 3 * measure.log_size(self.f)

    def exactly(self) -> list[Cell] | None:
        """Piecewise rational functions, and parts, have a complete method of their own."""
        return NotImplemented

    def single_point(self) -> list[Cell] | None:
        if holes := obstacles.without_holes(self.cell):
            return holes
        x = self.cell.side.middle
        self.sample(x)
        with suppress(Rejected, LimitError):
            if self.done or self.offer(enclose.at_point(self.exact_value(x))):
                return None
        for precision in (self.precision, 4 * self.precision):
            with suppress(Rejected):
                if self.offer(enclose.intervals(self.cell.g, self.cell.box, precision)):
                    return None
        raise _Stuck("the value cannot be settled", self.cell.side)

    def analytic(self) -> list[Cell] | None:
        """Enclose by a Taylor model, and look at the function where the model peaks."""
        goal, cell = self.goal, self.cell
        scale = goal.slack()
        if not scale:
            seen = self.sample(cell.at(0.2360679))
            scale = goal.slack()
            if scale is None and seen and (gap := self.gap(seen.claim.values)):
                scale = gap * power_of_two(-20)
            if goal.lost:
                return None
        try:
            tolerance = magnitude(scale) - 4 if scale else None
            fact, precision = smooth(
                replace(cell, precision=self.precision),
                tolerance,
                min(goal.bits + 4, 28),
                self.budget.precision,
            )
        except Rejected as error:
            self.trouble = str(error)
            return NotImplemented
        values, band = fact.claim.values, goal.band()
        peaks = [(fact.claim.lowest, -values.lower), (fact.claim.highest, values.upper)]
        for t, _ in sorted(peaks, key=lambda peak: peak[1], reverse=True):
            low = t is fact.claim.lowest
            if not (
                values.above(band.lower, band.lower_open)
                if low
                else values.below(band.upper, band.upper_open)
            ):
                self.sample(cell.at(t), precision)
                band, focus = goal.band(), t
        if self.offer(fact):
            return None
        self.trouble = "the bound is touched, or nearly"
        if (
            not goal.attained
            and goal.slack() is not None
            and values.magnitude < power_of_two(-2 * self.deepest)
        ):
            raise _Stuck("the function cannot be told from zero", cell.side)
        if goal.slack() is None:
            if (cell.depth < 2 or anatomy(cell.g).weight <= _LIGHT) and self.crude():
                return None
            if (x := self.contact_point(focus)) is not None:
                if cell.side.lower < x < cell.side.upper:
                    return self.cell.cut(x)
                return None if self.touching() else self.cell.halves()
        if not values.is_bounded or not scale:
            return self.cell.halves()
        return self.cell.cut(
            *(cell.at(focus + step) for step in (-(2**-8), 2**-8) if abs(focus + step) < 1)
        )

    def crude(self) -> bool:
        try:
            return self.offer(obstacles.by_intervals(self.cell, self.prover))
        except obstacles.Outside as error:
            raise _Stuck(str(error), Interval.point(error.x)) from None
        except Rejected as error:
            self.trouble = str(error)
            return False

    def far(self) -> bool:
        """Enclose by the dominant term towards infinity, or towards an open end."""
        from symcirc.kernel.rules.tail import dominance

        side = self.cell.side
        if side.above(fmpq(2)) or side.below(fmpq(-2)):
            wide = not side.is_bounded or side.radius > 64
            ways: list[Towards] = ["inf" if side.lower > 0 else "-inf"] if wide else []
        else:
            ways = []
        if side.is_bounded and side.radius <= fmpq(1, 4):
            ways += [
                w
                for w, is_open in (("lower", side.lower_open), ("upper", side.upper_open))
                if is_open
            ]
        for way in ways if anatomy(self.cell.g).weight <= 4000 else ():
            for depth in (1, 4):
                with suppress(Rejected, LimitError):
                    if self.offer(
                        dominance(self.cell.g, self.cell.box, way, depth, self.precision)
                    ):
                        return True
        return False

    # Points

    def gap(self, values: Interval) -> fmpq | None:
        """How far a value is from the nearest end of the band."""
        gaps = [abs(values - Interval.point(end)).lower for end in self.levels()]
        return exact(min(gaps)) if gaps and values.is_bounded else None

    def levels(self) -> list[fmpq]:
        return [end for end, _ in self.goal.band().ends if isinstance(end, fmpq)]

    def sample(self, x: fmpq, precision: int = 0) -> Fact[Value] | None:
        """Show the goal the value at x, at whatever precision tells it apart from what matters."""
        cell, goal, fact = self.cell, self.goal, None
        precision = max(precision, self.precision)
        while True:
            try:
                fact = enclose.value(cell.g, cell.point(x), precision)
                if self.is_sharp(fact.claim.values):
                    if precision <= 8 * self.precision or not goal.attained:
                        self.precision = max(self.precision, min(precision, 1024))
                    break
            except Rejected as error:
                self.trouble = str(error)
            if precision >= 256 and (
                precision >= self.budget.precision
                or precision > 4 * self.deepest + 4 * x.height_bits()
            ):
                break
            if (
                precision >= 256
                and goal.slack() is None
                and any(obstacles.equals(cell.g, cell, x, level) for level in self.levels())
            ):
                break
            precision *= 2
        if fact is None or (goal.slack() is None and not self.gap(fact.claim.values)):
            try:
                fact = self.exact_value(x)
            except Undefined as error:
                if fact is None and not obstacles.has_limit(cell, x):
                    raise _Stuck(str(error), Interval.point(x)) from None
            except (Rejected, LimitError):
                pass
        if fact and goal.wants(fact.claim.values):
            goal.see(cell.lifted_value(fact))
        return fact

    def is_sharp(self, values: Interval) -> bool:
        if values.is_point or (not values.is_bounded and ZERO not in values):
            return True
        if not values.is_bounded:
            return False
        if self.goal.slack() is None:
            scale = self.gap(values)
            return scale is None or values.radius <= scale / 1024
        scale = max(self.goal.attained, exact(abs(values).lower))
        return values.radius <= scale * power_of_two(-self.goal.bits - 10)

    def exact_value(self, x: fmpq) -> Fact[Value]:
        return enclose.exact_value(self.cell.g, self.cell.point(x), 2 * self.precision + 64)

    # Touching the bound

    def contact_point(self, t: float) -> fmpq | None:
        """A rational point of the closed cell, near t, at which a bound is met exactly."""
        cell, side = self.cell, self.cell.side
        lower, upper, x, r = exact(side.lower), exact(side.upper), cell.at(t), side.radius
        near = [simplest(max(lower, x - w), min(upper, x + w)) for w in (r / 1024, r / 8, 2 * r)]
        for point in dict.fromkeys((*near, lower, upper)):
            if any(obstacles.equals(cell.g, cell, point, level) for level in self.levels()):
                if point in side:
                    self.sample(point)
                return point
        return None

    def touching(self) -> bool:
        """If a bound is met at an end of the cell, prove that the function moves away from it."""
        cell, band = self.cell, self.goal.band()
        if self.goal.slack() is not None or self.goal.lost:
            return self.goal.lost
        for (x, _), rightward in zip(cell.side.ends, (True, False), strict=True):
            for (level, strict), above in zip(band.ends, (True, False), strict=True):
                if not (isinstance(x, fmpq) and isinstance(level, fmpq)):
                    continue
                if not obstacles.equals(cell.g, cell, x, level):
                    continue
                if self.contact >= _CONTACT:
                    raise _Stuck("the bound is touched to a very high order", Interval.point(x))
                rising = POSITIVE if strict else NONNEGATIVE
                with suppress(Rejected, LimitError):
                    if self.moves_away(x, rising if rightward == above else -rising):
                        return True
        return False

    def moves_away(self, x: fmpq, slopes: Interval) -> bool:
        cell, side = self.cell, self.cell.side
        inside = cell.part(Interval(side.lower, side.upper, True, True))
        slope, _ = self.prover(derivative(cell.g, cell.name), inside, slopes, 1)
        if slope is None:
            return False
        defined, _ = self.prover(cell.g, cell.part(side.hull(Interval.point(x))), LINE)
        return defined is not None and self.offer(
            calculus.mean_value(cell.box, self.exact_value(x), defined, slope)
        )

    def prover(
        self, u: Node, cell: Cell, band: Interval, contact: int = 0
    ) -> tuple[Fact[Enclosure] | None, Inside]:
        """A side question on a cell, which gets a small share of the budget."""
        goal = Inside(band)
        with suppress(Rejected):
            if anatomy(u).weight <= _LIGHT:
                fact = enclose.intervals(u, cell.box, self.precision)
                if fact.claim.values.within(band):
                    return fact, goal
        outcome = explore(u, cell.box, goal, self.budget.portion(600), self.contact + contact)
        if contact and outcome.stall and "high order" in outcome.stall.why:
            raise _Stuck(outcome.stall.why, outcome.stall.where[cell.name])
        return None if outcome.stall else outcome.enclosure, goal
