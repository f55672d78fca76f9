"""Rational-valued functions on the cube {0,1}^d. Coordinate i of a point is bit i of its index."""

import hashlib
from collections.abc import Sequence
from math import comb, gcd, isqrt, lcm

import numpy as np
from flint import fmpq, fmpz

from symcirc.kernel import butterflies, walsh
from symcirc.kernel.claims import Phrase, Worded, joined
from symcirc.kernel.errors import require
from symcirc.kernel.graph import Node, constant
from symcirc.kernel.limits import BITS, Limit
from symcirc.kernel.numbers import HALF, power_of_two
from symcirc.kernel.walsh import Integers, holding, peak

TABLE = Limit("variables in a truth table", 28)
LEVELS = Limit("variables in a symmetric function", 1024)
TABLE_BITS = Limit("bits in a table of integers longer than a machine word", 1 << 31)


def input_names(d: int) -> tuple[str, ...]:
    """What a circuit on the cube calls its inputs: x0 is the lowest bit of the index."""
    return tuple(f"x{i}" for i in range(d))


def affordable(entries: int, bound: int) -> None:
    """Refuse a table of this many integers of size up to `bound`, if it would be too large."""
    if bound >= 1 << 63:
        TABLE_BITS.check(entries * (bound.bit_length() + 256))


