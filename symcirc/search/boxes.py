"""Enclosing a function of several inputs on a box.

Most of the work is one `Sweep` in floats. What floats cannot make out, because large terms cancel
or more bits are wanted, is first expanded with balls, and the sweep runs on the expansion. Exact
methods take the cells where a bound is touched or a gate is at the edge of its domain, and
interval arithmetic the unbounded ones.
"""

import heapq
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from flint import fmpq

from symcirc.kernel import measure
from symcirc.kernel.errors import LimitError, Rejected
from symcirc.kernel.graph import Node
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.models.forms import Form
from symcirc.kernel.numbers import INF, ZERO, Extended, exact, magnitude
from symcirc.kernel.rules import boxes, enclose
from symcirc.search import ridges
from symcirc.search.batches import Recipe, loosest_axis
from symcirc.search.budget import Budget, Stall
from symcirc.search.cell import waist
from symcirc.search.goals import Goal, Outcome
from symcirc.search.probe import Probe, Stuck
from symcirc.search.sweep import Sweep
from symcirc.search.touching import Exact, Found

CELLS = 40_000
_BALLS = 1 << 12  # So many operations on balls count as one cell of the budget.
_REACH = 2.0001  # The polynomial of an expansion is scaled to lie within this of 0.


@dataclass
class _Piece:
    """A box, the best enclosure on it or on a larger one, and how its parts' enclosures join."""

    box: Box
    best: Found
    depth: int = 0
    expansion: int = 0  # the order that balls last needed here; 0 while floats may do alone
    spare: Interval | None = None  # what the sweep that left this piece can prove without it
    join: Callable[[], Found] | None = None


def explore(f: Node, box: Box, goal: Goal, budget: Budget) -> Outcome:
    """Enclose f in the goal's band, and show the goal the extreme values met on the way."""
    probe = Probe(f, goal, budget)
    return ridges.explore(box, probe) or _Search(box, probe).run()


def _excess(values: Interval | None, band: Interval) -> Extended:
    """How far an enclosure sticks out of the band."""
    if values is None:
        return INF
    pairs = (values.upper, band.upper), (-values.lower, -band.lower)
    over = (a - b if isinstance(a, fmpq) else INF for a, b in pairs if isinstance(b, fmpq))
    return max(ZERO, *over, ZERO)


def _values(fact: Found) -> Interval | None:
    return fact.claim.values if fact else None


