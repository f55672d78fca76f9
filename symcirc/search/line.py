"""Enclosing a function of one input, by best-first subdivision."""

import heapq
from contextlib import suppress
from copy import copy
from dataclasses import replace
from itertools import count

from flint import fmpq

from symcirc.kernel import measure
from symcirc.kernel.claims import Enclosure
from symcirc.kernel.errors import Rejected
from symcirc.kernel.evaluate import unfold
from symcirc.kernel.facts import Fact
from symcirc.kernel.gates import Formula
from symcirc.kernel.graph import Node
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.numbers import INF, ZERO, Extended, exact, magnitude, power_of_two
from symcirc.kernel.rules import calculus, enclose
from symcirc.search import exact as rational
from symcirc.search.attempts import Attempt
from symcirc.search.budget import Budget, Stall
from symcirc.search.cell import Cell, Stuck
from symcirc.search.goals import Goal, Inside, Outcome
from symcirc.search.obstacles import LIGHT, anatomy
from symcirc.search.sampling import Sampler

CELLS = 50_000
_NESTING = 28  # side questions within side questions, such as derivatives at a point of contact
_SHARES = 32  # An executor gets a long search in about this many parts.


class _TooDeep(Stuck):
    """Side questions do not end; the search that asked the first one gives up."""


def explore(f: Node, box: Box, goal: Goal, budget: Budget, nesting: int = 0) -> Outcome:
    """Enclose f in the goal's band, and show the goal the extreme values met on the way."""
    outcome = rational.explore(f, box, goal, budget)
    if outcome and (outcome.enclosure or goal.lost or not anatomy(unfold(f)).denominators):
        return outcome  # Otherwise the point where f is undefined may be a 0/0 with a limit.
    root = Cell(f, *box.only())
    if any(isinstance(gate, Formula) for gate in measure.gates(f)):
        root = root.rewritten(calculus.unfolded(f, box))
    search = _Search(root, goal, budget, nesting)
    return search.run(_between_knots(root, budget))


def _between_knots(root: Cell, budget: Budget) -> list[Cell]:
    """The pieces of the function's piecewise rational parts, and the gaps that they leave."""
    cells, rest = [], root.side
    for same in rational.smooth_pieces(root.g, root.box, budget) or ():
        side = same.claim.box[root.name]
        before = (
            None if side.lower == -INF else Interval(-INF, side.lower, True, not side.lower_open)
        )
        if gap := before and before.meet(rest):
            cells.append(root.part(gap))
        cells.append(root.part(side).rewritten(same))
        after = side.upper != INF and Interval(side.upper, INF, not side.upper_open).meet(rest)
        if not after:
            return cells
        rest = after
    return [*cells, root.part(rest)] if cells else [root]


def _share(cell: Cell, goal: Goal, budget: Budget) -> tuple[Outcome, Goal, int]:
    """One part of a search, in a worker."""
    cells = budget.cells
    return _Search(cell, goal, budget, 0).run([cell]), goal, cells - budget.cells


