"""Variation with respect to half-spaces, by column generation.

The linear program has a row for each orbit of points under the symmetries of f, and a column for
each half-space met so far. Its dual vector is priced against more half-spaces, until the kernel
confirms that none is better.
"""

from concurrent.futures import Executor
from contextlib import suppress

import numpy as np
from flint import fmpq

from symcirc.kernel import halfspace, walsh
from symcirc.kernel.claims import Measure
from symcirc.kernel.cube import CubeFunction, cleared
from symcirc.kernel.errors import LimitError, SymcircError
from symcirc.kernel.facts import Fact
from symcirc.kernel.halfspace import Unit
from symcirc.kernel.rules import variation
from symcirc.kernel.rules.variation import Activation
from symcirc.kernel.walsh import Integers
from symcirc.search import pricing
from symcirc.search.separate import separate
from symcirc.search.simplex import Floats, Program, Vertex

_MARGIN = 1e-6  # Smaller gains than this are left to the exact pass.


class Master:
    """The linear program for f, and what each of its columns stands for."""

    def __init__(self, f: CubeFunction, activation: Activation) -> None:
        self.f, self.activation, self.levels = f, activation, f.by_levels()
        self.sources: dict[int, Unit | Integers] = {}
        if self.levels is not None:
            self.sizes, values = self.levels.counts(), self.levels.values()
            steps = [(*(1,) * f.d, -k) for k in range(f.d + 1)]
        else:
            first, self.orbit, self.sizes = halfspace.orbits(f.table())
            values = tuple(np.array(f.values(), object)[first])
            steps = [(*(1 << i for i in range(f.d)), -x) for x in first.tolist()]
        target = [v * n for v, n in zip(values, self.sizes.tolist(), strict=True)]
        self.program = Program(target, self.sizes)
        self.offer_units(steps, lasting=True)  # Their sums form a triangular matrix, so they span.

    def _offer(self, sums: Integers, sources: list[Unit | Integers], lasting: bool) -> bool:
        if self.activation == "heaviside":
            sums = np.r_[self.sizes + sums, self.sizes - sums] // 2
            sources = [*sources, *map(_negated, sources)]
        known, before = len(self.program.columns), self.program.value
        for number, source in zip(self.program.add(sums, lasting=lasting), sources, strict=True):
            self.sources.setdefault(number, source)
        self.program.solve()
        return len(self.program.columns) > known or self.program.value < before

    def offer_units(self, units: list[Unit], *, lasting: bool = False) -> bool:
        """Add columns and solve again. Says whether any was new, or the value fell."""
        if self.levels is None:
            tables = np.array([halfspace.table(unit, self.f.d) for unit in units])
            return self._offer(self._sums(tables), [*units], lasting)
        sums = np.array([halfspace.level_sums(unit, self.f.d) for unit in units], object)
        return self._offer(sums, [*units], lasting)

    def offer_tables(self, tables: Integers) -> bool:
        return self._offer(self._sums(tables), [*tables], False)

    def _sums(self, tables: Integers) -> Integers:
        return halfspace.orbit_sums(tables, self.points).astype(self.sizes.dtype)

    @property
    def points(self) -> Integers:
        """The row of each point."""
        return self.orbit if self.levels is None else walsh.weights(self.f.d)

    @property
    def prices(self) -> Floats:
        """The float dual at each point."""
        return np.take(self.program.dual / self.sizes.astype(float), self.points)

    @property
    def floor(self) -> float:
        """The inner product with the float dual above which a signum unit gives a better column."""
        best = 1.0 if self.activation == "signum" else 2 - abs(float(self.program.dual.sum()))
        return best + _MARGIN

    def dual(self, vertex: Vertex) -> tuple[CubeFunction, fmpq]:
        """The dual as a table of integers, and the correlation that it must not exceed."""
        numerators, bound = cleared(vertex.dual)
        if self.activation == "heaviside":
            bound = 2 * bound - abs(walsh.dot(numerators, self.sizes))
        if self.levels is None:
            return CubeFunction.of(numerators[self.orbit]), fmpq(bound)
        return CubeFunction.of(numerators, symmetric=True), fmpq(bound)

    def upper(self, vertex: Vertex) -> Fact[Measure]:
        units = tuple(unit_of(self.sources[number]) for number in vertex.weights)
        return variation.represented(self.f, self.activation, tuple(vertex.weights.values()), units)


def _negated(source: Unit | Integers) -> Unit | Integers:
    return halfspace.negated(source) if isinstance(source, tuple) else -source