class _Search:
    def __init__(self, box: Box, probe: Probe) -> None:
        self.box, self.probe, self.exact = box, probe, Exact(box, probe, explore)
        self.f, self.goal, self.budget = probe.f, probe.goal, probe.budget
        self.pieces: list[_Piece] = []
        self.queue: list[tuple[Extended, int, int, _Piece]] = []
        self.serial = count()

    @cached_property
    def deepest(self) -> int:
        """How often a piece may be cut. Large weights make narrow features."""
        return len(self.probe.axes(self.box)) * (24 + self.goal.bits + 2 * measure.log_size(self.f))

    # The pieces

    def run(self) -> Outcome:
        stall, root = None, _Piece(self.box, None)
        self.push(root, None)
        try:
            while self.queue and not self.goal.lost:
                piece = heapq.heappop(self.queue)[-1]
                spared = piece.spare and piece.spare.within(self.goal.band())
                if not (spared or self.probe.fits(piece.best)):
                    self.work_on(piece)
        except Stuck as stuck:
            stall = self.probe.undefined or stuck.stall
        if self.goal.lost:
            return Outcome(None, Stall(self.box, "a value lies outside the bounds"))
        for piece in reversed(self.pieces):
            with suppress(Rejected, LimitError):
                self.offer(piece, piece.join() if piece.join else None)
        if not self.probe.fits(root.best):
            self.offer(root, self.exact.by_intervals(self.box))
        if not self.probe.fits(root.best):
            return Outcome(root.best, stall or Stall(self.box, self.probe.trouble))
        return Outcome(root.best)

    def push(self, piece: _Piece, values: Interval | None) -> None:
        """The worst piece comes first. Among equals, wide ones; later, the narrowest."""
        self.pieces.append(piece)
        rank = piece.depth - (1 << 30) if piece.depth < 10 else -piece.depth
        heapq.heappush(
            self.queue, (-_excess(values, self.goal.band()), rank, next(self.serial), piece)
        )

    def offer(self, piece: _Piece, fact: Found) -> bool:
        """Keep an enclosure if it is the best yet, and say whether the piece is finished."""
        band = self.goal.band()
        if fact and (
            self.probe.fits(fact)
            or _excess(fact.claim.values, band) <= _excess(_values(piece.best), band)
        ):
            piece.best = fact
        return self.probe.fits(piece.best)

    def work_on(self, piece: _Piece) -> None:
        box, axes = piece.box, self.probe.axes(piece.box)
        if not self.budget.spend(self.probe.cost):
            raise Stuck(self.budget.why, box)
        if piece.depth > self.deepest:
            raise Stuck(self.probe.trouble, box)
        if not axes or not all(box[name].is_bounded for name in axes):
            self.unbounded(piece, axes)
        elif piece.expansion or not self.with_floats(piece):
            self.with_balls(piece, axes)
        if self.probe.undefined:
            raise Stuck(self.probe.undefined.why, self.probe.undefined.where)

    def unbounded(self, piece: _Piece, axes: list[str]) -> None:
        self.probe.look_within(piece.box, {})
        if self.offer(piece, self.exact.by_intervals(piece.box)) or self.goal.lost:
            return
        far = max((magnitude(exact(abs(piece.box[name]).lower)) for name in axes), default=0)
        if not axes or far > 64 + 2 * self.deepest // len(axes):
            raise Stuck("interval arithmetic cannot settle the values here", piece.box)
        self.halve(piece, axes[piece.depth % len(axes)])

    def halve(self, piece: _Piece, name: str, values: Interval | None = None) -> None:
        side = piece.box[name]
        parts = [
            _Piece(piece.box.replace(name, half), piece.best, piece.depth + 1, piece.expansion)
            for half in side.cut(side.middle if side.is_bounded else waist(side))
        ]
        for part in parts:
            self.push(part, values or _values(piece.best))

        def join() -> Found:
            facts = tuple(part.best for part in parts if part.best)
            return enclose.cover(piece.box, name, facts) if len(facts) == 2 else None

        piece.join = join

    # Floats, alone or after balls

    def with_floats(self, piece: _Piece) -> bool:
        """Whether floats alone, or an exact method, could take the piece on."""
        sweep = self.prepared(Recipe(self.f, piece.box, 0, 64))
        if self.goal.lost or self.offer(piece, self.exact.first(piece.box)):
            return True
        if sweep:
            self.sweep(piece, sweep)
        return sweep is not None

    def prepared(self, recipe: Recipe) -> Sweep | None:
        with suppress(Rejected, LimitError):
            if (sweep := Sweep(recipe, self.probe)).is_clear():
                return sweep
        return None

    def sweep(self, piece: _Piece, sweep: Sweep) -> None:
        """Settle the piece, but for hard cells, which become pieces of their own."""
        later: dict[int, _Piece] = {}

        def join() -> Found:
            band, parts = self.goal.band(), {}
            for number, box in sweep.unbounded(64):
                later[number] = _Piece(box, self.exact.by_intervals(box))
            for number, part in later.items():
                own = _excess(sweep.own(number), band)
                if part.best and _excess(_values(part.best), band) <= own:
                    parts[number] = part.best
            return sweep.fact(parts)

        piece.join = join
        sweep.run(self.exact.attempt)
        for number, box in sweep.hard:
            own = sweep.own(number)
            later[number] = _Piece(box, piece.best, piece.depth + 8 * sweep.n, spare=own)
            self.push(later[number], own)

    def with_balls(self, piece: _Piece, axes: list[str]) -> None:
        """Sweep an expansion if a close one can be had, and otherwise halve the piece."""
        box, axis, values = piece.box, None, None
        self.probe.look_within(box, {n: fmpq(5 + 6 * k % 23, 32) for k, n in enumerate(axes)})
        if self.goal.lost or (piece.expansion and self.offer(piece, self.exact.first(box))):
            return
        piece.expansion = max(piece.expansion, 2)
        if recipe := self.expanded(piece, axes):
            form = recipe.form
            if self.is_close(form) and (sweep := self.prepared(recipe)):
                self.sweep(piece, sweep)
                return
            assert form.walk is not None
            axis, values = loosest_axis(form.walk), form.values(-_REACH, _REACH)
            with suppress(Rejected, LimitError):
                if self.offer(piece, boxes.split(self.f, box, "1", values, (), *recipe[1:])):
                    return
        if axis is None or piece.depth % 8 == 7:
            axis = (piece.depth + piece.depth // 8) % len(axes)
        self.halve(piece, axes[axis], values)

    def expanded(self, piece: _Piece, axes: list[str]) -> Recipe | None:
        """Raise the order for as long as that gains more than halving would at the same cost."""
        box, best = piece.box, None
        narrow = max(magnitude(exact(box[name].magnitude) / box[name].radius) for name in axes)
        precision = min(self.probe.precision + 32 + max(narrow, 0), self.budget.precision)
        recipe = Recipe(self.f, box, piece.expansion, precision)
        with suppress(Rejected, LimitError):
            while walk := (form := recipe.form).walk:
                order = recipe.expansion
                cost = walk.program.work(order) * (1 + precision // 512) // _BALLS
                before = best.form.rest.radius if best else None
                if before is not None and 4 * form.rest.radius > before:
                    break
                best, piece.expansion = recipe, order
                slow = order > 16 and (before is None or form.rest.radius * 4**order > before)
                enough = 16 * form.rest.radius <= max(self.probe.room(), form.scale / 2**40)
                if not self.budget.spend(4 + cost) or enough or slow or walk.across.any():
                    break
                recipe = recipe._replace(expansion=order + 1 + order // 2)
        return best

    def is_close(self, form: Form) -> bool:
        error = form.rest.radius
        return 16 * error <= self.probe.room() or 2**14 * error <= form.scale
