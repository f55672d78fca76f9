"""Finding half-spaces that correlate well with a table, and having the kernel exclude better ones."""

from concurrent.futures import Executor
from functools import lru_cache, partial
from itertools import product
from math import comb, gcd

import numpy as np
from flint import fmpq

from symcirc.kernel import enumeration
from symcirc.kernel.claims import Measure
from symcirc.kernel.cube import CubeFunction
from symcirc.kernel.facts import Fact
from symcirc.kernel.halfspace import Unit
from symcirc.kernel.rules import correlation
from symcirc.kernel.walsh import Integers
from symcirc.search.simplex import Floats
from symcirc.search.weight_cases import split_cases

BITS = 28  # The first pass then runs in 32-bit integers.


def rounded(h: Floats) -> Integers:
    return np.rint(h * (2.0**BITS / (abs(h).sum() or 1))).astype(np.int64)


class Sampler:
    """Prices a few orderings at a time: those that did well lately, their neighbours, and others."""

    def __init__(self, pattern: Integers) -> None:
        self.orders = enumeration.orderings(pattern)
        self.random = np.random.default_rng(0)
        self.good = self.orders[:0]

    def tables(self, h: Floats, floor: float, sample: int, count: int) -> Integers:
        """Up to `count` tables g with h.g > floor, from about `sample` orderings."""
        integers, orders = rounded(h), self._sample(sample)
        prices = enumeration.Prices(integers)
        largest = np.concatenate([values for _, values in prices.largest(orders)])
        each = min(-(-2 * count // len(orders)), largest.shape[1])
        signs = np.argpartition(largest, -each, axis=1)[:, -each:].ravel()
        rows = np.arange(len(orders)).repeat(each)
        values, first = np.unique(-largest[rows, signs], return_index=True)
        best = first[-values > floor * 2.0**BITS / (abs(h).sum() or 1)][:count]
        rows, signs = rows[best], signs[best]
        if not len(best):
            return np.empty((0, len(h)), np.int8)
        self.good = np.r_[orders[rows], self.good][: 4 * count]
        found = [np.empty((0, len(h)), np.int8)]
        for chosen, tables in prices.reaching(orders[rows], signs, largest[rows, signs]):
            kept = [not prices.diagram.crossed(c) for c in chosen[:count]]
            found.append(tables[:count][kept])
            if sum(map(len, found)) >= count:
                break
        return np.concatenate(found)

    def _sample(self, size: int) -> Integers:
        if size >= len(self.orders):
            return self.orders
        fresh = self.orders[self.random.integers(len(self.orders), size=size // 2)]
        if not len(self.good):
            return fresh
        near = self.good[self.random.integers(len(self.good), size=size // 2)]
        rows = np.arange(len(near))
        for _ in range(2):
            at = self.random.integers(near.shape[1] - 1, size=len(near))
            near[rows, at], near[rows, at + 1] = near[rows, at + 1], near[rows, at]
        return np.r_[near, fresh]


def pass_additions(h: CubeFunction) -> int:
    """The work of pricing every half-space against a table with the symmetries of h."""
    return enumeration.additions(h.d, len(enumeration.orderings(h.table())), BITS)


def enumerate_below(
    h: CubeFunction, bound: fmpq, executor: Executor | None, bits: int = BITS
) -> Fact[Measure] | Integers:
    """The fact that the correlation of h is at most `bound`, or else tables that exceed it."""
    work = enumeration.additions(h.d, len(enumeration.orderings(h.table())), bits)
    parts = min(1 + (work >> 29), 128)
    job = partial(correlation.share, h, bound, bits, parts=parts)
    try:
        return correlation.enumerated(tuple((executor.map if executor else map)(job, range(parts))))
    except correlation.Exceeded as error:
        tables: Integers = error.args[1]
        return tables


def cases_below(h: CubeFunction, bound: fmpq, branchings: int) -> tuple[Fact[Measure], Integers]:
    """The best bound on the correlation that cases give, and tables that may exceed `bound`."""
    found = split_cases(h, int((bound * h.denominator).floor()), branchings, wanted=8)
    better = np.array(found.better, np.int8).reshape(-1, 1 << h.d)
    return correlation.cases(h, tuple(found.tree)), better


@lru_cache(1)
def two_weight_units(d: int) -> tuple[list[Unit], Floats]:
    """Units whose weights take one positive and one negative value, with their means by level."""
    sizes = range(1, max(d + 1, 2) if d <= 12 else 5)
    ratios = [(a, b) for a, b in product(sizes, repeat=2) if gcd(a, b) == 1]
    binomials = [np.array([comb(n, k) for k in range(n + 1)], float) for n in range(d + 1)]
    units, means = list[Unit](), list[Floats]()
    for p in range((d + 1) // 2, d + 1):
        i, j = np.indices((p + 1, d - p + 1)).reshape(2, -1)
        counts = np.outer(binomials[p], binomials[d - p]).ravel()
        for a, b in ratios if p < d else ratios[:1]:
            heights, rung = np.unique(a * i - b * j, return_inverse=True)
            mass = np.zeros((len(heights), d + 1))
            np.add.at(mass, (rung, i + j), counts)
            means.append(2 * np.cumsum(mass[::-1], axis=0)[::-1] / binomials[d] - 1)
            units += [(*(a,) * p, *(-b,) * (d - p), -t) for t in heights.tolist()]
    return units, np.concatenate(means)
