"""Every half-space of the cube, enumerated, and its inner product with a table.

**Why none is missed.** Write a point as y in {-1, 1}^(d+1) with y_d = 1. A half-space is the sign
of w.y, for some w that is orthogonal to no vertex; so it extends to an odd function on all of
{-1, 1}^(d+1). Some *ordering* of the d + 1 coordinates and some pattern of *signs* turn w into
weights w_1 >= w_2 >= ... >= 0. For those, summation by parts shows that w.v >= 0 whenever no prefix
sum of v is negative. So the set F of vertices with first coordinate 1 and w.y < 0, which determines
the function, has two properties:

1. If z is in F and no prefix sum of z - y is negative, then y is in F.
2. If no prefix sum of y + z is negative, then y and z are not both in F.

A `Diagram` has a path for every set with these properties, and every path is taken under every
ordering and all signs. The result is a superset of the half-spaces. A member is left out only if it
has `crossings`, which no half-space has. Nothing else is assumed, and no table of half-spaces is
read.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from symcirc.kernel.halfspace import ENUMERATED, crossings, points, symmetries
from symcirc.kernel.limits import Limit
from symcirc.kernel.walsh import Integers, holding, l1, narrowest

SCAN = Limit("additions in one pass over the half-spaces", 1 << 31)
CLOSE = Limit("half-spaces that rounding cannot tell from the bound, in one pass", 1 << 16)

_BATCH = 1 << 13  # pairs of an ordering and signs that are handled at once


class Diagram:
    """A decision diagram of the sets F. Node 0 ends a path; children come before their parents.

    Vertices are numbered by their last d coordinates read in binary, so that the y of property 1
    never comes after its z. A node is the set of vertices that may yet be chosen, and decides the
    first of them: leaving it out (`low`) bars those above it, and taking it (`high`) bars those
    that clash with it. So the nodes on the path of a set F never bar one of its members.
    """

    def __init__(self, d: int) -> None:
        ENUMERATED.check(d)
        sums = np.cumsum(np.c_[np.ones(1 << d, int), 2 * points(d)[:, ::-1] - 1], axis=1)
        above = [_mask((sums >= row).all(axis=1)) for row in sums]
        clash = [_mask((sums + row >= 0).all(axis=1)) for row in sums]
        numbers, nodes = {0: 0}, [(0, 0, 0)]

        def node(free: int) -> int:
            if free not in numbers:
                y = (free & -free).bit_length() - 1
                nodes.append((y, node(free & ~above[y]), node(free & ~clash[y] & ~(1 << y))))
                numbers[free] = len(nodes) - 1
            return numbers[free]

        node(_mask(sums.min(axis=1) < 0))
        self.d, self.nodes = d, nodes
        self.vertex, self.low, self.high = np.array(nodes).T
        self._crossed: dict[bytes, bool] = {}

    def crossed(self, chosen: Integers) -> bool:
        """Whether the function of a set F has crossings. Order and signs make no difference."""
        key = np.packbits(chosen).tobytes()
        if key not in self._crossed:
            self._crossed[key] = len(crossings(chosen)) > 0
        return self._crossed[key]


def _mask(bits: Integers) -> int:
    return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")


diagram = cache(Diagram)


def orderings(h: Integers) -> Integers:
    """Orderings of the d + 1 coordinates, at least one for each coset of the symmetries of h.

    A symmetry of h turns the half-spaces of one ordering into those of another, and keeps their
    inner products with h. So an ordering is skipped if some symmetry makes it lexicographically
    smaller; the least in each coset stays.
    """
    group = symmetries(h)
    n = group.shape[1] + 1
    group, names = np.c_[group, np.full(len(group), n - 1)], np.arange(n)
    prefixes, fixing = np.zeros((1, 0), int), np.ones((1, len(group)), bool)
    for _ in range(n):
        barred = fixing @ (group < names)
        np.put_along_axis(barred, prefixes, True, axis=1)
        rows, following = np.nonzero(~barred)
        prefixes = np.c_[prefixes[rows], following]
        fixing = fixing[rows] & (group == names).T[following]
    return prefixes


class Prices:
    """The inner products h.g, for a table h of integers, as sums along the paths of the diagram.

    The empty F gives h.g = ± the correlation of h with the first coordinate, and each vertex in F
    takes away twice the value of h there. No number below exceeds 4 |h|_1 + 1 in size.
    """

    def __init__(self, h: Integers) -> None:
        d = self.d = len(h).bit_length() - 1
        self.diagram, self.reach = diagram(d), l1(h)
        self.kind = narrowest(4 * self.reach + 1)
        h = h.astype(self.kind)
        odd, signs = np.concatenate([-h[::-1], h]), np.arange(2 << d)
        self.gain = -2 * odd[signs[:, None] ^ signs]
        coordinates = (2 * points(d + 1).T - 1).astype(self.kind)
        self.start = -coordinates * (coordinates[:, 1 << d :] @ h)[:, None]

    def _places(self, orders: Integers) -> Integers:
        """Where each ordering sends each vertex, before signs."""
        places: Integers = (1 << orders[:, ::-1]) @ points(self.d + 1)[1 << self.d :].T
        return places

    def _longest(self, gains: dict[int, Integers], best: Integers) -> None:
        """Fill in, for each node, the largest sum of gains on a path from it to node 0."""
        rows = list(best)
        rows[0][:] = 0
        for row, (y, low, high) in zip(rows[1:], self.diagram.nodes[1:], strict=True):
            np.maximum(np.add(rows[high], gains[y], out=row), rows[low], out=row)

    def largest(self, orders: Integers) -> Iterator[tuple[Integers, Integers]]:
        """Batches of orderings, with the largest h.g for each (rows) and all signs (columns)."""
        step = min(max(_BATCH >> self.d + 1, 1), len(orders)) or 1
        best = np.empty((len(self.diagram.nodes), step << self.d + 1), self.kind)
        used = np.unique(self.diagram.vertex).tolist()
        for first in range(0, len(orders), step):
            batch = orders[first : first + step]
            places, part = self._places(batch), best[:, : len(batch) << self.d + 1]
            self._longest({y: self.gain[places[:, y]].ravel() for y in used}, part)
            yield batch, self.start[batch[:, 0]] + part[-1].reshape(len(batch), -1)

    def reaching(
        self, orders: Integers, signs: Integers, floor: Integers
    ) -> Iterator[tuple[Integers, Integers]]:
        """All g with h.g >= floor, for pairs of an ordering and signs whose `largest` reaches it.

        Each batch is the sets F, and the tables of their functions. The floor is at most
        |h|_1 in size.
        """
        paths, size = self.diagram, 1 << self.d
        places = self._places(orders) ^ signs[:, None]
        gains = self.gain[0][places.T]
        best = np.empty((len(paths.nodes), len(signs)), self.kind)
        self._longest(dict(enumerate(gains)), best)
        pair, need = np.arange(len(signs)), floor - self.start[orders[:, 0], signs]
        stack = [(pair, np.full_like(pair, len(best) - 1), need, np.zeros(places.shape, bool))]
        while stack:
            pair, node, need, chosen = stack.pop()
            if (done := node == 0).any():
                at, values = places[pair[done]], 1 - 2 * chosen[done].astype(np.int8)
                tables = np.empty((len(at), 2 * size), np.int8)
                np.put_along_axis(tables, at, values, axis=1)
                np.put_along_axis(tables, 2 * size - 1 - at, -values, axis=1)
                yield chosen[done], tables[:, size:]
            y, low, high = paths.vertex[node], paths.low[node], paths.high[node]
            rest = need - gains[y, pair]
            leave = np.flatnonzero(~done & (best[low, pair] >= need))
            take = np.flatnonzero(~done & (best[high, pair] >= rest))
            both = np.concatenate([leave, take])
            chosen = chosen[both]
            chosen[np.arange(len(leave), len(both)), y[take]] = True
            node, need = np.r_[low[leave], high[take]], np.r_[need[leave], rest[take]]
            for first in range(0, len(both), _BATCH):
                cut = slice(first, first + _BATCH)
                stack.append((pair[both[cut]], node[cut], need[cut], chosen[cut]))


def additions(d: int, orders: int, bits: int) -> int:
    """The work of a pass over this many orderings, in additions of 32-bit integers."""
    each = 1 if bits <= 28 else 3 if bits < 60 else 400 + bits // 4
    return (orders << d + 1) * len(diagram(d).nodes) * each


def exceeding(h: Integers, bound: int, orders: Integers, bits: int) -> Iterator[Integers]:
    """Batches of tables g with h.g > bound >= 0, among them every such half-space of `orders`.

    The pass uses r = floor(h / 2^s), with s the least that leaves |h|_1 / 2^s at most `bits` bits.
    Each entry moves by less than 1, so h.g > bound implies r.g >= floor(bound / 2^s) - 2^d. Only
    the tables that reach this are multiplied with h itself.
    """
    d, total = len(h).bit_length() - 1, l1(h)
    shift = max(total.bit_length() - bits, 0)
    SCAN.check(additions(d, len(orders), total.bit_length() - shift))
    h = holding(h, total)
    prices, close = Prices(h >> shift), 0
    floor = max((bound >> shift) - (1 << d) if shift else bound + 1, -prices.reach)
    if floor > prices.reach:
        return
    for found in _pairs_reaching(prices, orders, floor):
        for chosen, tables in prices.reaching(found[:, 1:], found[:, 0], np.array(floor)):
            keys = np.packbits(tables > 0, axis=1)
            distinct = np.unique(keys.view(f"V{keys.shape[1]}"), return_index=True)[1]
            over = distinct[tables[distinct] @ h > bound]
            if real := [i for i in over if not prices.diagram.crossed(chosen[i])]:
                yield tables[real]
            else:
                CLOSE.check(close := close + len(tables) * (1 + total.bit_length() // 512))


def _pairs_reaching(prices: Prices, orders: Integers, floor: int) -> Iterator[Integers]:
    """Batches of rows (signs, ordering) under which some path reaches the floor."""
    found = np.empty((0, prices.d + 2), int)
    for batch, largest in prices.largest(orders):
        rows, signs = np.nonzero(largest >= floor)
        found = np.r_[found, np.c_[signs, batch[rows]]]
        while len(found) >= 2048:
            yield found[:2048]
            found = found[2048:]
    if len(found):
        yield found
