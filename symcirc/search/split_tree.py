"""The tree of halvings that a sweep grows, and the facts that it becomes."""

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from typing import Any

import numpy as np

from symcirc.kernel.claims import Enclosure
from symcirc.kernel.errors import LimitError
from symcirc.kernel.facts import Fact
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.models.arithmetic import Array
from symcirc.kernel.numbers import exact, magnitude, power_of_two
from symcirc.kernel.rules import boxes
from symcirc.kernel.rules.boxes import FIRST_AXIS, FIRST_ORDER, PART
from symcirc.search.batches import SHARE, Recipe, spread
from symcirc.search.budget import Budget

_NODE = np.dtype([("child", "i4"), ("axis", "i2"), ("order", "i1"), ("bounds", "f8", 2)])

Parts = dict[int, Fact[Enclosure]]


class SplitTree:
    """Cells by number. The halves of a cell are ``child`` and ``child + 1``; a leaf has child 0."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe, self.size, self._nodes = recipe, 0, np.zeros(1024, _NODE)
        self._grow(1)

    def _grow(self, count: int) -> Array:
        if self.size + count > len(self._nodes):
            self._nodes = np.concatenate([self._nodes, np.zeros(self.size // 2 + count, _NODE)])
        self._nodes["bounds"][self.size : self.size + count] = np.inf
        self.size += count
        return np.arange(self.size - count, self.size)

    def cut(self, cells: Array, axes: Array) -> Array:
        halves = self._grow(2 * len(cells))
        self._nodes["child"][cells], self._nodes["axis"][cells] = halves[::2], axes
        return halves

    def note(self, cells: Array, order: int, bounds: Array) -> None:
        self._nodes["order"][cells], self._nodes["bounds"][cells] = order, bounds.T

    def bounds(self, cells: Array) -> Array:
        return self._nodes["bounds"][cells].T

    def _levels(self, root: int, inner: Array) -> Iterator[Array]:
        level = np.array([root])
        while len(level):
            yield level
            level = (self._nodes["child"][level[inner[level]], None] + [0, 1]).ravel()

    def _tightest(self, parts: Parts) -> Array:
        """Bounds that some cut through the tree meets on both sides, on all cells but `parts`."""
        child, best = self._nodes["child"][: self.size], self._nodes["bounds"][: self.size].copy()
        best[list(parts)] = -np.inf
        for level in reversed(list(self._levels(0, child > 0))):
            cells = level[child[level] > 0]
            below = np.maximum(best[child[cells]], best[child[cells] + 1])
            best[cells] = np.where((best[cells] <= below).all(1)[:, None], best[cells], below)
        return best[0]  # type: ignore[no-any-return]

    def fact(self, parts: Parts, band: Interval, budget: Budget) -> Fact[Enclosure]:
        """The enclosure that the tree gives, with no more of the tree than that takes."""
        tops = self._tightest(parts)
        spans = [part.claim.values for part in parts.values()]
        if tops[0] > -np.inf:
            spans.append(_short(self.recipe.form.values(-float(tops[0]), float(tops[1])), band))
        values = reduce(Interval.hull, spans)
        nodes = self._nodes[: self.size]
        inner = (nodes["child"] > 0) & (nodes["bounds"] > tops).any(1)
        parts = {cell: part for cell, part in parts.items() if (nodes["bounds"][cell] > tops).any()}
        for share in (SHARE, SHARE >> 3):  # Deep graphs and narrow cells cost more than expected.
            with suppress(LimitError):
                return self._in_steps(inner.copy(), dict(parts), values, share, budget)
        return self._in_steps(inner, parts, values, SHARE >> 6, budget)

    def _in_steps(
        self, inner: Array, parts: Parts, values: Interval, share: int, budget: Budget
    ) -> Fact[Enclosure]:
        shares = list(self._shares(inner, share))
        steps = [self._arguments(cell, box, inner, parts, values) for cell, box in shares]
        facts = spread(boxes.split, steps, budget)
        for (cell, _), fact in zip(shares, facts, strict=True):
            parts[cell], inner[cell] = fact, False
        return boxes.split(*self._arguments(0, self.recipe.frame, inner, parts, values))

    def _shares(self, inner: Array, share: int) -> Iterator[tuple[int, Box]]:
        """The subtrees, if any, that are each a fair job for a worker, and their boxes."""
        nodes, frame, names = self._nodes[: self.size], self.recipe.frame, self.recipe.form.names
        orders = np.flatnonzero(np.bincount(nodes["order"]))
        costs = np.zeros(10, np.int64)
        costs[orders] = [self.recipe.cost(k) for k in orders.tolist()]
        load, child = costs[nodes["order"]], nodes["child"]
        for level in reversed(list(self._levels(0, inner))):
            cells = level[inner[level]]
            load[cells] = load[child[cells]] + load[child[cells] + 1]
        cells, centres, radii = (
            np.zeros(1, int),
            np.zeros((len(names), 1)),
            np.ones((len(names), 1)),
        )
        room = share  # for the light subtrees that stay in the last step
        while (heavy := (load[cells] > 2 * share) & inner[cells]).any():
            cells = cells[heavy]
            centres, radii = boxes.halves(centres[:, heavy], radii[:, heavy], nodes["axis"][cells])
            cells = (child[cells, None] + [0, 1]).ravel()
            for k in np.flatnonzero((load[cells] <= 2 * share) | ~inner[cells]):
                if load[cells[k]] <= min(room, share // 16):
                    room -= load[cells[k]]
                    continue
                yield int(cells[k]), boxes.cell(frame, names, centres[:, k], radii[:, k], frame)

    def _arguments(
        self, root: int, box: Box, inner: Array, parts: Parts, values: Interval
    ) -> tuple[Any, ...]:
        cells = np.concatenate(list(self._levels(root, inner)))
        nodes, given = self._nodes[cells], np.isin(cells, list(parts))
        leaves = np.where(given, PART, FIRST_ORDER - 1 + nodes["order"])
        symbols = np.where(inner[cells], FIRST_AXIS + nodes["axis"], leaves)
        f, frame, expansion, precision = self.recipe
        own = tuple(parts[cell] for cell in cells[given].tolist())
        return f, box, "".join(map(chr, symbols.tolist())), values, own, frame, expansion, precision


def _short(values: Interval, band: Interval) -> Interval:
    """The interval with its ends moved outward to short numbers, but not out of the band."""
    for bits in (32, 64, 256):
        grain = power_of_two(magnitude(values.radius) - bits)
        lower, upper = exact(values.lower) / grain, exact(values.upper) / grain
        short = Interval(lower.floor() * grain, upper.ceil() * grain)
        if short.within(band) or not values.within(band):
            return short
    return values
