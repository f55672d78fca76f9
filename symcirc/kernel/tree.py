"""Decision trees, and their Fourier coefficients without a truth table.

At a node v let m0 and m1 be the means of f over its two branches, and x_i its variable. Then f is
its mean plus, for each v, the *jump* (m0 - m1)/2 times (-1)^x_i times the indicator of v. That
indicator is a product of k factors (1 +- (-1)^x_j)/2, where k is the depth of v. So v adds
+-jump/2^k to the coefficients of 2^k characters: x_i with any of the variables above it.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from flint import fmpq

from symcirc.kernel.claims import Phrase, Worded
from symcirc.kernel.cube import affordable, cleared, fingerprint
from symcirc.kernel.errors import require
from symcirc.kernel.limits import Limit
from symcirc.kernel.walsh import Integers, narrowest, peak

VARIABLES = Limit("variables of a decision tree", 1 << 16)
DEPTH = Limit("tests on a path of a decision tree", 1 << 14)
WORDS = Limit("machine words for the terms of the spectrum of a tree", 1 << 25)
LEAF_BITS = Limit("bits in the leaves of a tree over their common denominator", 1 << 16)
LEAF = -1


class Split(NamedTuple):
    """A node that some input reaches, and that has not been decided higher up."""

    depth: int
    branch: int  # which branch of its parent it lies on
    variable: int
    jump: fmpq


class Expansion(NamedTuple):
    """A tree without the parts that no input reaches."""

    mean: fmpq
    splits: list[Split]  # each before those below it
    leaves: list[tuple[int, fmpq]]  # the depth and the value


class Tree(Worded, frozen=True):
    """A decision tree on {0,1}^d.

    `tests` lists each node, then its branch for 0, then its branch for 1. An entry is the number
    of the variable tested, or -1 for a leaf. `leaves` has the values of the leaves in that order.
    """

    d: int
    tests: tuple[int, ...]
    leaves: tuple[fmpq, ...]

    def __post_init__(self) -> None:
        VARIABLES.check(self.d)
        missing = 1
        for test in self.tests:
            require(missing > 0 and LEAF <= test < self.d, "a decision tree is malformed")
            missing += -1 if test == LEAF else 1
        require(missing == 0 and self.d >= 0, "a decision tree is malformed")
        require(self.tests.count(LEAF) == len(self.leaves), "each leaf needs one value")

    def _reached(self) -> Iterator[tuple[int, int, int, fmpq | None]]:
        """The depth, branch, test and value of each node, leaving out repeated tests."""
        leaves, fixed = iter(self.leaves), dict[int, int]()  # the path, as variable: bit
        pending: list[tuple[int, int, int] | None] = [(0, LEAF, 0)]  # None is out of reach
        for test in self.tests:
            place, value = pending.pop(), next(leaves) if test == LEAF else None
            if place is None:
                pending += [] if test == LEAF else [None, None]
                continue
            depth, above, branch = place
            DEPTH.check(depth)
            while len(fixed) > depth:
                fixed.popitem()
            if depth:
                fixed[above] = branch
            if test in fixed:
                pending += [place, None] if fixed[test] else [None, place]
                continue
            pending += [] if test == LEAF else [(depth + 1, test, 1), (depth + 1, test, 0)]
            yield depth, branch, test, value

    def expansion(self) -> Expansion:
        numerators, denominator = cleared(self.leaves)
        LEAF_BITS.check((longest := max(peak(numerators), denominator)).bit_length())
        affordable(len(numerators), longest)
        means, splits, leaves = list[fmpq](), list[Split](), list[tuple[int, fmpq]]()
        for depth, branch, test, value in reversed(list(self._reached())):
            if value is None:
                low, high = means.pop(), means.pop()
                splits.append(Split(depth, branch, test, (low - high) / 2))
                means.append((low + high) / 2)
            else:
                leaves.append((depth, value))
                means.append(value)
        return Expansion(means[0], splits[::-1], leaves[::-1])

    def phrase(self) -> Phrase:
        name = fingerprint(f"{self.tests}{[str(value) for value in self.leaves]}".encode())
        return (f"the function on {{0,1}}^{self.d} of the decision tree #{name}",)


class Spectrum(NamedTuple):
    """f is the sum of numerators[t]/denominator times the character sets[t], each listed once.

    A set is a row of 64-bit words, in which bit j stands for `variables[j]`.
    """

    variables: list[int]
    sets: Integers
    numerators: Integers
    denominator: int


def spectrum(tree: Expansion) -> Spectrum:
    """Write out the terms of every node, sort them by their sets, and add up equal sets."""
    variables = sorted({split.variable for split in tree.splits})
    place, words = {v: j for j, v in enumerate(variables)}, len(variables) // 64 + 1
    count = 1 + sum(1 << split.depth for split in tree.splits)
    WORDS.check(count * (words + 3))
    sizes, denominator = cleared([tree.mean, *(s.jump / 2**s.depth for s in tree.splits)])
    bound = peak(sizes) * len(sizes)
    WORDS.check(count * (bound.bit_length() // 1024))
    sets, terms = np.zeros((count, words), np.uint64), np.empty(count, narrowest(bound))
    terms[0], end = sizes[0], 1
    path: list[tuple[Integers, Integers, Integers]] = []  # the sets above, their signs, the rest
    for split, size in zip(tree.splits, sizes[1:], strict=True):
        del path[split.depth :]
        above, odd = sets[:1], np.zeros(1, np.int8)
        if path:
            higher, signs, parent = path[-1]
            above, odd = (
                np.concatenate([higher, parent]),
                np.concatenate([signs, signs ^ split.branch]),
            )
        own, end = slice(end, end + len(odd)), end + len(odd)
        word, bit = divmod(place[split.variable], 64)
        sets[own], terms[own] = above, np.array([size, -size], terms.dtype)[odd]
        sets[own, word] |= np.uint64(1 << bit)
        path.append((above, odd, sets[own]))
    order, starts = _grouped(sets)
    affordable(int((np.diff(starts, append=count) > 1).sum()), bound)
    totals = np.add.reduceat(terms[order], starts, dtype=terms.dtype)
    return Spectrum(variables, sets.take(order[starts], 0), totals, denominator)


def _grouped(sets: Integers) -> tuple[Integers, Integers]:
    """An order that brings equal rows together, and where each run of equal rows starts.

    Sorting by a hash is enough, once it is seen that rows with the same hash are the same.
    """
    hashes = np.zeros(len(sets), np.uint64)
    for column in sets.T:
        hashes ^= column
        for _ in range(2):
            hashes *= np.uint64(0x9E3779B97F4A7C15)
            hashes ^= hashes >> np.uint64(32)
    order = np.argsort(hashes)
    new = np.diff(hashes[order]) != 0
    if not np.array_equal(sets.take(order[1:][~new], 0), sets.take(order[:-1][~new], 0)):
        order = np.lexsort(sets.T)
        new = np.diff(sets[order], axis=0).any(axis=1)
    return order, np.flatnonzero(np.concatenate([[True], new]))
