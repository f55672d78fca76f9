"""Decision trees with rational leaves, and the bound on their spectral norm."""

import random
from functools import cached_property
from typing import Any

import numpy as np
from flint import fmpq

from symcirc.boolean.measured import Measured, norm_named
from symcirc.claims import Claim
from symcirc.formats import arrays, values
from symcirc.kernel import tree as kernel
from symcirc.kernel.certificate import Certificate
from symcirc.kernel.cube import TABLE, CubeFunction, affordable, cleared, root_of_size
from symcirc.kernel.errors import InputError, LimitError
from symcirc.kernel.limits import NODES
from symcirc.kernel.rules import trees as rules
from symcirc.kernel.tree import LEAF
from symcirc.kernel.walsh import narrowest, peak
from symcirc.quantity import Quantity


class DecisionTree:
    """A decision tree on {0,1}^d.

    A tree is a number, which is a leaf, or ``(i, low, high)``: test variable i, counted from 0,
    and go on with the tree `low` if it is 0 and `high` if it is 1. A path may test a variable
    twice. By default d is one more than the largest i.
    """

    def __init__(self, root: Any, d: int | None = None) -> None:
        tests, leaves, pending = list[int](), list[fmpq](), [root]
        while pending:
            NODES.check(len(tests))
            if isinstance(node := pending.pop(), DecisionTree):
                tests += node.tree.tests
                leaves += node.tree.leaves
            elif not isinstance(node, tuple | list):
                tests.append(LEAF)
                leaves.append(values.number(node))
            elif len(node) == 3:
                tests.append(values.integer(node[0], "the number of a variable"))
                pending += node[2], node[1]
            else:
                raise InputError(
                    f"node {len(tests)} of the tree has {len(node)} parts: "
                    "write (variable, branch for 0, branch for 1)"
                )
        needed = max(max(tests) + 1, root.d if isinstance(root, DecisionTree) else 0)
        self.d: int = needed if d is None else values.integer(d, "d, for this tree,", needed)
        self.tree: kernel.Tree = kernel.Tree(self.d, tuple(tests), tuple(leaves))
        self.size = len(leaves)

    @classmethod
    def random(cls, leaves: int, depth: int, d: int, seed: int = 0) -> "DecisionTree":
        """A tree grown by splitting leaves at random, with small rational values other than 0."""
        leaves, depth = values.integer(leaves, "leaves", 1), values.integer(depth, "the depth")
        d, rng = values.integer(d, "d", depth), random.Random(seed)
        NODES.check(2 * leaves)
        if (leaves - 1).bit_length() > depth:
            raise InputError(f"a tree of depth {depth} cannot have {leaves} leaves")

        def leaf() -> fmpq:
            return fmpq(rng.choice((-1, 1)) * rng.randint(1, 12), rng.randint(1, 6))

        top: list[Any] = [leaf()]
        growing: list[tuple[list[Any], int, frozenset[int]]] = [(top, 0, frozenset())]
        for _ in range(leaves - 1):
            parent, side, above = growing.pop(rng.randrange(len(growing)))
            while (i := rng.randrange(d)) in above:
                pass
            parent[side] = [i, leaf(), leaf()]
            if len(above) + 1 < depth:
                growing += [(parent[side], branch, above | {i}) for branch in (1, 2)]
        return cls(top[0], d)

    @cached_property
    def depth(self) -> int:
        """The most variables that one input has tested."""
        return max(depth for depth, _ in self.tree.expansion().leaves)

    def __call__(self, *point: Any) -> fmpq:
        """The value at a point, given by its d bits."""
        x, leaves, skipped = arrays.point(point, self.d), iter(self.tree.leaves), 0
        for test in self.tree.tests:
            if test != LEAF:
                skipped = skipped + 1 if skipped else x[test]
                continue
            value, skipped = next(leaves), skipped - 1
            if skipped < 0:
                break
        return value

    def tabulated(self) -> CubeFunction:
        """The kernel's form of the truth table, for `BooleanFunction`."""
        TABLE.check(self.d)
        numerators, denominator = cleared(self.tree.leaves)
        affordable(1 << self.d, peak(numerators))
        table, leaves = np.empty((2,) * self.d, narrowest(peak(numerators))), iter(numerators)
        pending = [table.T]  # Axis i is variable i, and a branch is a slice, which may be empty.
        fixed: list[dict[int, int]] = [{}]
        for test in self.tree.tests:
            part, path = pending.pop(), fixed.pop()
            if test == LEAF:
                part[...] = next(leaves)
                continue
            for bit in (1, 0):
                start = bit ^ path.get(test, 0)
                pending.append(part[(slice(None),) * test + (slice(start, start + 1),)])
                fixed.append({test: bit} | path)
        return CubeFunction.of(table.ravel(), denominator)

    def walsh(self) -> dict[int, fmpq]:
        """The sum of f(x) (-1)^(u.x) over x, for each index u at which it is not zero."""
        variables, sets, numerators, denominator = kernel.spectrum(self.tree.expansion())
        kept, scale = numerators != 0, fmpq(2**self.d, denominator)
        octets, indices = sets[kept].astype("<u8").view(np.uint8), np.zeros(kept.sum(), object)
        for start in range(0, len(variables), 8):
            spread = [0]
            for i in variables[start : start + 8]:
                spread += [u | 1 << i for u in spread]
            [some] = np.nonzero(column := octets[:, start // 8])
            indices[some] += np.array(spread, object)[column[some]]
        distinct = {n: scale * n for n in set(numerators.tolist())}
        return dict(zip(indices, map(distinct.__getitem__, numerators[kept].tolist()), strict=True))

    def _measure(self, feature: rules.Feature) -> Measured:
        return Measured(rules.measure(self.tree, feature))

    def norm(self, p: Any = 2) -> Measured:
        """The l2 norm, or for ``"inf"`` the largest absolute value."""
        if (kind := norm_named(p)) == "l1":
            raise InputError('the norms of a tree are 2 and "inf"')
        return self._measure("l2 norm" if kind == "l2" else "largest size")

    def least_size(self) -> Measured:
        """The least absolute value that the function takes."""
        return self._measure("least size")

    def leaves(self) -> Measured:
        """The number of leaves, as the kernel counts it."""
        return self._measure("leaves")

    def leaf_total(self) -> Measured:
        """The sum of the absolute values of the leaves that some input reaches."""
        return self._measure("leaf total")

    def spectral_norm(self) -> Measured:
        """The l1 norm of the Fourier coefficients: exact, or bounds if there are too many."""
        return self._spectral_norm

    @cached_property
    def _spectral_norm(self) -> Measured:
        bounds = rules.jumps(self.tree)
        if bounds.claim.lower is bounds.claim.upper:
            return Measured(bounds)
        try:
            return self._measure("spectral norm")
        except LimitError:
            return Measured(bounds)

    def spectral_bound(self) -> Claim:
        """Theorem 3.4: ``spectral norm / l2 norm <= leaves * max|f| / min|f|``."""
        if (least := self.least_size()).value == 0:
            raise InputError("the tree takes the value 0, so only sharper_bound() applies to it")
        return self.spectral_norm() / self.norm(2) <= self.leaves() * self.norm("inf") / least

    def sharper_bound(self) -> Claim:
        """``spectral norm <= 2^(d/2) * leaf total``, which allows leaves that are zero."""
        return self.spectral_norm() <= Quantity.of(root_of_size(self.d)) * self.leaf_total()

    @property
    def certificate(self) -> Certificate:
        """The certificate of `spectral_bound`."""
        return self.spectral_bound().certificate

    def __repr__(self) -> str:
        return f"<decision tree with {self.size} leaves on {self.d} variables>"
