"""Many cells bounded at once in floats, with hints on where to cut them and where to look."""

from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeVar

import msgspec
import numpy as np

from symcirc.kernel import table
from symcirc.kernel.gates import THRESHOLD
from symcirc.kernel.graph import Node
from symcirc.kernel.interval import Box
from symcirc.kernel.models.arithmetic import HUGE, TINY, Array
from symcirc.kernel.models.bounds import again, arguments, bound
from symcirc.kernel.models.forms import Form, form
from symcirc.kernel.models.polynomials import Basis
from symcirc.kernel.models.stages import Sums
from symcirc.kernel.models.walk import Walk
from symcirc.search.budget import Budget

T = TypeVar("T")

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
        return self.form.program.work(order) + 4096

    def __reduce__(self) -> tuple[Any, ...]:
        """Each job carries the graph, so it is written once, and read once by each worker."""
        return _unpacked, (_written(self.f), *self[1:])


@lru_cache(4)
def _written(f: Node) -> bytes:
    rows = table.Table()
    rows.add(f)
    return msgspec.json.encode(rows.rows)


@lru_cache(4)
def _read(rows: bytes) -> Node:
    return table.read(msgspec.json.decode(rows))[-1]


def _unpacked(rows: bytes, *rest: Any) -> Recipe:
    return Recipe(_read(rows), *rest)


class Findings(NamedTuple):
    """The last axis of each array runs over the cells."""

    bounds: Array  # upper bounds on -g and on g
    error: Array  # of the model
    middle: Array  # the model at the centre
    blame: Array  # each axis's part in the looseness of the bounds
    peak: Array  # where the model is about highest on the side that overshoots most


@lru_cache(32)
def _exponents(basis: Basis) -> Array:
    """For each axis, its exponent in each monomial of degree 2 or more."""
    n = basis.variables
    powers = [np.bincount(factors, minlength=n) for factors in basis.factors[n + 1 :]]
    return np.array(powers, float).reshape(-1, n).T


def _shares(parts: Array) -> Array:
    return parts / (parts.sum(0) + TINY)  # type: ignore[no-any-return]


def _blame(walk: Walk, cells: Array) -> Array:
    """Each new error is shared out among the axes along which the node's arguments vary.

    Where a node varies by more than its linear terms say, the rest is put down to its arguments.
    On a cell where the model fails, the first node that fails takes all the blame.
    """
    program, n = walk.program, walk.program.variables
    new, blame = walk.blame[:, cells], np.zeros((n, len(cells)))
    if (failing := ~np.isfinite(new).all(0)).any():
        broken = ~(walk.sizes + walk.errors <= HUGE)[:, cells[failing]]
        new[:, failing] = np.arange(program.rows)[:, None] == broken.argmax(0)
    linear = abs(walk.polynomials[: n + 1, :, cells])
    rest = np.maximum((walk.sizes + walk.errors)[:, cells] - linear.sum(0), 0)
    moves, rest = (np.where(array <= HUGE, array, 0) for array in (linear[1:], rest))
    for stage in program.stages:
        if isinstance(stage, Sums):
            causes = _shares(abs(stage.weights) @ moves[:, stage.args])
        else:
            causes = _shares(moves[:, np.atleast_2d(stage.args)]).sum(1)
            blame += (causes * new[stage.rows]).sum(1)
        moves[:, stage.rows] += causes * rest[stage.rows]
    curved = np.nan_to_num(abs(walk.polynomial[n + 1 :, cells]), posinf=0)
    return blame + _exponents(walk.basis) @ curved / 8  # type: ignore[no-any-return]


def blame(walk: Walk, cells: Array) -> Array:
    """Each axis's part in the looseness of the bounds.

    A jump is taken apart into cases, so it costs only the change of the function across the cell.
    """
    result, n = _blame(walk, cells), walk.program.variables
    args = arguments(walk.program, THRESHOLD)
    jumps = walk.across[:, cells] & (args >= 0)[:, None]
    if (some := jumps.any(0)).any():
        cells, jumps = cells[some], jumps[:, some]
        smooth = again(walk, cells, cases=jumps.astype(np.int8))
        normals = _shares(abs(walk.polynomials[1 : n + 1, args[jumps.argmax(0)], cells]))
        widths = walk.polynomials[1 + np.arange(n), np.arange(n)][:, cells]
        heights = np.where(jumps, walk.blame[:, cells], 0).sum(0)
        across = np.nan_to_num(normals * (abs(smooth.polynomial[1 : n + 1]) + heights * widths))
        result[:, some] = _blame(smooth, np.arange(len(cells))) + across / 4
    return result


def loosest_axis(walk: Walk) -> int | None:
    """In a model over balls: where the argument of the node that adds most error varies most."""
    program = walk.program
    culprits = [
        (walk.blame[row, 0].mid(), arg)
        for stage in program.stages
        if not isinstance(stage, Sums)
        for args in np.atleast_2d(stage.args).tolist()
        for row, arg in enumerate(args, stage.rows.start)
    ]
    if not culprits:
        return None
    return int(abs(walk.polynomials[1 : program.variables + 1, max(culprits)[1], 0]).argmax())


def _peak(walk: Walk, sign: Array) -> Array:
    n, p = walk.program.variables, walk.polynomial * sign
    linear = p[1 : n + 1]
    curvature = p[walk.basis.squares] if walk.basis.squares else np.zeros_like(linear)
    top = np.where(curvature < 0, np.clip(linear / (-2 * curvature), -1, 1), np.copysign(1, linear))
    return np.rint(np.nan_to_num(top) * 16) / 16  # type: ignore[no-any-return]


@cache
def _keep_memory() -> None:
    """Freeing one large block makes glibc keep memory between batches: a fifth of the time."""
    np.empty(30 << 20, np.uint8)


def _examine(recipe: Recipe, order: int, centres: Array, radii: Array, aim: Array) -> Findings:
    found = []
    _keep_memory()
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


def spread(
    function: Callable[..., T], jobs: list[tuple[Any, ...]], budget: Budget | None
) -> list[T]:
    """The results of the jobs, from the budget's workers if there are any.

    Ctrl-C on a terminal reaches the workers too, so after it the jobs are done here.
    """
    if budget and budget.executor and len(jobs) > 1 and not budget.interrupted:
        try:
            futures = [budget.executor.submit(function, *job) for job in jobs]
            return [future.result() for future in futures]
        except (KeyboardInterrupt, BrokenExecutor):
            if not budget.interrupted:
                raise
    return [function(*job) for job in jobs]


def examine(
    recipe: Recipe,
    order: int,
    centres: Array,
    radii: Array,
    aim: Array,
    budget: Budget | None = None,
) -> Findings:
    """Bound the cells, in shares that are the same with and without workers."""
    count = centres.shape[1] * recipe.cost(order) // (SHARE // 4) // 2 * 2
    count = max(1, min(count, centres.shape[1]))
    shares = zip(np.array_split(centres, count, 1), np.array_split(radii, count, 1), strict=True)
    return _joined(spread(_examine, [(recipe, order, *share, aim) for share in shares], budget))
