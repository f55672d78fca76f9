"""The exact Walsh-Hadamard transform: the sums of a[x] (-1)^(u.x) over x, for each u.

The bits of the index are transformed in turn, and each at most doubles the peak. NumPy is fast
only on long runs of narrow integers. So the index is split into high, middle and four low bits;
the high and the middle ones are each transformed while they are outermost, and the type is
widened only when the peak demands it.
"""

from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np

from symcirc.kernel.walsh import (
    Integers,
    as_signs,
    carrier,
    holding,
    narrowest,
    peak,
    sylvester,
    unpack_signs,
)

PANEL = 1 << 20  # entries at a time, so that they stay in the processor's cache

# The share of the first byte, and of the second, in the transform of 16 packed signs.
_SHARES = unpack_signs(bytes(range(256)), 2048).reshape(256, 8) @ sylvester(4).reshape(2, 8, 16)


def transform(a: Integers) -> Integers:
    """The transform of integers. Their number is a power of two."""
    d = len(a).bit_length() - 1
    if d > 14 and (packed := as_signs(a)):
        return transform_signs(packed, d)
    top = peak(a)
    if d <= 14 and top << d <= 1 << 53:
        rows, columns = (sylvester(k, carrier(top << d)) for k in (d // 2, d - d // 2))
        product: Integers = rows @ a.astype(rows.dtype).reshape(len(rows), -1) @ columns
        return product.astype(narrowest(top << d)).ravel()
    if d >= 8 and top << d >= 1 << 63 and top < 1 << 2 * (cut := min(48, 62 - d)):
        # The transform is linear, and each half of the bits of an entry suits a machine word.
        a = holding(a, 1 << cut)
        first, rest = (transform(p.astype(np.int64)).astype(object) for p in (a >> cut, a % 2**cut))
        whole: Integers = (first << cut) + rest
        return whole
    if d < 4 or top << 4 > 1 << 53:
        return _butterflies(a.astype(narrowest(top)), top)
    low, blocks = sylvester(4, carrier(top << 4)), a.reshape(_shape(d))

    def start(part: slice) -> Integers:
        result = np.empty(blocks[part].shape, narrowest(top << 4))
        for i in range(0, len(result), 8):
            result[i : i + 8] = blocks[part][i : i + 8].astype(low.dtype) @ low
        return _swapped(result)

    return _finish(start, d, top << 4)


def transform_signs(data: bytes, d: int) -> Integers:
    """The transform of 2^d packed signs."""
    if d <= 14:
        return transform(unpack_signs(data, 1 << d))
    codes = np.frombuffer(data, "<u2").reshape(_shape(d)[:2])

    def start(part: slice) -> Integers:
        pairs = codes[part].T.copy()
        result = _empty((*pairs.shape, 16), np.int8)
        _SHARES[0].take(pairs & 255, 0, result, "clip")
        result += _SHARES[1].take(pairs >> 8, 0, mode="clip")
        return result

    return _finish(start, d, 16)


def _shape(d: int) -> tuple[int, int, int]:
    middle = min((d - 4) // 2, 10)
    return 1 << d - 4 - middle, 1 << middle, 16


def _finish(start: Callable[[slice], Integers], d: int, bound: int) -> Integers:
    """`start` gives a range of the high bits with the low ones done, by (middle, high, low)."""
    high, middle, _ = shape = _shape(d)
    if 1 << d <= PANEL:
        half = _swapped(_butterflies(start(slice(None)), bound))
        return _butterflies(half, bound * middle).ravel()
    result = _empty(shape, np.int16)

    def store(place: Any, panel: Integers) -> None:
        nonlocal result
        if panel.dtype > result.dtype:
            result = holding(result, peak(panel))
        result[place] = panel

    for i in range(0, high, step := max(PANEL // (16 * middle), 1)):
        store(part := slice(i, i + step), _butterflies(start(part), bound).swapaxes(0, 1))
    half = result  # Finished columns replace these, or go to a wider copy.
    for j in range(0, middle, step := max(PANEL // (16 * high), 16)):
        columns = slice(None), slice(j, j + step)
        store(columns, _butterflies(_copied(half[columns], half.dtype), bound * middle))
    return result.ravel()


def _empty(shape: tuple[int, ...], kind: Any) -> Integers:
    """A new array that starts on a cache line."""
    room = np.empty(prod(shape) + 64, kind)
    skip = -room.ctypes.data % 64 // room.itemsize
    return room[skip : skip + prod(shape)].reshape(shape)


def _copied(a: Integers, kind: Any) -> Integers:
    result = _empty(a.shape, kind)
    result[:] = a
    return result


def _swapped(a: Integers) -> Integers:
    """A copy with the first two of three axes exchanged."""
    rows = np.arange(a.size // 16).reshape(a.shape[:2]).T
    return a.reshape(-1, 16).take(rows, 0, _empty((*rows.shape, 16), a.dtype), "clip")


@np.errstate()  # This puts the caller's buffer size back.
def _butterflies(a: Integers, bound: int) -> Integers:
    """Transform along the first axis, using up `a`, which is contiguous with peak <= `bound`.

    When twice the bound would not fit the type, the true peak replaces it, and only if twice that
    does not fit either is the type widened.
    """
    np.setbufsize(256)  # NumPy copies runs that are shorter than its buffer.
    spare = _empty(a.shape, a.dtype)
    for i in range(len(a).bit_length() - 1):
        if narrowest(2 * bound) > a.dtype and (kind := narrowest(2 * (bound := peak(a)))) > a.dtype:
            a, spare = _copied(a, kind), _empty(a.shape, kind)
        pairs, out = a.reshape(1 << i, 2, -1), spare.reshape(1 << i, 2, -1)
        np.add(pairs[:, 0], pairs[:, 1], out=out[:, 0])
        np.subtract(pairs[:, 0], pairs[:, 1], out=out[:, 1])
        a, spare, bound = spare, a, 2 * bound
    return a
