"""Branch and bound over a box in floats: the worst cells are halved, thousands at a time."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from symcirc.kernel.claims import Enclosure
from symcirc.kernel.facts import Fact
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.models.arithmetic import FLOATS, Array, rational
from symcirc.kernel.models.polynomials import monomials
from symcirc.kernel.models.walk import COEFFICIENTS
from symcirc.kernel.rules import boxes
from symcirc.search.batches import SHARE, Findings, Recipe, examine
from symcirc.search.probe import Probe, Stuck
from symcirc.search.split_tree import Parts, SplitTree

OPERATIONS = 1 << 20  # So many operations on floats count as one cell of the budget.
_ROUND = 1 << 21  # A round is filled up to so many operations, since fewer cost as much.
_HARD = 4096  # the most cells that one sweep leaves to slower methods
_NO_AIM = np.full(2, np.inf)

Attempt = Callable[[Box], Fact[Enclosure] | None]


@dataclass
class Cells:
    """The last axis of each array runs over the cells."""

    numbers: Array
    centres: Array
    radii: Array
    bounds: Array
    blame: Array
    idle: Array  # the rounds since the bounds last improved

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, chosen: Array) -> "Cells":
        return Cells(*(getattr(self, field.name)[..., chosen] for field in fields(self)))

    def __add__(self, other: "Cells") -> "Cells":
        pairs = ([getattr(part, field.name) for part in (self, other)] for field in fields(self))
        return Cells(*(np.concatenate(pair, axis=-1) for pair in pairs))


def _largest(keys: Array, count: int = 16) -> Array:
    """The places of the largest keys. Among equals the first win, on any machine."""
    if count >= len(keys):
        return np.arange(len(keys))
    keys = np.nan_to_num(keys, nan=-np.inf)
    cutoff = np.partition(keys, -count)[-count]
    return np.concatenate([np.flatnonzero(keys > cutoff), np.flatnonzero(keys == cutoff)])[:count]


class Sweep:
    """Cells that floats cannot settle are offered to `attempt`, or left in `hard` for later."""

    def __init__(self, recipe: Recipe, probe: Probe) -> None:
        self.recipe, self.form, self.probe = recipe, recipe.form, probe
        self.goal, self.budget, self.n = probe.goal, probe.budget, len(self.form.names)
        self.tree, self.parts = SplitTree(recipe), Parts()
        self.hard: list[tuple[int, Box]] = []
        small = monomials(self.n, 2) * self.form.program.rows <= COEFFICIENTS.most
        self.order, self.noise = 2 if self.n <= 12 and small else 1, 0.0
        self.seen = np.full(2, -np.inf)  # the highest values of -g and g that the goal was shown
        self.open: Cells | None = None
        self._rest = 0  # the rounds until the order is looked at again

    def box(self, cells: Cells, k: int) -> Box:
        frame = self.recipe.frame
        return boxes.cell(frame, self.form.names, cells.centres[:, k], cells.radii[:, k], frame)

    def _spend(self, cells: int, order: int) -> bool:
        return self.budget.spend(1 + cells * self.recipe.cost(order) // OPERATIONS)

    # Points

    def _at(self, points: Array) -> Array:
        """Upper bounds on -g and on g at points."""
        return examine(self.recipe, 1, points, np.zeros_like(points), _NO_AIM).bounds

    def _show(self, point: Array) -> None:
        self.probe.look_within(
            self.recipe.frame, dict(zip(self.form.names, map(rational, point), strict=True))
        )

    def _look(self, points: Array, bounds: Array, sides: ArrayLike) -> None:
        for side in np.flatnonzero(sides):
            reached = -bounds[1 - side]
            if reached[best := reached.argmax()] > self.seen[side]:
                self.seen[side] = reached[best]
                self._show(points[:, best])

    def is_clear(self) -> bool:
        """Take a first look, and say whether floats can make out the function on this box."""
        corners = list(product((-1, 0, 1) if self.n <= 3 else (-1, 1), repeat=min(self.n, 6)))
        grid = np.resize(np.array(corners, float).T, (self.n, len(corners)))
        spread = np.random.RandomState(0).randint(-1023, 1024, (self.n, 96)) / 1024
        points = np.hstack([np.zeros((self.n, 1)), grid, spread])
        bounds = self._at(points)
        self._spend(points.shape[1], 1)
        valid = np.isfinite(bounds[0])
        self._look(points, bounds, np.ones(2, bool))
        for point in points[:, ~valid].T[[0, -1] if not valid.all() else []]:
            self._show(point)
        if 2 * valid.sum() < len(valid):
            return False
        self.noise = float(np.median(bounds.sum(0)))
        blur, swing = self._blur(), float((-bounds[:, valid]).max(1).sum())
        if blur * 2**12 <= swing or 8 * rational(blur) * self.form.scale <= self.probe.room():
            return True
        self._show(points[:, -1])
        return not self.recipe.expansion and self.probe.is_flat()

    def _blur(self) -> float:
        """How far apart the bounds on g are at a single point."""
        return self.noise + float(FLOATS.array([2 * self.form.rest.radius / self.form.scale])[0])

    # Cells

    def _aim(self) -> Array:
        """A little inside the band, so that rounding it to floats cannot matter."""
        aim = self.form.aim(self.goal.band())
        return aim - abs(aim) * 2.0**-50

    def _excess(self, cells: Cells) -> Array:
        return (cells.bounds - self._aim()[:, None]).max(0)  # type: ignore[no-any-return]

    def _examine(self, numbers: Array, centres: Array, radii: Array) -> tuple[Cells, Findings]:
        """The bounds get room for another machine's matrix products, which round differently."""
        aim = self._aim() - self.noise
        found = examine(self.recipe, self.order, centres, radii, aim, self.budget)
        bounds = found.bounds + (self.noise / 2 + abs(found.bounds) * 2.0**-46)
        self.tree.note(numbers, self.order, bounds)
        return Cells(
            numbers, centres, radii, bounds, found.blame, np.zeros(len(numbers), int)
        ), found

    def _look_around(self, cells: Cells, found: Findings) -> None:
        """Try the peaks and centres of the cells that promise most."""
        over = cells.bounds > (aim := self._aim()[:, None])
        with np.errstate(all="ignore"):
            promise = np.where(over, np.array([[-1], [1]]) * found.middle - aim, -np.inf).max(0)
        best = np.concatenate([_largest(promise), _largest(self._excess(cells))])
        centres = cells.centres[:, best]
        points = np.hstack([centres + cells.radii[:, best] * found.peak[:, best], centres])
        bounds = self._at(points)
        self._look(points, bounds, over.any(1))
        if len(failing := np.flatnonzero(np.isinf(bounds[0]))):
            self._show(points[:, failing[-1]])

    def _halve(self, cells: Cells) -> tuple[Array, Array, Array, Array]:
        """Numbers, centres, radii and parents. Few cells are halved several times over."""
        numbers, centres, radii, parents = (
            cells.numbers,
            cells.centres,
            cells.radii,
            np.arange(len(cells)),
        )
        # Where following the blame has stopped helping, every other cut is across the widest side.
        lost = ((cells.idle > 1) & (cells.idle % 2 == 0)) | ~(cells.blame.max(0) > 0)
        blame = np.where(lost, radii, cells.blame)
        for _ in range(2 * self.n + 2):
            axes = np.where(radii > boxes.FINEST, blame, -1).argmax(0)
            blame = (blame / np.where(np.arange(self.n)[:, None] == axes, 2, 1)).repeat(2, axis=1)
            numbers, parents = self.tree.cut(numbers, axes), parents.repeat(2)
            centres, radii = boxes.halves(centres, radii, axes)
            full = 2 * len(numbers) * self.recipe.cost(self.order) > _ROUND
            if full or radii.min() <= boxes.FINEST or len(numbers) >= 256:
                break
        return numbers, centres, radii, parents

    def _choose_order(self, cells: Cells) -> None:
        """Move to a neighbouring order if a sample says that it would finish with less work."""
        sample, aim = cells[np.arange(0, len(cells), len(cells) // 32)], self._aim()
        costs, rows = {}, self.form.program.rows
        for order in range(max(2, self.order - 1), min(9, self.order + 1) + 1):
            if monomials(self.n, order) <= min(500, (1 << 17) // rows):
                found = examine(self.recipe, order, sample.centres, sample.radii, _NO_AIM)
                with np.errstate(all="ignore"):
                    room = abs(np.minimum(aim[0] + found.middle, aim[1] - found.middle))
                    ratio = np.clip(np.nan_to_num(2 * found.error / room, nan=1), 1, 1e30)
                # The error shrinks as the power order + 1 of the width.
                needed = np.log(ratio).mean() * self.n / (order + 1)
                costs[order] = needed + np.log(self.recipe.cost(order))
        best = min(costs, key=costs.__getitem__, default=self.order)
        self.order, self._rest = best, 3 * (best == self.order)

    def _offer(self, cells: Cells, attempt: Attempt) -> Cells:
        """Exact methods on the cells that floats are unlikely to settle, for as long as it pays."""
        idle = cells.idle > 2 * self.probe.cost**2
        suspect = np.isinf(cells.bounds[0]) | idle | self.probe.touches()
        places = np.flatnonzero(suspect)
        keep, patience = np.ones(len(cells), bool), 3
        for k in places[np.argsort(places * 0.6180339887 % 1)].tolist():
            if patience <= 0 or self.goal.lost or not self.budget.spend(self.probe.cost):
                break
            if fact := attempt(self.box(cells, k)):
                self.parts[int(cells.numbers[k])], keep[k] = fact, False
            patience += 3 if fact else -1
        return cells[keep]

    def _set_aside(self, cells: Cells) -> Cells:
        """Leave to `hard` the cells that are too narrow for floats, or lost in their noise."""
        hard, least, most = cells.radii.min(0) <= 16 * boxes.FINEST, self.goal.least, self.goal.most
        if least is not None and most is not None and not self.probe.is_flat():
            reached, aim = self.form.aim(Interval(min(least, most), max(least, most))), self._aim()
            floor = np.maximum(aim, reached + 4 * self._blur() + abs(reached) * 2.0**-44)
            hard |= (cells.bounds <= floor[:, None]).all(0)
        if len(self.hard) + hard.sum() > _HARD:
            raise Stuck(self.probe.trouble, self.box(cells, int(hard.argmax())))
        for k in np.flatnonzero(hard).tolist():
            self.hard.append((int(cells.numbers[k]), self.box(cells, k)))
        return cells[~hard]

    def run(self, attempt: Attempt) -> None:
        """Go on until every cell is settled or set aside. `open` has the rest if this raises."""
        origin = np.zeros((self.n, 1))
        self.open = cells = self._unsettled(self._examine(np.zeros(1, int), origin, origin + 1)[0])
        while len(cells) and not self.goal.lost:
            self.open = cells = self._unsettled(self._round(cells))
            self.open = cells = self._offer(cells, attempt)
            self.open = cells = self._set_aside(cells)

    def _unsettled(self, cells: Cells) -> Cells:
        return cells[self._excess(cells) > 0]

    def _round(self, cells: Cells) -> Cells:
        """The cells, with the worst replaced by their parts."""
        excess, worst = self._excess(cells), np.zeros(len(cells), bool)
        hopeless = self.probe.touches() or self.probe.undefined
        if hopeless and len(cells) > 2048 and cells.radii.max(0).min() < 2**-8:
            raise Stuck(self.probe.trouble, self.box(cells, int(excess.argmax())))
        self._rest -= 1
        if (
            self._rest < 0
            and len(cells) >= 256
            and len(cells) * self.recipe.cost(self.order) > 4 * _ROUND
        ):
            self._choose_order(cells)
        allowed = min(24 * SHARE, max(0, self.budget.cells) * OPERATIONS // 4)
        count = min(len(cells), 1 + allowed // (2 * self.recipe.cost(self.order)))
        worst[_largest(excess, count)] = True
        failing = int(np.isinf(excess[worst]).sum())  # These miss the table of gates.
        if not self._spend(max(2 * count + 16 * failing, 128), self.order):
            raise Stuck(self.budget.why, self.box(cells, int(excess.argmax())))
        numbers, centres, radii, parents = self._halve(chosen := cells[worst])
        parts, found = self._examine(numbers, centres, radii)
        better = self._excess(parts) < 0.9 * excess[worst][parents]
        parts.idle = np.where(better, 0, chosen.idle[parents] + 1)
        self._look_around(parts, found)
        return cells[~worst] + parts

    def fact(self, later: Parts) -> Fact[Enclosure]:
        """The enclosure, given those found since for cells that were set aside or left open."""
        return self.tree.fact(self.parts | later, self.goal.band(), self.budget)

    def own(self, number: int) -> Interval | None:
        """The bounds that floats gave on a cell."""
        below, above = self.tree.bounds(np.array([number]))[:, 0].tolist()
        return self.form.values(-below, above) if above < np.inf else None

    def unbounded(self, most: int) -> list[tuple[int, Box]]:
        """The open cells on which floats gave no bound, unless there are too many to mend."""
        if (cells := self.open) is None:
            return []
        places = np.flatnonzero(np.isinf(cells.bounds[0])).tolist()
        return [(int(cells.numbers[k]), self.box(cells, k)) for k in places if len(places) <= most]