class _Search:
    def __init__(self, root: Cell, goal: Goal, budget: Budget, nesting: int) -> None:
        self.root, self.goal, self.budget, self.nesting = root, goal, budget, nesting
        self.queue: list[tuple[Extended, int, int, Cell]] = []
        self.finished: list[Cell] = []
        self.stall: Stall | None = None
        self.serial = count()
        self.hopeless: dict[tuple[Node, Interval], Box] = {}  # where side questions got stuck
        # Long weights make narrow features and deep cancellation, so they set how far we look.
        ends = [end for end, _ in root.side.ends if isinstance(end, fmpq)]
        weights = max(n.height_bits() for n in (ZERO, *ends, *measure.numbers(root.g)))
        self.finest = 256 + 2 * goal.bits + 2 * weights
        self.sampler = Sampler(goal, root.precision, min(4 * self.finest, budget.precision))

    def run(self, first: list[Cell]) -> Outcome:
        start = self.budget.cells
        for cell in first:
            self.push(cell)
        while self.queue and not self.goal.lost:
            if self.budget.executor and start - self.budget.cells > 64 and len(self.queue) >= 8:
                self.share_out()
            elif not self.step(heapq.heappop(self.queue)[-1]):
                break
        if self.goal.lost:
            self.stall = Stall(self.root.box, "a value lies outside the bounds")
        cells = self.finished + [entry[-1] for entry in self.queue]
        facts = dict.fromkeys(cell.best for cell in sorted(cells, key=lambda cell: cell.side.ends))
        if None in facts:
            return Outcome(None, self.stall)
        parts, box = tuple(filter(None, facts)), self.root.box
        if len(parts) == 1 and parts[0].claim.box == box:
            return Outcome(parts[0], self.stall)
        return Outcome(enclose.cover(box, self.root.name, parts), self.stall)

    def push(self, cell: Cell) -> None:
        """The cell that overshoots the band most comes first; then the widest."""
        excess: Extended = INF
        if cell.best and (values := cell.best.claim.values).is_bounded:
            band = self.goal.band()
            over = exact(values.upper) - band.upper if isinstance(band.upper, fmpq) else ZERO
            under = band.lower - exact(values.lower) if isinstance(band.lower, fmpq) else ZERO
            excess = max(over, under)
        heapq.heappush(self.queue, (-excess, cell.depth, next(self.serial), cell))

    def step(self, cell: Cell) -> bool:
        """Work on one cell, and say whether the search goes on."""
        if cell.is_within(self.goal.band()):
            self.finished.append(cell)
            return True
        attempt = Attempt(cell, self.sampler, self.prover)
        try:
            if not self.budget.spend():
                raise Stuck(self.budget.why, cell.side)
            if not self.goal.fixed and cell.is_within(self.negligible):
                raise Stuck("the function cannot be told from zero", self.root.side)
            parts = attempt.run()
            if parts and self.is_extreme(cell.side):
                raise Stuck(attempt.trouble, cell.side)
        except Stuck as stuck:
            if isinstance(stuck, _TooDeep) and self.nesting:
                raise
            return self.give_up(attempt.cell, stuck)
        self.finished += [] if parts else [attempt.cell]
        for part in parts:
            self.push(part)
        return True

    @property
    def negligible(self) -> Interval:
        """If the worst cell's values are this small, the function is probably zero."""
        tiny = ZERO if self.goal.attained else power_of_two(-2 * self.finest)
        return Interval(-tiny, tiny)

    def is_extreme(self, side: Interval) -> bool:
        """Whether a cell is so narrow, or so far out, that cutting it is no use."""
        if side.is_bounded:
            return not side.is_point and magnitude(side.radius) < -self.finest
        return abs(side).lower > 1 and magnitude(exact(abs(side).lower)) > 4 * self.finest

    def give_up(self, cell: Cell, stuck: Stuck) -> bool:
        """Record the stall. A claim may still be refuted elsewhere, so look a little further."""
        self.finished.append(cell)
        if self.stall is None:
            self.stall = Stall(Box({cell.name: stuck.where}), stuck.why)
            self.budget = self.budget.portion(100)
        if not self.goal.fixed or self.nesting or self.budget.cells <= 0 or self.budget.interrupted:
            return False
        if stuck.where.is_point and not isinstance(stuck, _TooDeep):
            for side in (
                Interval(-INF, stuck.where.lower, True, True),
                Interval(stuck.where.upper, INF, True),
            ):
                if part := side.meet(cell.side):
                    self.push(cell.part(part))
        return True

    def share_out(self) -> None:
        """Finish the queue in the executor's workers."""
        assert self.budget.executor
        cells, self.queue = [entry[-1] for entry in sorted(self.queue)], []
        while len(cells) < _SHARES and not all(cell.side.is_point for cell in cells):
            cells = [half for cell in cells for half in cell.halves()]
        share = Budget(4 * self.budget.cells // len(cells) + 1, self.budget.precision)
        submit = self.budget.executor.submit
        jobs = [submit(_share, cell, copy(self.goal), copy(share)) for cell in cells]
        for cell, job in zip(cells, jobs, strict=True):
            if self.goal.lost or self.budget.interrupted:
                job.cancel()
                self.stall = self.stall or Stall(cell.box, self.budget.why)
            else:
                outcome, goal, spent = job.result()
                self.budget.spend(spent)
                for value in filter(None, (goal.low, goal.high)):
                    self.goal.see(value)
                cell, self.stall = (
                    replace(cell, best=outcome.enclosure),
                    self.stall or outcome.stall,
                )
            self.finished.append(cell)

    def prover(self, u: Node, cell: Cell, band: Interval) -> tuple[Fact[Enclosure] | None, Inside]:
        """A side question on a cell, which gets a small share of the budget."""
        goal = Inside(band)
        with suppress(Rejected):
            if anatomy(u).weight <= LIGHT:
                fact = enclose.intervals(u, cell.box, self.sampler.precision)
                if fact.claim.values.within(band):
                    return fact, goal
        if self.nesting >= _NESTING or (self.nesting > 3 and anatomy(u).weight > 16 * LIGHT):
            raise _TooDeep("the bound is touched to a very high order", cell.side)
        if (stuck := self.hopeless.get((u, band))) and stuck.within(cell.box):
            return None, goal
        budget = self.budget.portion(600)
        outcome = explore(u, cell.box, goal, budget, self.nesting + 1)
        if outcome.stall and outcome.stall.why != budget.why and not goal.lost:
            self.hopeless[u, band] = outcome.stall.where
        return None if outcome.stall else outcome.enclosure, goal
