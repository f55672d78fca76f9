"""Single half-spaces of the cube, and the permutations of variables that a function allows."""

from collections import Counter
from functools import cache
from itertools import permutations
from math import comb, prod
from typing import TypeAlias

import numpy as np

from symcirc.kernel.errors import require
from symcirc.kernel.limits import Limit
from symcirc.kernel.walsh import Integers, narrowest

# The integers (w_0, ..., w_{d-1}, b) of the signum unit that is 1 if w.x + b >= 0, and else -1.
Unit: TypeAlias = tuple[int, ...]

ENUMERATED = Limit("variables for which all half-spaces are enumerated", 8)
TABULATED = Limit("variables for which half-spaces are tabulated", 24)
GRID = Limit("classes of points in the level sums of one unit", 1 << 16)


def activations(unit: Unit, d: int) -> Integers:
    """w.x + b at every point of the cube."""
    TABULATED.check(d)
    kind = narrowest(_size(unit, d))
    values = np.full(1 << d, unit[-1], kind)
    for i in range(d):
        np.add(values[: 1 << i], unit[i], out=values[1 << i : 2 << i])
    return values


def _size(unit: Unit, d: int) -> int:
    size = sum(map(abs, unit))
    require(len(unit) == d + 1, "a unit has a weight for each variable, and a bias")
    require(size < 1 << 62, "the weights of a unit are too large")
    return size


def table(unit: Unit, d: int) -> Integers:
    """The unit's value, 1 or -1, at every point."""
    return np.where(activations(unit, d) >= 0, np.int8(1), np.int8(-1))


def negated(unit: Unit) -> Unit:
    """The unit that fires exactly where this one does not."""
    return (*(-w for w in unit[:-1]), -unit[-1] - 1)


def classes(unit: Unit) -> int:
    """How many points there are, up to exchanging variables of equal weight."""
    return prod(n + 1 for n in Counter(unit[:-1]).values())


def level_sums(unit: Unit, d: int) -> Integers:
    """The sum of the unit's values over the points with k ones, for each k from 0 to d."""
    _size(unit, d)
    GRID.check(classes(unit))
    kind = narrowest(1 << d)
    level, value, count = np.zeros(1, int), np.array(unit[-1:], np.int64), np.ones(1, kind)
    for weight, n in Counter(unit[:-1]).items():
        ones = np.arange(n + 1, dtype=np.int64)
        level, value = np.add.outer(level, ones), np.add.outer(value, weight * ones)
        count = np.multiply.outer(count, np.array([comb(n, k) for k in range(n + 1)], kind))
        level, value, count = level.ravel(), value.ravel(), count.ravel()
    sums = np.zeros(d + 1, kind)
    np.add.at(sums, level, np.where(value >= 0, count, -count))
    return sums


@cache
def points(d: int) -> Integers:
    """The points of the cube, as rows of bits."""
    bits: Integers = np.arange(1 << d)[:, None] >> np.arange(d) & 1
    bits.flags.writeable = False
    return bits


@cache
def ternary(d: int) -> Integers:
    """Each point read in base 3. The difference of two codes determines that of the points."""
    codes: Integers = points(d) @ 3 ** np.arange(d)
    codes.flags.writeable = False
    return codes


def crossings(true: Integers) -> Integers:
    """The differences of `ternary` codes along which a Boolean table both rises and falls.

    A half-space has none: along a difference v it can rise only if w.v > 0, and fall only if
    w.v < 0.
    """
    codes = ternary(len(true).bit_length() - 1)
    rises = np.zeros(2 * codes[-1] + 1, bool)
    rises[np.subtract.outer(codes[true] + codes[-1], codes[~true])] = True
    found: Integers = np.flatnonzero(rises & rises[::-1]) - codes[-1]
    return found


@cache
def _permutations(d: int) -> Integers:
    return np.array(list(permutations(range(d))), int)


def symmetries(values: Integers) -> Integers:
    """The group of all permutations of the variables that leave a table unchanged, as rows."""
    d = len(values).bit_length() - 1
    ENUMERATED.check(d)
    group, kinds = _permutations(d), np.unique(values, return_inverse=True)[1]
    for start in range(0, 1 << d, 32):
        images = (1 << group) @ points(d)[start : start + 32].T
        group = group[(kinds[images] == kinds[start : start + 32]).all(axis=1)]
    return group


def orbits(values: Integers) -> tuple[Integers, Integers, Integers]:
    """Under the `symmetries` of a table: a point of each orbit, each point's orbit, their sizes."""
    group = symmetries(values)
    least = ((1 << group) @ points(group.shape[1]).T).min(axis=0)
    return np.unique(least, return_inverse=True, return_counts=True)


def orbit_sums(tables: Integers, orbit: Integers) -> Integers:
    """The sums of each row of ±1 values over each orbit."""
    order = np.argsort(orbit)
    starts = np.flatnonzero(np.diff(orbit[order], prepend=-1))
    sums: Integers = np.add.reduceat(tables[:, order], starts, axis=1, dtype=int)
    return sums
