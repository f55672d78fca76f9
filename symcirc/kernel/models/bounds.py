"""Bounds on a program over many cells, in floating point."""

from collections.abc import Iterator

import numpy as np

from symcirc.kernel.gates import RELU, THRESHOLD, Gate
from symcirc.kernel.models.arithmetic import HUGE, Array, Table
from symcirc.kernel.models.polynomials import monomials
from symcirc.kernel.models.stages import Gates, Program
from symcirc.kernel.models.walk import Walk

_CASES = 4  # the most jumps on one cell whose two sides are taken apart


def bound(
    program: Program, order: int, centres: Array, radii: Array, aim: Array
) -> Iterator[tuple[Walk, Array]]:
    """For one batch of cells after another: their models, and upper bounds on -g and on g.

    Both bounds are infinite unless g is proved defined on the cell. Where a bound is above its
    `aim`, two costlier methods are tried for knots; the bounds are sound whatever the aim is.
    """
    size = monomials(program.variables, order) * program.rows
    count = max(1, min(1024, max((1 << 19) // size, min(64, (1 << 21) // size))))
    table: Table = {}
    for start in range(0, centres.shape[1], count):
        cells = slice(start, start + count)
        with np.errstate(all="ignore"):
            walk = Walk(program, order, centres[:, cells], radii[:, cells], table=table)
            bounds = _tops(walk)
            if walk.across.any():
                for side in (0, 1):
                    _tilt(walk, bounds[side], side, aim[side])
                _take_cases(walk, bounds, aim)
        yield walk, bounds


def _tops(walk: Walk) -> Array:
    """The last addition is rounded to nearest, so the next float is above the true sum."""
    tops = np.array([walk.basis.highest(sign * walk.polynomial, walk.error) for sign in (-1, 1)])
    valid = (walk.sizes + walk.errors <= HUGE).all(0) & np.isfinite(tops).all(0)
    return np.where(valid, np.nextafter(tops, np.inf), np.inf)


def again(walk: Walk, cells: Array, tilts: Array | None = None, cases: Array | None = None) -> Walk:
    """Some of the cells once more, with other `tilts` or `cases`."""
    inputs = np.arange(walk.program.variables)
    centres, radii = walk.polynomials[0, inputs], walk.polynomials[1 + inputs, inputs]
    centres, radii = centres[:, cells], radii[:, cells]
    return Walk(walk.program, walk.basis.order, centres, radii, tilts, cases, walk.table)


def arguments(program: Program, gate: Gate) -> Array:
    """For each row, the row of its argument if it is this gate, and otherwise -1."""
    args = np.full(program.rows, -1)
    for stage in program.stages:
        if isinstance(stage, Gates) and stage.gate == gate:
            args[stage.rows] = stage.args
    return args


def _take_cases(walk: Walk, bounds: Array, aim: Array) -> None:
    """A threshold is 0 or 1, so at each point g equals one of the two functions with that value
    in its place. The first threshold that jumps on a cell is replaced so, and then the next.
    """
    jumps = (arguments(walk.program, THRESHOLD) >= 0)[:, None]
    count = (walk.across & jumps).sum(0)
    cells = np.flatnonzero((bounds > aim[:, None]).any(0) & (count > 0) & (count <= _CASES))
    owners, cases = cells, np.zeros((walk.program.rows, len(cells)), np.int8)
    jumping, worst = (walk.across & jumps)[:, cells], np.full(bounds.shape, -np.inf)
    first = walk
    for left in reversed(range(_CASES)):
        if not len(owners):
            break
        cases[jumping.argmax(0), np.arange(len(owners))] = 2
        owners = np.tile(owners, 2)
        cases = np.hstack([np.where(cases == 2, side, cases) for side in (-1, 1)])
        walk = again(first, owners, cases=cases)
        jumping = walk.across & jumps
        more = jumping.any(0) & (left > 0)
        np.maximum.at(worst.T, owners[~more], _tops(walk).T[~more])
        owners, cases, jumping = owners[more], cases[:, more], jumping[:, more]
    bounds[:, cells] = np.minimum(bounds[:, cells], worst[:, cells])


def _tilt(walk: Walk, tops: Array, side: int, aim: float) -> None:
    """Lower the bounds on one side, on cells that few knots cross, with other slopes there."""
    cells, few = np.arange(len(tops)), walk.across.sum(0) <= walk.program.variables + 2
    for _ in range(2):
        chosen = np.flatnonzero(few & (aim < tops[cells]) & (tops[cells] < np.inf))
        chosen, tilts = _slopes(walk, chosen, 2 * side - 1)
        if not len(chosen):
            break
        walk, cells = again(walk, chosen, tilts=tilts), cells[chosen]
        tops[cells] = np.minimum(tops[cells], _tops(walk)[side])
        few = walk.across.sum(0) > 1


def _slopes(walk: Walk, cells: Array, sign: int) -> tuple[Array, Array]:
    """Those of the cells where other slopes should lower the bound on sign * g, and the slopes.

    This is a guess, since any slopes are sound. On a ridge, those that make the model's gradient
    least turn an excess of the order of the cell's width into one of the order of its square.
    Coordinate descent finds them, among the lines that touch the gate on the side that matters.
    """
    n, relus = walk.program.variables, arguments(walk.program, RELU)
    args = np.maximum(relus, arguments(walk.program, THRESHOLD))
    weights = sign * walk.weights[:, cells]
    free = walk.across[:, cells] & np.where(relus[:, None] >= 0, weights < 0, weights != 0)
    cells, weights, free = (array[..., free.any(0)] for array in (cells, weights, free))
    tilts, gradient = walk.slopes[:, cells], sign * walk.polynomial[1 : n + 1, cells]
    each, knots = np.arange(len(cells)), list[tuple[Array, ...]]()
    while free.any() and len(knots) < n + 2:
        rows = free.argmax(0)
        normal = walk.polynomials[1 : n + 1, args[rows], cells]
        steepest = np.where(relus[rows] >= 0, 1, 1 / (2 * abs(normal).sum(0)))
        pull = normal * weights[rows, each] * free[rows, each]
        knots.append((rows, pull, (pull * pull).sum(0), steepest))
        free[rows, each] = False
    for rows, pull, strength, steepest in knots * (1 if len(knots) == 1 else 8):
        old = tilts[rows, each]
        best = np.clip(old - (gradient * pull).sum(0) / strength, 0, steepest)
        tilts[rows, each] = new = np.where(strength > 0, best, old)
        gradient += (new - old) * pull
    return cells, tilts
