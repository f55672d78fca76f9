"""The usual functions. All but the point indicators take the values +1 and -1."""

from collections.abc import Iterable

import numpy as np

from symcirc.boolean.function import BooleanFunction
from symcirc.formats.values import integer
from symcirc.kernel import walsh
from symcirc.kernel.cube import LEVELS, TABLE
from symcirc.kernel.errors import InputError
from symcirc.kernel.walsh import Integers


def _levels(d: int) -> range:
    LEVELS.check(d := integer(d, "the number of variables"))
    return range(d + 1)


def _points(d: int) -> Integers:
    TABLE.check(d := integer(d, "the number of variables"))
    return np.arange(1 << d, dtype=np.int32)


def _plus_where(condition: Integers) -> BooleanFunction:
    return BooleanFunction(np.where(condition, np.int8(1), np.int8(-1)))


def parity(d: int, of: Iterable[int] | None = None) -> BooleanFunction:
    """-1 to the number of ones, among all the variables or among those numbered in `of`."""
    if of is None:
        return BooleanFunction.from_levels([(-1) ** k for k in _levels(d)])
    points, chosen = _points(d), {integer(i, "the number of a variable") for i in of}
    if max(chosen, default=-1) >= d:
        raise InputError(f"there is no variable {max(chosen)} among the {d} numbered from 0")
    return _plus_where(np.bitwise_count(points & sum(1 << i for i in chosen)) % 2 == 0)


def majority(d: int) -> BooleanFunction:
    """+1 if at least half of the variables are 1."""
    return BooleanFunction.from_levels([1 if 2 * k >= d else -1 for k in _levels(d)])


def conjunction(d: int) -> BooleanFunction:
    """+1 if all the variables are 1."""
    return BooleanFunction.from_levels([1 if k == d else -1 for k in _levels(d)])


def symmetric_bent(d: int) -> BooleanFunction:
    """-1 if the number of ones is 0 or 1 modulo 4. It is bent when d is even."""
    return BooleanFunction.from_levels([-1 if k % 4 < 2 else 1 for k in _levels(d)])


def inner_product(d: int) -> BooleanFunction:
    """-1 to the inner product of the first d/2 variables with the last d/2."""
    TABLE.check(d := integer(d, "the number of variables"))
    if d % 2:
        raise InputError(f"the inner product needs an even number of variables, not {d}")
    return BooleanFunction(walsh.sylvester(d // 2).ravel())


def address(bits: int) -> BooleanFunction:
    """The first `bits` variables pick one of the 2^bits that follow; +1 if that one is 1."""
    TABLE.check(bits := integer(bits, "the number of address bits"))
    x = _points(bits + 2**bits)
    return _plus_where(x >> (bits + x % 2**bits) & 1)


def tribes(width: int, count: int) -> BooleanFunction:
    """+1 if one of `count` consecutive groups of `width` variables is all ones."""
    width, count = integer(width, "the width", 1), integer(count, "the number of tribes", 1)
    x = _points(width * count)
    won = np.zeros(len(x), bool)
    for start in range(0, width * count, width):
        won |= (~x >> start) % 2**width == 0
    return _plus_where(won)


def point_indicator(d: int, index: int) -> BooleanFunction:
    """1 at the point with this index, and 0 elsewhere."""
    points = _points(d)
    if (index := integer(index, "the index")) >= len(points):
        raise InputError(f"the cube of dimension {d} has no point {index}")
    return BooleanFunction((points == index).view(np.int8))
