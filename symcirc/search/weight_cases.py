"""Proofs by cases on the weights of a half-space, with a maximum flow in each case.

Assumptions w.v >= 0 say that a half-space does not fall along v. The best table with that property
is a minimum cut. If it beats the bound and both rises and falls along some v, the search branches.
"""

from collections import deque
from dataclasses import dataclass, field

import numpy as np
from flint import fmpz

from symcirc.kernel.cube import CubeFunction
from symcirc.kernel.halfspace import crossings, ternary
from symcirc.kernel.rules.correlation import Flow, sorted_weights
from symcirc.kernel.walsh import Integers


@dataclass
class _Case:
    """Mass at each point, the edges along which it may move, and what has moved into each point."""

    mass: list[int]
    edges: list[tuple[int, ...]]
    arrived: list[dict[int, int]]

    def assuming(self, direction: int) -> "_Case":
        codes = ternary(len(self.mass).bit_length() - 1)
        ends = np.searchsorted(codes, codes + direction).clip(max=len(codes) - 1)
        edges = self.edges.copy()
        for x in np.flatnonzero(codes[ends] == codes + direction).tolist():
            edges[x] += (int(ends[x]),)
        return _Case(self.mass.copy(), edges, [a.copy() for a in self.arrived])

    def cancel(self, bound: int) -> Integers | None:
        """Move mass until its l1 norm is at most `bound`, or else return the best table."""
        mass, edges, arrived = self.mass, self.edges, self.arrived
        while sum(map(abs, mass)) > bound:
            parent = {x: x for x, m in enumerate(mass) if m > 0}
            queue, reached = deque(parent), False
            while queue:
                x = queue.popleft()
                for y in (*edges[x], *arrived[x]):
                    if y not in parent:
                        parent[y] = x
                        queue.append(y)
                        if mass[y] < 0:
                            reached = True
                            self._push(parent, y)
            if not reached:
                table = np.full(len(mass), -1, np.int8)
                table[list(parent)] = 1
                return table
        return None

    def _push(self, parent: dict[int, int], end: int) -> None:
        mass, arrived = self.mass, self.arrived
        path, y, amount = [], end, -mass[end]
        while (x := parent[y]) != y:
            back = y not in self.edges[x]
            if back and not (amount := min(amount, arrived[x].get(y, 0))):
                return
            path.append((x, y, back))
            y = x
        if not (amount := min(amount, mass[y])):
            return
        mass[y] -= amount
        mass[end] += amount
        for x, y, back in path:
            if not back:
                arrived[y][x] = arrived[y].get(x, 0) + amount
            elif left := arrived[x].pop(y) - amount:
                arrived[x][y] = left

    def flow(self) -> Flow:
        return tuple(
            (x, y, fmpz(a)) for y, into in enumerate(self.arrived) for x, a in into.items()
        )


@dataclass
class Cases:
    """A tree for the rule `cases`, and the tables without crossings that beat the bound in it."""

    tree: list[int | Flow] = field(default_factory=list)
    better: list[Integers] = field(default_factory=list)


def split_cases(h: CubeFunction, bound: int, branchings: int, *, wanted: int) -> Cases:
    """Try to show that no half-space has h.g > bound, for the numerators of h.

    Branching stops when the `branchings` are spent, or `wanted` better tables are found. The tree
    is valid even then, for a weaker bound.
    """
    mass, result = h.table().tolist(), Cases()
    case = _Case(mass, [()] * len(mass), [{} for _ in mass])
    for direction in sorted(sorted_weights(h)):
        case = case.assuming(direction)
    pending = [case]
    while pending:
        case = pending.pop()
        table = case.cancel(bound)
        if table is not None and branchings and len(result.better) < wanted:
            if direction := _branch(table, h.d):
                branchings -= 1
                result.tree.append(direction)
                pending += [case.assuming(-direction), case.assuming(direction)]
                continue
            result.better.append(table)
        result.tree.append(case.flow())
    return result


def _branch(table: Integers, d: int) -> int:
    """Of the crossings with few variables, the one most contradicted both ways."""
    found = crossings(table > 0)
    if not len(found := found[found > 0]):
        return 0
    digits = (found[:, None] + 3**d // 2) // 3 ** np.arange(d) % 3 - 1
    support = abs(digits).sum(axis=1)
    codes, values = ternary(d), np.zeros(2 * 3**d, np.int8)
    values[codes] = table

    def contradictions(direction: int) -> int:
        changed = table[values[codes + direction] == -table]
        return int((changed > 0).sum() * (changed < 0).sum())

    return int(max(found[support <= support.min() + 1], key=contradictions))
