"""Integer arrays that never wrap, and their exact Walsh-Hadamard transform.

Floats appear only as carriers of integers. A type with a p-bit significand holds every integer of
size at most 2^p, so a sum of products of integers is exact, in any order and with or without fused
operations, if the absolute values of its terms add up to at most 2^p. Each caller proves that.
"""

from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Integers: TypeAlias = NDArray[Any]  # of a signed machine type, or of Python ints

_BLOCK = 15  # 2^15 floats, twice over, stay in the processor's cache


def peak(a: Integers) -> int:
    """The largest absolute value."""
    return max(int(a.max()), -int(a.min())) if a.size else 0


def narrowest(bound: int) -> np.dtype[Any]:
    """The narrowest type that holds every integer of size at most `bound`."""
    fits = (f"<i{size}" for size in (1, 2, 4, 8) if bound < 1 << (8 * size - 1))
    return np.dtype(next(fits, object))


def holding(a: Integers, bound: int) -> Integers:
    """The same integers, in a type that also holds every integer of size at most `bound`."""
    return a.astype(np.promote_types(a.dtype, narrowest(bound)), copy=False)


def carrier(bound: int) -> type:
    """The fastest type for matrix products in which the terms of a sum total at most `bound`."""
    if bound <= 1 << 53:
        return np.float32 if bound <= 1 << 24 else np.float64
    return np.int64 if bound < 1 << 63 else object


def dot(a: Integers, b: Integers) -> int:
    """The exact inner product."""
    kind = np.promote_types(narrowest((peak(a) + 1) * (peak(b) + 1) << 16), np.int64)
    parts = (slice(start, start + (1 << 16)) for start in range(0, len(a), 1 << 16))
    return sum(int(a[part].astype(kind) @ b[part].astype(kind)) for part in parts)


def pack_signs(a: Integers) -> bytes:
    """One bit for each entry, least significant first, set if the entry is negative."""
    return np.packbits(a < 0, bitorder="little").tobytes()


def unpack_signs(data: bytes, count: int) -> Integers:
    """+1 for each clear bit, and -1 for each set bit."""
    bits = np.unpackbits(np.frombuffer(data, np.uint8), count=count, bitorder="little")
    signs: Integers = bits.view(np.int8)
    signs *= -2
    signs += 1
    return signs


def weights(d: int) -> Integers:
    """The number of ones in each of 0, ..., 2^d - 1."""
    result = np.zeros(1 << d, np.int8)
    for i in range(d):
        np.add(result[: 1 << i], 1, out=result[1 << i : 2 << i])
    return result


@cache
def sylvester(k: int, kind: type = np.int8) -> Integers:
    """The matrix of order 2^k whose entry (u, x) is (-1)^(u.x)."""
    index = np.arange(1 << k)
    matrix: Integers = (1 - 2 * (weights(k)[index[:, None] & index] & 1)).astype(kind)
    matrix.flags.writeable = False
    return matrix


def transform(a: Integers) -> Integers:
    """The sums of a[x] (-1)^(u.x) over x, for each u. The length of `a` is a power of two.

    The bits of the index are transformed in turn. After k of them, every partial sum is a signed
    sum of at most 2^k entries, so 2^k times the peak bounds it.
    """
    d, top = len(a).bit_length() - 1, peak(a)
    if top << d > 1 << 53:
        return _by_halves(a, top, d)
    result = np.empty(len(a), np.promote_types(narrowest(top << d), np.int32))
    source = a
    for done in range(0, d or 1, _BLOCK):
        bits = min(_BLOCK, d - done)
        _sweep(source, result, done, bits, carrier(top << done + bits))
        source = result
    return result


def _sweep(source: Integers, target: Integers, done: int, bits: int, kind: type) -> None:
    """Transform the `bits` bits of the index above the lowest `done`, a panel at a time."""
    width = 1 << min(done, max(_BLOCK - bits, 6))
    shape = (-1, 1 << bits, (1 << done) // width, width)
    source, target = source.reshape(shape), target.reshape(shape)
    panel, spare = np.empty((2, 1 << bits, width), kind)
    steps = -(-bits // 4)
    for i, j in np.ndindex(source.shape[0], source.shape[2]):
        panel[:], inner = source[i, :, j], width
        for step in range(steps):
            h = sylvester((bits + step) // steps, kind)
            if inner == 1:
                np.matmul(panel.reshape(-1, len(h)), h, out=spare.reshape(-1, len(h)))
            else:
                view = (-1, len(h), inner)
                np.matmul(h, panel.reshape(view), out=spare.reshape(view))
            panel, spare, inner = spare, panel, inner * len(h)
        target[i, :, j] = panel


def _by_halves(a: Integers, top: int, d: int) -> Integers:
    """Entries too long for a float. The transform is linear, so two halves of their bits will do."""
    a = holding(a, top << d + 1)
    if top.bit_length() + 2 * d > 106:
        for i in range(d):
            pairs = a.reshape(-1, 2, 1 << i)
            a = np.stack([pairs[:, 0] + pairs[:, 1], pairs[:, 0] - pairs[:, 1]], 1).ravel()
        return a
    cut = 53 - d
    high, low = (transform(p.astype(np.int64)).astype(a.dtype) for p in (a >> cut, a % (1 << cut)))
    result: Integers = (high << cut) + low
    return result