class CubeFunction(Worded, frozen=True):
    """A function on {0,1}^d, as integers over one positive denominator.

    There is an integer for each point, or, if `symmetric`, for each number of ones from 0 to d.
    `data` holds them with `bits` bits each, least significant first, in two's complement.
    If `bits` is 1, a clear bit stands for +1 and a set bit for -1.
    """

    d: int
    symmetric: bool
    bits: int
    data: bytes
    denominator: fmpz

    def __post_init__(self) -> None:
        require(self.d >= 0 and self.denominator > 0, "a function on the cube is malformed")
        (LEVELS if self.symmetric else TABLE).check(self.d)
        require(self.bits in (1, 8, 16, 32) or (self.bits > 0 and self.bits % 64 == 0), "bad width")
        BITS.check(self.bits)
        require(len(self.data) == (self.entries * self.bits + 7) // 8, "a table has the wrong size")

    @classmethod
    def of(
        cls, numerators: Integers, denominator: int = 1, *, symmetric: bool = False
    ) -> "CubeFunction":
        """From integers over a denominator. Equal tables give equal objects."""
        n = len(numerators)
        d = n - 1 if symmetric else n.bit_length() - 1
        require(n > 0 and (symmetric or n == 1 << d), "the length of a table is a power of two")
        if denominator != 1:
            numerators = holding(numerators, top := peak(numerators))
            if (common := gcd(denominator, int(np.gcd.reduce(numerators)))) > 1:
                numerators = numerators // common if top else numerators
                denominator //= common
        if packed := walsh.as_signs(numerators):
            bits, data = 1, packed
        elif (top := peak(numerators)) < 1 << 63:
            kind = walsh.narrowest(top)
            bits, data = 8 * kind.itemsize, numerators.astype(kind, copy=False).tobytes()
        else:
            affordable(n, top)
            bits = 64 * (top.bit_length() // 64 + 1)
            data = b"".join(
                v.to_bytes(bits // 8, "little", signed=True) for v in numerators.tolist()
            )
        return cls(d, symmetric, bits, data, fmpz(denominator))

    @classmethod
    def of_values(cls, values: Sequence[fmpq], *, symmetric: bool = False) -> "CubeFunction":
        """From the value at each point, or at each level."""
        return cls.of(*cleared(values), symmetric=symmetric)

    @property
    def entries(self) -> int:
        """How many integers are stored."""
        return self.d + 1 if self.symmetric else 1 << self.d

    def numerators(self) -> Integers:
        """The stored integers. Their type may be narrow: use `holding` before arithmetic."""
        if self.bits == 1:
            return walsh.unpack_signs(self.data, self.entries)
        size, data = self.bits // 8, self.data
        if size <= 8:
            return np.frombuffer(data, f"<i{size}")
        words = (data[start : start + size] for start in range(0, len(data), size))
        return np.array([int.from_bytes(w, "little", signed=True) for w in words], object)

    def values(self) -> tuple[fmpq, ...]:
        """The stored integers, each over the denominator."""
        return tuple(fmpq(v, self.denominator) for v in self.numerators().tolist())

    def table(self) -> Integers:
        """The numerator at each of the 2^d points."""
        stored = self.numerators()
        if not self.symmetric:
            return stored
        TABLE.check(self.d)
        affordable(1 << self.d, top := peak(stored))
        return stored.astype(walsh.narrowest(top))[walsh.weights(self.d)]

    def by_points(self) -> "CubeFunction":
        """The same function as a full table."""
        if not self.symmetric:
            return self
        affordable(4 << self.d, peak(self.numerators()))
        return self.of(self.table(), int(self.denominator))

    def by_levels(self) -> "CubeFunction | None":
        """The same function by its levels, if it is symmetric."""
        if self.symmetric:
            return self
        table = self.table()
        levels = table[[(1 << k) - 1 for k in range(self.d + 1)]]
        if not np.array_equal(levels[walsh.weights(self.d)], table):
            return None
        return self.of(levels, int(self.denominator), symmetric=True)

    def counts(self) -> Integers:
        """How many points each stored integer stands for."""
        if self.symmetric:
            return np.array([comb(self.d, k) for k in range(self.d + 1)], object)
        return np.broadcast_to(np.int8(1), self.entries)

    def _aligned(self, other: "CubeFunction") -> tuple["CubeFunction", "CubeFunction"]:
        require(self.d == other.d, "the two functions have different numbers of variables")
        if self.symmetric == other.symmetric:
            return self, other
        return self.by_points(), other.by_points()

    def dot(self, other: "CubeFunction") -> fmpq:
        """The sum of f(x) g(x) over the cube."""
        f, g = self._aligned(other)
        left = f.numerators() * f.counts() if f.symmetric else f.numerators()
        shorter, longer = sorted([peak(left), peak(right := g.numerators())])
        affordable(f.entries * max(isqrt(shorter.bit_length()) // 16, 1), longer)
        return fmpq(walsh.dot(left, right), f.denominator * g.denominator)

    def plus(self, other: "CubeFunction", factor: fmpq) -> "CubeFunction":
        """f + factor * g."""
        f, g = self._aligned(other)
        a, b = f.numerators(), g.numerators()
        (p, q), denominator = cleared([fmpq(1, f.denominator), factor / g.denominator])
        bound = (peak(a) + 1) * abs(p) + (peak(b) + 1) * (abs(q) + 1)
        affordable(4 * f.entries, bound)
        total = holding(a, bound) * p + holding(b, bound) * q
        return self.of(total, denominator, symmetric=f.symmetric)

    def l1(self) -> fmpq:
        """The sum of the absolute values."""
        return fmpq(walsh.dot(walsh.absolute(self.numerators()), self.counts()), self.denominator)

    def sup(self) -> fmpq:
        """The largest absolute value."""
        return fmpq(peak(self.numerators()), self.denominator)

    def walsh(self) -> "CubeFunction":
        """The function that takes u to the sum of f(x) (-1)^(u.x) over x."""
        return self.of(self.transformed(), int(self.denominator), symmetric=self.symmetric)

    def transformed(self) -> Integers:
        """The numerators of `walsh`, over the same denominator.

        On level k that sum of signs is the coefficient of z^k in (1 - z)^j (1 + z)^(d-j), where u
        has j ones. So the transform of a symmetric function is symmetric.
        """
        if self.bits == 1 and not self.symmetric:
            return butterflies.transform_signs(self.data, self.d)
        stored = self.numerators()
        affordable(self.entries * (self.d + 1 if self.symmetric else 1), peak(stored) << self.d)
        if not self.symmetric:
            return butterflies.transform(stored)
        row, levels = self.counts(), []
        for _ in range(self.d + 1):
            levels.append(row @ stored.astype(object))
            for k in range(self.d, 0, -1):  # times 1 - z
                row[k] -= row[k - 1]
            for k in range(1, self.d + 1):  # divided by 1 + z
                row[k] -= row[k - 1]
        return np.array(levels, object)

    def phrase(self) -> Phrase:
        yield f"the function on {{0,1}}^{self.d} with "
        yield "levels " if self.symmetric else "table "
        if self.entries <= 16:
            yield from ("(", *joined(self.values()), ")")
        else:
            yield f"#{fingerprint(self.data + f'/{self.bits}/{self.denominator}'.encode())}"


def fingerprint(data: bytes) -> str:
    """The start of a SHA-256 hash, by which a claim names an object too long to print."""
    return hashlib.sha256(data).hexdigest()[:32]


def cleared(values: Sequence[fmpq]) -> tuple[Integers, int]:
    """Rationals as Python integers over their least common denominator."""
    denominator = 1
    for q in {int(v.q) for v in values}:
        denominator = lcm(denominator, q)
        BITS.check(denominator.bit_length())
        affordable(len(values), denominator)
    return np.array([int((v * denominator).p) for v in values], object), denominator


def total_size(values: Sequence[fmpq]) -> fmpq:
    """The sum of the absolute values, over a denominator whose size is checked."""
    numerators, denominator = cleared(values)
    return fmpq(walsh.l1(numerators), denominator)


def root_of_size(d: int) -> Node:
    """2^(d/2), exactly: the l2 norm of a function with values +1 and -1."""
    return constant(2 ** (d % 2)) ** HALF * power_of_two(d // 2)