def unit_of(source: Unit | Integers) -> Unit:
    if (unit := source if isinstance(source, tuple) else separate(source)) is None:
        raise SymcircError("the linear solver found no weights for a half-space")
    return unit


def improve_by_sampling(master: Master, sampler: pricing.Sampler, rounds: int, most: int) -> None:
    """Add columns until a sample of `most` orderings has no better one, or the rounds are spent."""
    sample, count = min(most, 8192 >> master.f.d), max(len(master.sizes) // 2, 32)
    for _ in range(rounds):
        sampler.restock(master.prices, sample)
        used = 0
        while len(tables := sampler.tables(master.prices, master.floor, count)):
            if not master.offer_tables(tables):
                break
            used += len(tables)
        if not used and sample == most:
            return
        if used < 4 * count:
            sample = min((2 if used else 4) * sample, most)


def improve_by_two_weights(master: Master) -> None:
    """For a symmetric f, add the best units that have one positive and one negative weight."""
    d = master.f.d
    units, means = pricing.two_weight_units(d)
    for _ in range(200):
        gains = abs(means @ master.program.dual)
        best = np.argsort(-gains, kind="stable")[: 2 * d + 2]
        better = best[gains[best] > master.floor].tolist()
        if not better or not master.offer_units([units[i] for i in better]):
            return


def improve_by_mutation(master: Master) -> None:
    """For a symmetric f, breed better units from the best ones known, until none turns up."""
    random, d, idle = np.random.default_rng(0), master.f.d, 0
    parents = np.array(list(master.sources.values()))[:, :d]
    while idle < 8:
        brood = np.r_[parents, pricing.mutations(parents, random, 768)]
        gains, units = pricing.best_biases(brood, master.prices)
        best = np.unique(-gains.round(9), return_index=True)[1][:128]
        better = units[best[gains[best] > master.floor]][: 2 * d].tolist()
        parents = brood[best]
        idle = 0 if better and master.offer_units(list(map(tuple, better))) else idle + 1


def by_enumeration(
    f: CubeFunction, activation: Activation, executor: Executor | None
) -> Fact[Measure]:
    """The exact variation of a non-zero f of at most 8 variables."""
    master = Master(f, activation)
    sampler = pricing.Sampler(master.points)
    most = min(len(sampler.orders), 8192 if f.d <= 7 else 1024)
    improve_by_sampling(master, sampler, 10_000, most)
    while True:
        h, bound = master.dual(vertex := master.program.vertex())
        outcome = pricing.enumerate_below(h, bound, executor)
        if isinstance(outcome, Fact):
            return variation.between(variation.dual(f, activation, outcome), master.upper(vertex))
        master.offer_tables(outcome[: 4 * len(master.sizes)])
        if most < len(sampler.orders):
            improve_by_sampling(master, sampler, 10_000, most)
        else:
            with suppress(LimitError):
                master.offer_tables(sampler.exceeding(h, bound))


def by_sampling(f: CubeFunction) -> Fact[Measure]:
    """An upper bound for a function of 8 variables, from a few rounds of sampled half-spaces."""
    master = Master(f, "signum")
    improve_by_sampling(master, pricing.Sampler(master.points), 4, 32)
    return master.upper(master.program.vertex(optimal=False))


def by_two_weights(f: CubeFunction, lower: fmpq) -> Fact[Measure]:
    """An upper bound for a symmetric function, whose variation is known to be at least `lower`."""
    master, d = Master(f, "signum"), f.d
    # Majorities, with some inputs negated, cut the most edges. Only they can meet `boundary`.
    halves = sorted({d // 2, (d + 1) // 2, d // 2 + 1})
    master.offer_units([(*(1,) * (d - q), *(-1,) * q, q - t) for q in range(d + 1) for t in halves])
    if abs(master.program.value * float(f.sup() / lower) - 1) < 1e-4:
        return master.upper(master.program.vertex())
    improve_by_two_weights(master)
    return master.upper(master.program.vertex(optimal=False))


def by_cases(f: CubeFunction, activation: Activation, branchings: int) -> Fact[Measure]:
    """The variation of a non-zero symmetric f: exact unless the branchings run out."""
    master = Master(f, activation)
    improve_by_two_weights(master)
    while True:
        vertex = master.program.vertex()
        below, better = pricing.cases_below(*master.dual(vertex), branchings)
        units = [unit for table in better if (unit := separate(table)) is not None]
        branchings -= len(below.arguments["tree"]) // 2
        if not units or branchings <= 0:
            return variation.between(variation.dual(f, activation, below), master.upper(vertex))
        master.offer_units(units)
        improve_by_two_weights(master)
        improve_by_mutation(master)
