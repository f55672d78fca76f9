"""Which method bounds the variation, or the correlation, of a given function."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from flint import fmpq

from symcirc.kernel import halfspace, walsh
from symcirc.kernel.claims import Measure
from symcirc.kernel.cube import CubeFunction
from symcirc.kernel.errors import LimitError, Rejected
from symcirc.kernel.facts import Fact
from symcirc.kernel.graph import Node
from symcirc.kernel.halfspace import ENUMERATED, TABULATED, Unit
from symcirc.kernel.rules import correlation, variation
from symcirc.kernel.rules.correlation import CASE_VARIABLES
from symcirc.kernel.rules.variation import Activation
from symcirc.search import columns, pricing
from symcirc.search.separate import separate
from symcirc.search.simplex import Floats

_AFFORDABLE = 1 << 33  # additions in a pass over the half-spaces: a few seconds
_SUBCUBE_REACH = fmpq(9, 2)  # A small subcube seldom shows a larger ratio of variation to peak.
_TWO_WEIGHTS = 64  # the most variables for which units with two weights are searched


def end(node: Node | None) -> fmpq:
    """An end of a measure. The rules for variation and correlation only give rational ones."""
    assert node is not None and node.rational is not None
    return node.rational


def _lower(fact: Fact[Measure]) -> fmpq:
    return end(fact.claim.lower)


def _upper(fact: Fact[Measure]) -> fmpq:
    return end(fact.claim.upper)


def _branchings(d: int) -> int:
    """The budget of a proof by cases."""
    return 8000 if d <= 10 else 600


def _floats(f: CubeFunction) -> Floats:
    """The stored values, scaled to at most 1."""
    values = f.numerators()
    return np.asarray(values / (walsh.peak(values) or 1), float)


@dataclass(frozen=True)
class Search:
    """With `exhaustive`, all half-spaces of 8 variables are priced, whatever that costs."""

    exhaustive: bool = False
    executor: Executor | None = None

    def _enumerable(self, f: CubeFunction) -> bool:
        return f.d <= ENUMERATED.most and (
            f.d < ENUMERATED.most or self.exhaustive or pricing.pass_additions(f) <= _AFFORDABLE
        )

    def variation(self, f: CubeFunction, activation: Activation) -> Fact[Measure]:
        """Both bounds on the variation, equal within the exact range."""
        edges = variation.edge_sums(f)
        if not all(edges):
            return self._on_subcube(f, tuple(None if e else 0 for e in edges), activation)
        if not f.d and not f.sup():
            one = correlation.l1(CubeFunction.of(np.ones(1, int)))
            nothing = variation.represented(f, activation, (fmpq(0),), ((0,),))
            return variation.between(variation.dual(f, activation, one), nothing)
        if ENUMERATED.most - 2 < f.d <= CASE_VARIABLES.most and f.by_levels() is not None:
            fact = columns.by_cases(f, activation, _branchings(f.d))
            if _lower(fact) == _upper(fact):
                return fact
            if not self._enumerable(f):
                other = self._on_subcube(f, _rough_subcube(f), activation)
                return variation.between(max(fact, other, key=_lower), fact)
        if self._enumerable(f):
            return columns.by_enumeration(f, activation, self.executor)
        fact = self._bounds(f)
        return fact if activation == "signum" else variation.heaviside(fact)

    def _on_subcube(
        self, f: CubeFunction, fixed: tuple[int | None, ...], activation: Activation = "signum"
    ) -> Fact[Measure]:
        return variation.subcube(
            f, fixed, self.variation(variation.restriction(f, fixed), activation)
        )

    def _bounds(self, f: CubeFunction) -> Fact[Measure]:
        above = min(_representations(f), key=_upper)
        peak = int(np.argmax(abs(_floats(f))))
        point = tuple(int(i < peak) if f.symmetric else peak >> i & 1 for i in range(f.d))
        lows = [self._on_subcube(f, point), variation.boundary(f)]
        if max(map(_lower, lows)) < _upper(above):
            if f.by_levels() is None:
                lows.append(variation.dual(f, "signum", spectral_bound(_coarse(f))))
                if f.d == ENUMERATED.most:
                    above = min(above, columns.by_sampling(f), key=_upper)
            elif f.d <= _TWO_WEIGHTS:
                above = min(above, columns.by_two_weights(f, _lower(lows[1])), key=_upper)
        if max(map(_lower, lows)) < min(_upper(above), _SUBCUBE_REACH * f.sup()):
            lows.append(self._on_subcube(f, _rough_subcube(f)))
        return variation.between(max(lows, key=_lower), above)

    def correlation(self, h: CubeFunction) -> Fact[Measure]:
        """Both bounds on the largest inner product with a half-space."""
        above = correlation.l1(h)
        best = correlation.attained(above, _good_unit(h))
        if _lower(best) == _upper(best):
            return best
        if self._enumerable(h):
            return self._by_enumeration(h, best)
        if h.d > CASE_VARIABLES.most or h.by_levels() is None:
            return correlation.attained(spectral_bound(h), best.arguments["unit"])
        while True:
            above, better = pricing.cases_below(h, _lower(best), _branchings(h.d))
            units = [unit for table in better if (unit := separate(table)) is not None]
            if not units:
                return correlation.attained(above, best.arguments["unit"])
            best = max((correlation.attained(above, unit) for unit in units), key=_lower)

    def _by_enumeration(self, h: CubeFunction, best: Fact[Measure]) -> Fact[Measure]:
        table, unit = h.table(), best.arguments["unit"]
        sampler, floats = pricing.Sampler(table), _floats(h.by_points())
        sampler.restock(floats, 1024 if h.d < ENUMERATED.most else 256)
        tables = np.r_[halfspace.table(unit, h.d)[None], sampler.tables(floats, 0, 1)]
        # Ties, which are common here, cost nothing if the pass needs no rounding.
        bits = int((h.l1() * h.denominator).floor().bit_length())
        bits = max(bits, pricing.BITS) if bits < 60 or h.d < 7 else 59
        while True:
            values = [abs(walsh.dot(table, g)) for g in tables]
            bound = fmpq(max(values), h.denominator)
            outcome = pricing.enumerate_below(h, bound, self.executor, bits)
            if isinstance(outcome, Fact):
                return correlation.attained(outcome, columns.unit_of(tables[np.argmax(values)]))
            tables = outcome


def spectral_bound(h: CubeFunction) -> Fact[Measure]:
    """The best bound on the correlation that needs no enumeration."""
    trivial = correlation.l1(h)
    for squarings in range(3 if h.d <= 16 else 1, -1, -1):
        with suppress(Rejected, LimitError):
            return min(trivial, correlation.spectral(h, squarings), key=_upper)
    return trivial


def _coarse(f: CubeFunction) -> CubeFunction:
    """f, or if its numerators are large, a rounded multiple that serves as well as a dual."""
    if walsh.peak(f.numerators()) < 8:
        return f
    return CubeFunction.of(np.rint(7 * _floats(f)).astype(np.int8))


def _representations(f: CubeFunction) -> Iterator[Fact[Measure]]:
    """Upper bounds that need no linear program over the half-spaces."""
    if f.by_levels() is not None:
        yield variation.ladder(f, (1,) * f.d)
    else:
        table = f.table()
        two_valued = ((high := table == table.max()) | (table == table.min())).all()
        unit = separate(np.where(high, 1, -1).astype(np.int8)) if two_valued else None
        yield variation.ladder(f, unit[:-1] if unit else tuple(1 << i for i in range(f.d)))
    yield variation.parities(f)


def _rough_subcube(f: CubeFunction) -> tuple[int | None, ...]:
    """A subcube that is quickly solved, and on which f changes much."""
    if (levels := f.by_levels()) is not None:
        changes = abs(np.diff(_floats(levels)))
        ones = int(np.argmax(np.correlate(changes, np.bartlett(10)[1:-1])))
        return (*(None,) * 8, *(1,) * ones, *(0,) * (f.d - 8 - ones))
    fixed: list[int | None] = [None] * f.d
    free = list(range(f.d))
    while len(free) > 6:
        least = int(np.argmin(variation.edge_sums(f)))
        halves = [
            variation.restriction(f, tuple(bit if i == least else None for i in range(f.d)))
            for bit in (0, 1)
        ]
        bit = int(halves[1].walsh().l1() > halves[0].walsh().l1())
        f, fixed[free.pop(least)] = halves[bit], bit
    return tuple(fixed)


def _good_unit(h: CubeFunction) -> Unit:
    """A unit that correlates well with h."""
    if (levels := h.by_levels()) is not None and h.d <= _TWO_WEIGHTS:
        mass = _floats(levels) * levels.counts().astype(float)
        units, means = pricing.two_weight_units(h.d)
        return units[int(np.argmax(abs(means @ mass)))]
    if h.symmetric:
        below = np.cumsum(np.r_[0, h.numerators() * h.counts()])
        return (*(1,) * h.d, -int(np.argmax(abs(below[-1] - 2 * below))))
    TABULATED.check(h.d)
    values, random = _floats(h), np.random.default_rng(0)

    slopes = np.array([np.diff(values.reshape(-1, 2, 1 << i), axis=1).sum() for i in range(h.d)])
    starts = [np.rint(slopes * 64 / (abs(slopes).max() or 1)).astype(int)]
    starts += list(random.choice([-1, 1], (max(min(64, 1 << 22 >> h.d), 2), h.d)))
    tried = (pricing.best_biases(weights[None], values) for weights in starts)
    return tuple(max(tried, key=lambda pair: float(pair[0][0]))[1][0].tolist())
