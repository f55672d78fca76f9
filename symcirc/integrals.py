"""Certified integrals of a function of one input."""

import heapq
from contextlib import suppress
from itertools import count

from flint import fmpq

from symcirc.bounds import Bound
from symcirc.formats import line, values
from symcirc.formats.values import DomainLike, FunctionLike
from symcirc.kernel.claims import Enclosure, Measure
from symcirc.kernel.errors import InputError, Rejected
from symcirc.kernel.facts import Fact
from symcirc.kernel.graph import Node, variable
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.limits import Limit
from symcirc.kernel.numbers import INF, ONE, ZERO, Extended, exact, power_of_two
from symcirc.kernel.rules import integral as rules
from symcirc.search.budget import Budget, Stall
from symcirc.search.explore import explore
from symcirc.search.goals import Norm
from symcirc.search.samples import Sampler

INTEGRAL_BITS = Limit("bits of accuracy in an integral", 512)


def integral(f: FunctionLike, domain: DomainLike, bits: int = 20, cells: int = 4000) -> Bound:
    """The integral of a bounded f over an interval with rational or infinite ends.

    The bounds are at most 2^-bits apart, unless that takes more than `cells` cells. Towards an
    infinite end, x² f(x) must stay bounded.
    """
    node, bits = values.function(f), values.integer(bits, "bits", 1)
    INTEGRAL_BITS.check(bits)
    name, over = line.rational_interval(node, domain)
    search = _Quadrature(node, name, over, bits)
    for _ in range(values.integer(cells, "cells", 1)):
        if not search.refine():
            break
    total = search.total()
    stall = Stall(Box({name: over}), "the budget of cells ran out")
    return Bound(total, None, None if _doubt(total) <= power_of_two(-bits) else stall)


class _Quadrature:
    """Cells that tile the interval. The one whose integral is least certain is cut next."""

    def __init__(self, f: Node, name: str, over: Interval, bits: int) -> None:
        self.f, self.name, self.bits = f, name, bits
        self._heap: list[tuple[Extended, int, Interval, Fact[Measure] | None]] = []
        self._serial, self._doubt, self._decay = count(), ZERO, dict[bool, Fact[Enclosure]]()
        cuts = {x for x in (-ONE, ONE) if not over.is_bounded} | set(Sampler(f, name).knots())
        for x in sorted(cuts):
            if over.lower < x < over.upper:
                left, over = over.cut(x)
                self._add(left)
        self._add(over)

    def refine(self) -> bool:
        """Cut one cell, unless the bounds are close enough."""
        doubt, _, over, fact = self._heap[0]
        if fact and self._doubt <= power_of_two(-self.bits):
            return False
        if not fact and over.radius <= power_of_two(-self.bits - 64):
            return False
        heapq.heappop(self._heap)
        self._doubt += exact(doubt) if fact else 0
        outward = 1 if over.above(ZERO) else -1
        at = over.middle if over.is_bounded else 2 * outward * exact(abs(over).lower)
        for part in over.cut(at):
            self._add(part)
        return True

    def total(self) -> Fact[Measure]:
        cells = sorted(self._heap, key=lambda cell: cell[2].lower)
        if not self._heap[0][3]:
            place = self._heap[0][2].rounded()
            raise InputError(f"{self.f} may be undefined or unbounded for {self.name} in {place}")
        return rules.join(tuple(fact for *_, fact in cells if fact))

    def _add(self, over: Interval) -> None:
        facts = self._cell(over) if over.is_bounded else [self._tail(over)]
        fact = min(facts, key=_doubt, default=None)
        self._doubt += _doubt(fact) if fact else 0
        urgency: Extended = -_doubt(fact) if fact else -INF  # Among equals, the newest is first.
        heapq.heappush(self._heap, (urgency, -next(self._serial), over, fact))

    def _cell(self, over: Interval) -> list[Fact[Measure]]:
        facts = []
        for terms in (0, 2 * (self.bits // 5 + 2)):
            with suppress(Rejected):
                facts.append(rules.cell(self.f, self.name, over, terms, 2 * self.bits + 96))
        return facts

    def _tail(self, over: Interval) -> Fact[Measure]:
        if (side := over.above(ZERO)) not in self._decay:
            scaled = variable(self.name) ** 2 * self.f
            decay = explore(scaled, Box({self.name: over}), Norm(1), Budget(500)).enclosure
            if decay is None or not decay.claim.values.is_bounded:
                raise InputError(f"found no bound on {scaled} for {self.name} in {over}")
            self._decay[side] = decay
        return rules.tail(self.f, over, self._decay[side])


def _doubt(fact: Fact[Measure]) -> fmpq:
    bounds = Bound(fact, None, None)
    return exact(bounds.upper) - exact(bounds.lower)
