"""Enclosing a function of several inputs on a box.

Most of the work is one `Sweep` in floats. What floats cannot make out, because large terms cancel
or more bits are wanted, is first expanded with balls, and the sweep runs on the expansion. Exact
methods take the cells where a bound is touched or a gate is at the edge of its domain, and
interval arithmetic the unbounded ones.
"""

import heapq
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

import numpy as np
from flint import fmpq

from symcirc.kernel import measure
from symcirc.kernel.claims import Enclosure
from symcirc.kernel.errors import LimitError, Rejected
from symcirc.kernel.evaluate import derivative, unfold
from symcirc.kernel.facts import Fact
from symcirc.kernel.graph import Node, constant
from symcirc.kernel.interval import NONNEGATIVE, Box, Interval
from symcirc.kernel.models.forms import work
from symcirc.kernel.numbers import INF, ZERO, Extended, exact, magnitude
from symcirc.kernel.rules import boxes, enclose
from symcirc.search.batches import Recipe
from symcirc.search.budget import Budget, Stall
from symcirc.search.cell import simplest, waist
from symcirc.search.goals import Goal, Inside, Outcome
from symcirc.search.probe import Probe, Stuck, member
from symcirc.search.sweep import Sweep

CELLS = 40_000
_LIGHT = 200  # Exact methods are worth a try on a circuit of this size.
_BALLS = 1 << 12  # So many operations on balls count as one cell of the budget.

Found = Fact[Enclosure] | None


@dataclass
class _Piece:
    """A box, the best enclosure on it or on a larger one, and the pieces that it was cut into."""

    box: Box
    best: Found
    depth: int = 0
    expansion: int = 0  # the order that balls last needed here; 0 while floats may do alone
    parts: list["_Piece"] = field(default_factory=list)
    join: Callable[[], Found] | None = None


