"""Many cells bounded at once in floats, with hints on where to cut them and where to look."""

from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np

from symcirc.kernel.graph import Node
from symcirc.kernel.interval import Box
from symcirc.kernel.models.arithmetic import Array
from symcirc.kernel.models.bounds import bound
from symcirc.kernel.models.forms import Form, form, work
from symcirc.kernel.models.stages import Sums
from symcirc.kernel.models.walk import Walk

SHARE = 1 << 27  # the operations on floats that make a job worth sending to a worker


class Recipe(NamedTuple):
    """What a worker needs to make a `Form`."""

    f: Node
    frame: Box
    expansion: int
    precision: int

    @property
    def form(self) -> Form:
        return form(*self)

    def cost(self, order: int) -> int:
        """Roughly the operations that one cell takes, bookkeeping included."""
        return work(self.form.program, order) + 4096


class Findings(NamedTuple):
    """The last axis of each array runs over the cells."""

    bounds: Array  # upper bounds on -g and on g
    error: Array  # of the model
    middle: Array  # the model at the centre
    blame: Array  # each axis's part in the looseness of the bounds
    peak: Array  # where the model is about highest on the side that overshoots most


def blame(walk: Walk, cells: Array) -> Array:
    """Each new error is shared out among the axes along which the node's arguments vary."""
    program, basis = walk.program, walk.basis
    n = program.variables
    powers = np.array([np.bincount(np.array(a, int), minlength=n) for a in basis.factors], float).T
    new, share = walk.blame[:, cells], np.zeros((n, len(cells)))
    failing = ~np.isfinite(new).all(0)
    if failing.any():
        broken = ~np.isfinite(walk.new[:, cells[failing]])
        new[:, failing] = np.arange(program.rows)[:, None] == broken.argmax(0)
    for stage in program.stages:
        for rows in () if isinstance(stage, Sums) else np.atleast_2d(stage.args):
            linear = abs(walk.polynomials[1 : n + 1, rows][:, :, cells])
            share += np.nan_to_num(linear * (new[stage.rows] / linear.sum(0))).sum(1)
    curved = np.nan_to_num(abs(walk.polynomial[n + 1 :, cells]))
    return share + powers[:, n + 1 :] @ curved / 8  # type: ignore[no-any-return]


def _peak(walk: Walk, sign: Array) -> Array:
    n, p = walk.program.variables, walk.polynomial * sign
    linear = p[1 : n + 1]
    curvature = p[walk.basis.squares] if walk.basis.squares else np.zeros_like(linear)
    top = np.where(curvature < 0, np.clip(linear / (-2 * curvature), -1, 1), np.copysign(1, linear))
    return np.rint(np.nan_to_num(top) * 16) / 16  # type: ignore[no-any-return]


def _examine(recipe: Recipe, order: int, centres: Array, radii: Array, aim: Array) -> Findings:
    found = []
    for walk, bounds in bound(recipe.form.program, order, centres, radii, aim):
        with np.errstate(all="ignore"):
            excess, shares = bounds - aim[:, None], np.zeros((len(centres), bounds.shape[1]))
            if len(cells := np.flatnonzero(excess.max(0) > 0)):
                shares[:, cells] = blame(walk, cells)
            peak = _peak(walk, np.where(excess[1] >= excess[0], 1, -1))
        found.append(Findings(bounds, walk.error, walk.polynomial[0].copy(), shares, peak))
    return _joined(found)


def _joined(found: list[Findings]) -> Findings:
    return Findings(*(np.concatenate(arrays, axis=-1) for arrays in zip(*found, strict=True)))


def examine(
    recipe: Recipe,
    order: int,
    centres: Array,
    radii: Array,
    aim: Array,
    executor: Executor | None = None,
) -> Findings:
    """Bound the cells, in shares that are the same with and without an executor."""
    count = min(centres.shape[1], centres.shape[1] * recipe.cost(order) // SHARE // 2 * 2)
    if count < 2:
        return _examine(recipe, order, centres, radii, aim)
    shares = zip(np.array_split(centres, count, 1), np.array_split(radii, count, 1), strict=True)
    if executor is None:
        return _joined([_examine(recipe, order, *share, aim) for share in shares])
    jobs = [executor.submit(_examine, recipe, order, *share, aim) for share in shares]
    return _joined([job.result() for job in jobs])
