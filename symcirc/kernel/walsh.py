"""Integer arrays that never wrap, and the characters of the cube.

Floats appear only as carriers of integers. A type with a p-bit significand holds every integer of
size at most 2^p, so a sum of products of integers is exact, in any order and with or without fused
operations, if the absolute values of its terms add up to at most 2^p. Each caller proves that.
"""

from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Integers: TypeAlias = NDArray[Any]  # of a signed machine type, or of Python ints

_TYPES = [*(np.dtype(f"<i{size}") for size in (1, 2, 4, 4, 8, 8, 8, 8)), np.dtype(object)]


def peak(a: Integers) -> int:
    """The largest absolute value."""
    return max(int(a.max()), -int(a.min())) if a.size else 0


def narrowest(bound: int) -> np.dtype[Any]:
    """The narrowest type that holds every integer of size at most `bound`."""
    return _TYPES[min(bound.bit_length() // 8, 8)]


def holding(a: Integers, bound: int) -> Integers:
    """The same integers, in a type that also holds every integer of size at most `bound`."""
    return a.astype(np.promote_types(a.dtype, narrowest(bound)), copy=False)


def absolute(a: Integers) -> Integers:
    """The absolute values. That of the least integer of a type needs a wider one."""
    return abs(holding(a, peak(a)))


def carrier(bound: int) -> type:
    """The fastest type for matrix products in which the terms of a sum total at most `bound`."""
    if bound <= 1 << 53:
        return np.float32 if bound <= 1 << 24 else np.float64
    return np.int64 if bound < 1 << 63 else object


def dot(a: Integers, b: Integers) -> int:
    """The exact inner product."""
    parts = (slice(start, start + (1 << 16)) for start in range(0, len(a), 1 << 16))
    return sum(_short_dot(a[part], b[part]) for part in parts)


def _short_dot(a: Integers, b: Integers) -> int:
    """Where a machine word could wrap, the larger entries are cut into high and low bits."""
    (low, a), (high, b) = sorted([(peak(a), a), (peak(b), b)], key=lambda pair: pair[0])
    if high >= 1 << 63:
        return int(a.astype(object) @ b.astype(object))
    a, b = a.astype(np.int64, copy=False), b.astype(np.int64, copy=False)
    if low * high * len(a) < 1 << 63:
        return int(a @ b)
    cut = high.bit_length() // 2
    return (_short_dot(a, b >> cut) << cut) + _short_dot(a, b & (1 << cut) - 1)


def l1(a: Integers) -> int:
    """The sum of the absolute values."""
    return dot(absolute(a), np.broadcast_to(np.int8(1), len(a)))


def pack_signs(a: Integers) -> bytes:
    """One bit for each entry, least significant first, set if the entry is negative."""
    return np.packbits(a < 0, bitorder="little").tobytes()


def as_signs(a: Integers) -> bytes | None:
    """The entries as packed signs, if each is +1 or -1."""
    packed = []
    for start in range(0, len(a), 1 << 17):
        part = a[start : start + (1 << 17)]
        if peak(part) != 1 or np.count_nonzero(part := part.astype(np.int8)) < len(part):
            return None
        packed.append(pack_signs(part))
    return b"".join(packed)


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


@lru_cache(maxsize=16)
def sylvester(k: int, kind: type = np.int8) -> Integers:
    """The matrix of order 2^k whose entry (u, x) is (-1)^(u.x)."""
    matrix: Integers = np.ones((1, 1), kind)
    for _ in range(k):
        matrix = np.block([[matrix, matrix], [matrix, -matrix]])
    matrix.flags.writeable = False
    return matrix