def explore(f: Node, box: Box, goal: Goal, budget: Budget) -> Outcome:
    """Enclose f in the goal's band, and show the goal the extreme values met on the way."""
    return _Search(f, box, goal, budget).run()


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
    def __init__(self, f: Node, box: Box, goal: Goal, budget: Budget) -> None:
        self.f, self.box, self.goal, self.budget = f, box, goal, budget
        self.probe = Probe(f, goal, budget)
        self.pieces: list[_Piece] = []
        self.queue: list[tuple[Extended, int, int, _Piece]] = []
        self.serial = count()

    def axes(self, box: Box) -> list[str]:
        return [name for name, side in box.items() if name in self.f.inputs and not side.is_point]

    def fits(self, fact: Found) -> bool:
        return fact is not None and fact.claim.values.within(self.goal.band())

    @cached_property
    def is_light(self) -> bool:
        return measure.size(self.f) <= _LIGHT

    @cached_property
    def deepest(self) -> int:
        """How often a piece may be cut. Large weights make narrow features."""
        return len(self.axes(self.box)) * (24 + self.goal.bits + 2 * measure.log_size(self.f))

    # The pieces

    def run(self) -> Outcome:
        if len(self.axes(self.box)) == 1:
            with suppress(LimitError):
                return self.along_a_line()
        stall, root = None, _Piece(self.box, None)
        self.push(root, None)
        try:
            while self.queue and not self.goal.lost:
                piece = heapq.heappop(self.queue)[-1]
                if not self.fits(piece.best):
                    self.work_on(piece)
        except Stuck as stuck:
            stall = stuck.stall
        if self.goal.lost:
            return Outcome(None, Stall(self.box, "a value lies outside the bounds"))
        for piece in reversed(self.pieces):
            with suppress(Rejected, LimitError):
                self.offer(piece, piece.join() if piece.join else None)
        if not self.fits(root.best):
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
            self.fits(fact)
            or _excess(fact.claim.values, band) <= _excess(_values(piece.best), band)
        ):
            piece.best = fact
        return self.fits(piece.best)

    def work_on(self, piece: _Piece) -> None:
        box, axes = piece.box, self.axes(piece.box)
        if not self.budget.spend():
            self.offer(piece, self.by_intervals(box))
            raise Stuck(self.budget.why, box)
        if piece.depth > self.deepest:
            raise Stuck(self.probe.trouble, box)
        if not axes or not all(box[name].is_bounded for name in axes):
            self.probe.look_within(box, {})
            if not self.offer(piece, self.by_intervals(box)):
                self.halve(piece, axes[piece.depth % len(axes)] if axes else None)
        elif piece.expansion or not self.sweep(piece, 0, 64):
            self.with_balls(piece)
        if self.probe.undefined:
            raise Stuck(self.probe.undefined.why, self.probe.undefined.where)

    def halve(self, piece: _Piece, name: str | None, values: Interval | None = None) -> None:
        if name is None:
            raise Stuck("the value cannot be settled", piece.box)
        side = piece.box[name]
        for half in side.cut(waist(side) if not side.is_bounded else side.middle):
            part = _Piece(
                piece.box.replace(name, half), piece.best, piece.depth + 1, piece.expansion
            )
            piece.parts.append(part)
            self.push(part, values or _values(piece.best))

        def join() -> Found:
            facts = tuple(part.best for part in piece.parts if part.best)
            return enclose.cover(piece.box, name, facts) if len(facts) == 2 else None

        piece.join = join

    # Floats, alone or after balls

    def sweep(self, piece: _Piece, expansion: int, precision: int) -> bool:
        """Settle the piece, but for hard cells, which become pieces. False if floats cannot."""
        try:
            sweep = Sweep(Recipe(self.f, piece.box, expansion, precision), self.probe)
            clear = sweep.is_clear()
        except (Rejected, LimitError):
            return False
        if not expansion and (self.goal.lost or self.exactly(piece)):
            return True
        if not clear and not sweep.form.values(-4, 4).within(
            self.goal.band() if expansion else Interval.point(ZERO)
        ):
            return False
        later: dict[int, _Piece] = {}

        def join() -> Found:
            band, parts = self.goal.band(), {}
            for number, box in sweep.unbounded(64):
                later.setdefault(number, _Piece(box, self.by_intervals(box)))
            for number, part in later.items():
                if part.best and _excess(_values(part.best), band) <= _excess(
                    sweep.own(number), band
                ):
                    parts[number] = part.best
            return sweep.fact(parts)

        piece.join = join
        sweep.run(self.attempt)
        for number, box in sweep.hard:
            later[number] = _Piece(box, piece.best, piece.depth + 8 * len(sweep.form.names))
            self.push(later[number], sweep.own(number))
        return True

    def with_balls(self, piece: _Piece) -> None:
        """Raise the order of an expansion for as long as that pays, and then halve the piece."""
        box, axes = piece.box, self.axes(piece.box)
        self.probe.look_within(box, {name: fmpq(5 + 6 * k % 23, 32) for k, name in enumerate(axes)})
        if self.goal.lost or self.offer(piece, self.by_intervals(box)):
            return
        narrow = max(magnitude(exact(box[name].magnitude) / box[name].radius) for name in axes)
        precision = min(self.probe.precision + 32 + max(narrow, 0), self.budget.precision)
        order, error, best = max(piece.expansion, 2), INF, None
        while self.budget.cells > 0 and not self.budget.interrupted:
            try:
                form = Recipe(self.f, box, order, precision).form
            except (Rejected, LimitError):
                break
            assert form.walk is not None
            cost = work(form.walk.program, order) * (1 + precision // 512) // _BALLS
            self.budget.spend(1 + cost)
            if 4 * form.rest.radius > error:
                break
            piece.expansion, error, best = order, form.rest.radius, form
            if self.worth_sweeping(error, form.scale, form.values(-4, 4)):
                if self.sweep(piece, order, precision):
                    return
            if cost > 1000 or form.walk.across.any():
                break
            order += 1 + order // 2
        piece.expansion = max(piece.expansion, 2)
        name, values = axes[piece.depth % len(axes)], None
        if best:
            with suppress(Rejected):
                values = best.values(-4, 4)
                crude = boxes.split(self.f, box, "1", values, (), box, piece.expansion, precision)
                if self.offer(piece, crude):
                    return
        self.halve(piece, name, values)

    def worth_sweeping(self, error: fmpq, scale: fmpq, crude: Interval) -> bool:
        return 16 * error <= self.probe.room() or 2**14 * error <= scale

    # Exact methods

    def by_intervals(self, box: Box, f: Node | None = None) -> Found:
        try:
            return enclose.intervals(f or self.f, box, self.probe.precision)
        except Rejected:
            return None

    def exactly(self, piece: _Piece) -> bool:
        """Whether an exact method finishes the piece."""
        if self.is_light and self.offer(piece, self.by_intervals(piece.box)):
            return True
        return self.probe.touches() and self.offer(piece, self.attempt(piece.box))

    def attempt(self, box: Box) -> Found:
        """An enclosure inside the band, by methods that can reach its very end."""
        crude = self.by_intervals(box)
        if self.fits(crude):
            return crude
        if not self.is_light or not self.probe.touches():
            return None
        closed = boxes.closure(box)
        if defined := crude if closed == box else self.by_intervals(closed):
            for method in (self.by_convexity, self.by_faces):
                with suppress(Rejected, LimitError):
                    if self.fits(fact := method(box, defined)):
                        return fact
        return None

    def by_convexity(self, box: Box, defined: Fact[Enclosure]) -> Found:
        """Around the simplest point of the box, in case the bound is touched there."""
        point = tuple(
            (name, constant(simplest(exact(side.lower), exact(side.upper))))
            for name, side in box.items()
            if name in self.f.inputs
        )
        flat = enclose.exact_value(self.f, point, self.probe.precision)
        band = self.goal.band()
        upward = not defined.claim.values.above(band.lower, band.lower_open)
        return boxes.convex(defined, flat, upward, self.probe.precision)

    def by_faces(self, box: Box, defined: Fact[Enclosure]) -> Found:
        for name in self.axes(box):
            slope = self.by_intervals(box, derivative(unfold(self.f), name))
            if slope and any(slope.claim.values.within(s) for s in (NONNEGATIVE, -NONNEGATIVE)):
                ends = []
                for face in boxes.faces(box, name):
                    relay = Inside(self.goal.band())
                    end = explore(self.f, face, relay, self.budget.portion(200)).enclosure
                    if relay.counterexample and face.within(self.box):
                        self.goal.see(relay.counterexample)
                    if end is None or not self.fits(end):
                        return None
                    ends.append(end)
                return boxes.monotone(box, name, defined, slope, tuple(ends))
        return None

    def along_a_line(self) -> Outcome:
        """Only one side matters, so the search for one input takes over."""
        from symcirc.search import line

        [name], relay = self.axes(self.box), self.goal.fresh()
        g = boxes.on_points(self.f, self.box)
        outcome = line.explore(g, Box({name: self.box[name]}), relay, self.budget)
        others = {n: constant(member(side, ZERO, 1)) for n, side in self.box.items()}
        for value in filter(None, (relay.low, relay.high)):
            self.probe.look(others | dict(value.claim.point))
        stall = outcome.stall and Stall(Box({**self.box, **outcome.stall.where}), outcome.stall.why)
        return Outcome(
            outcome.enclosure and boxes.fixed(self.f, self.box, outcome.enclosure), stall
        )
