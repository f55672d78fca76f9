"""Tables of numbers as users give them, made exact."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import chain
from typing import Any, overload

import numpy as np
from flint import fmpq

from symcirc.formats import tables, values
from symcirc.kernel import signs
from symcirc.kernel.cube import cleared
from symcirc.kernel.errors import InputError
from symcirc.kernel.walsh import Integers, narrowest, peak

_TRUTH = "True and False are not numbers: say what they stand for with from_bits(..., values=)"


class Values(Sequence[fmpq]):
    """A sequence of exact rationals, held as an array `numerators` over one `denominator`.

    ``numpy.asarray`` gives 64-bit integers where they fit, and exact objects otherwise.
    """

    def __init__(self, numerators: Integers, denominator: int = 1) -> None:
        self.numerators, self.denominator = numerators.view(), denominator
        self.numerators.flags.writeable = False

    def __len__(self) -> int:
        return len(self.numerators)

    @overload
    def __getitem__(self, index: int) -> fmpq: ...

    @overload
    def __getitem__(self, index: slice) -> "Values": ...

    def __getitem__(self, index: int | slice) -> "fmpq | Values":
        if isinstance(index, slice):
            return Values(self.numerators[index], self.denominator)
        return fmpq(int(self.numerators[index]), self.denominator)

    def __iter__(self) -> Iterator[fmpq]:
        for start in range(0, len(self), 1 << 16):
            for n in self.numerators[start : start + (1 << 16)].tolist():
                yield fmpq(n, self.denominator)

    def tolist(self) -> list[fmpq]:
        return list(self)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Integers:
        if self.denominator != 1:
            return np.fromiter(self, object).astype(dtype or object)
        return self.numerators.astype(dtype or np.promote_types(self.numerators.dtype, np.int64))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Values | list | tuple | np.ndarray):
            return NotImplemented
        return len(self) == len(other) and list(self) == list(Values(*exact(other)))

    def __repr__(self) -> str:
        shown = [*self[:8], "...", *self[-2:]] if len(self) > 32 else self
        return f"[{', '.join(map(str, shown))}]"


def listed(items: Any, what: str) -> list[Any]:
    if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
        raise InputError(f"{what} must be a list or an array, not {type(items).__name__}")
    return list(items)


def exact(given: Any) -> tuple[Integers, int]:
    """A list or array of numbers, as integers over a denominator. A float is its exact value."""
    if isinstance(given, Values):
        return given.numerators, given.denominator
    if isinstance(given, Set) or np.ma.is_masked(given):
        raise InputError("a table needs all its values, in order: give a list or an array")
    if hasattr(given, "__array__"):
        given = np.asarray(given)
        if given.ndim != 1:
            raise InputError(f"a table is one row of values, not an array of shape {given.shape}")
        if given.dtype.kind == "i":
            return given, 1
        whole = given.dtype.kind == "f" and np.isfinite(given).all() and not (given % 1).any()
        if (whole or given.dtype.kind == "u") and peak(given) < 1 << 63:
            return given.astype(narrowest(peak(given))), 1
        given = given.tolist()
    items = listed(given, "a table")
    kinds = set(map(type, items))
    if kinds & {bool, np.bool_}:
        raise InputError(_TRUTH)
    if kinds == {int}:
        try:
            return np.array(items, np.int64), 1
        except OverflowError:
            return np.array(items, object), 1
    numbers: list[fmpq] = []
    try:
        numbers.extend(map(values.number, items))
    except InputError as error:
        raise type(error)(f"entry {len(numbers)} of the table: {error}") from None
    return cleared(numbers)


def truth_table(given: Any) -> tuple[Integers, int]:
    """`exact`, for a table whose length must be a power of two."""
    numerators, denominator = exact(given)
    if len(numerators).bit_count() != 1:
        raise InputError(f"the table has {len(numerators)} values, which is not a power of two")
    return numerators, denominator


def bits(given: Any, what: str) -> Integers:
    """Zeros and ones, or False and True."""
    array = (
        np.asarray(given)
        if hasattr(given, "__array__")
        else np.fromiter(listed(given, what), object)
    )
    wrong = np.flatnonzero((array != 0) & (array != 1))
    if array.ndim != 1 or len(wrong):
        place = f"; entry {wrong[0]} is {array.flat[wrong[0]]!r}" if len(wrong) else ""
        raise InputError(f"{what} must be one row of zeros and ones{place}")
    return np.asarray(array == 1, np.int8)


def point(arguments: Sequence[Any], d: int) -> list[int]:
    """The point of a call ``f(0, 1, 1)`` or ``f([0, 1, 1])``."""
    packed = len(arguments) == 1 and isinstance(arguments[0], Iterable)
    x: list[int] = bits(arguments[0] if packed else arguments, "a point").tolist()
    if len(x) != d:
        raise InputError(f"a point of this cube has {d} coordinates, not {len(x)}")
    return x


def sign_matrix(given: Any) -> Integers:
    """A square matrix of +1 and -1, from an array, rows of numbers, or text."""
    if isinstance(given, str):
        given = tables.sign_rows(given)
    if hasattr(given, "tolist") and not isinstance(given, np.ndarray):
        given = given.tolist()
    rows = listed(np.asarray(given) if hasattr(given, "__array__") else given, "a matrix")
    signs.ORDER.check(n := len(rows))
    if not n:
        raise InputError("the matrix is empty")
    matrix = np.empty((n, n), np.int8)
    for i, row in enumerate(rows):
        with tables.naming(f"row {i}, counted from 0"):
            given = list(chain(*tables.sign_rows(row))) if isinstance(row, str) else row
            entries, denominator = exact(given)
            if len(entries) != n:
                raise InputError(f"{len(entries)} entries, but the matrix has {n} rows")
            if denominator != 1 or (abs(entries) != 1).any():
                j, v = next(
                    (j, v) for j, v in enumerate(Values(entries, denominator)) if v * v != 1
                )
                raise InputError(f"column {j} holds {v}, and every entry must be 1 or -1")
        matrix[i] = entries
    return matrix
