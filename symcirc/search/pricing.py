"""Finding half-spaces that correlate well with a table, and proving that none does better."""

from concurrent.futures import Executor
from functools import lru_cache, partial
from itertools import islice, product
from math import comb, gcd

import numpy as np
from flint import fmpq

from symcirc.kernel import enumeration
from symcirc.kernel.claims import Measure
from symcirc.kernel.cube import CubeFunction
from symcirc.kernel.errors import LimitError
from symcirc.kernel.facts import Fact
from symcirc.kernel.halfspace import Unit
from symcirc.kernel.rules import correlation
from symcirc.kernel.walsh import Integers
from symcirc.search.simplex import Floats
from symcirc.search.weight_cases import split_cases

BITS = 28  # The first pass then runs in 32-bit integers.


def rounded(h: Floats) -> Integers:
    return np.rint(h * (2.0**BITS / (abs(h).sum() or 1))).astype(np.int64)


def _best_first(tables: Integers, h: Floats) -> tuple[Integers, Floats]:
    """One table for each value of h.g, in decreasing order, and those values."""
    values, order = np.unique(np.round(tables @ -h, 9), return_index=True)
    return order, -values


class Sampler:
    """Keeps a stock of promising tables, drawn from a few orderings at a time."""

    def __init__(self, pattern: Integers) -> None:
        self.orders, self.size = enumeration.orderings(pattern), len(pattern)
        self.diagram = enumeration.diagram(self.size.bit_length() - 1)
        self.random = np.random.default_rng(0)
        self.good = self.orders[:0]
        self.chosen = np.empty((0, self.size), bool)
        self.stock = np.empty((0, self.size), np.float64)

    def restock(self, h: Floats, sample: int) -> None:
        """Add the tables that do best against h, in about `sample` orderings."""
        prices, orders = enumeration.Prices(rounded(h)), self._sample(sample)
        largest = np.concatenate([values for _, values in prices.largest(orders)]).ravel()
        top = np.flatnonzero(largest >= np.sort(largest[::16])[-4 * self.size :][0])
        best = top[np.unique(-largest[top], return_index=True)[1][: 8 * self.size]]
        rows, signs = np.divmod(best, 2 * self.size)
        self.good = orders[rows[: self.size]]
        floor = np.maximum(largest[best] - largest[best[0]] // 32, largest[best[-1]])
        room, found = 64 * self.size, [(self.chosen, self.stock)]
        for batch in prices.reaching(orders[rows], signs, floor):
            found.append(batch)
            if (room := room - len(batch[0])) < 0:
                break
        chosen, stock = map(np.concatenate, zip(*found, strict=True))
        kept = _best_first(stock, h)[0][: 128 * self.size]
        self.chosen, self.stock = chosen[kept], stock[kept]

    def exceeding(self, h: CubeFunction, bound: fmpq) -> Integers:
        """Tables with h.g > bound, even those hidden below a better table with crossings."""
        batches = enumeration.exceeding(h.table(), int(bound.floor()), self.orders, BITS)
        return np.concatenate([tables[: self.size] for tables in islice(batches, 16)])

    def tables(self, h: Floats, floor: float, count: int) -> Integers:
        """Up to `count` tables g from the stock that have h.g > floor, and no crossings."""
        order, values = _best_first(self.stock, h)
        real = (i for i in order[values > floor] if not self.diagram.crossed(self.chosen[i]))
        return self.stock[list(islice(real, count))].astype(np.int8)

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
        return np.concatenate([near, fresh])


def pass_additions(h: CubeFunction) -> int:
    """The work of pricing every half-space against a table with the symmetries of h."""
    return enumeration.additions(h.d, len(enumeration.orderings(h.table())), BITS)


def enumerate_below(
    h: CubeFunction, bound: fmpq, executor: Executor | None, bits: int = BITS
) -> Fact[Measure] | Integers:
    """The fact that the correlation of h is at most `bound`, or else tables that exceed it."""
    work = enumeration.additions(h.d, orders := len(enumeration.orderings(h.table())), bits)
    parts = max(min(1 + (work >> 29), 128), 1 + 5 * work // (4 * enumeration.SCAN.most))
    while True:
        job = partial(correlation.share, h, bound, bits, parts=parts)
        try:
            shares = (executor.map if executor else map)(job, range(parts))
            return correlation.enumerated(tuple(shares))
        except correlation.Exceeded as error:
            tables: Integers = error.args[1]
            return tables
        except LimitError:  # Smaller parts have fewer near ties each.
            if parts >= min(orders, 512):
                raise
            parts = 4 * parts + 1


def cases_below(h: CubeFunction, bound: fmpq, branchings: int) -> tuple[Fact[Measure], Integers]:
    """The best bound on the correlation that cases give, and tables that may exceed `bound`."""
    found = split_cases(h, int((bound * h.denominator).floor()), branchings, wanted=8)
    better = np.array(found.better, np.int8).reshape(-1, 1 << h.d)
    return correlation.cases(h, tuple(found.tree)), better


def best_biases(weights: Integers, h: Floats) -> tuple[Floats, Integers]:
    """For each row of small integer weights, the largest ``|h.g|`` over biases, and that unit."""
    heights = np.maximum(-weights, 0).sum(axis=1, keepdims=True)
    lowest = heights.copy()
    for column in weights.T:
        heights = np.hstack([heights, heights + column[:, None]])
    width = int(heights.max()) + 2
    heights += width * np.arange(len(weights))[:, None] + 1
    mass = np.bincount(heights.ravel(), np.tile(h, len(weights)), width * len(weights))
    gains = abs(h.sum() - 2 * np.cumsum(mass.reshape(-1, width), axis=1))
    return gains.max(axis=1), np.c_[weights, lowest[:, 0] - gains.argmax(axis=1)]


def mutations(weights: Integers, random: np.random.Generator, count: int) -> Integers:
    """Rows of sorted weights, each rescaled and then moved by 1 on two runs of variables."""
    d = weights.shape[1]
    rows = np.sort(weights[random.integers(len(weights), size=count)])
    rows = np.rint(rows * random.choice([2 / 3, 1, 1, 1, 3 / 2, 2], (count, 1))).astype(int)
    for _ in range(2):
        first, length = random.integers(d, size=(count, 1)), random.geometric(0.4, (count, 1))
        run = (first <= np.arange(d)) & (np.arange(d) < first + length)
        rows += run * random.integers(-1, 2, (count, 1))
    return np.sort(rows.clip(-64, 64))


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
