"""Deciding a relation on a domain: by enclosures, by algebra, or by a counterexample."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product
from typing import NamedTuple

from flint import fmpq

from symcirc.kernel import domains
from symcirc.kernel.claims import Axis, Claim, ForAll, Value
from symcirc.kernel.errors import LimitError, Rejected
from symcirc.kernel.facts import Fact
from symcirc.kernel.graph import Node, constant
from symcirc.kernel.interval import NONNEGATIVE, POSITIVE, Interval
from symcirc.kernel.numbers import ZERO, magnitude, power_of_two
from symcirc.kernel.rules import bound, enclose
from symcirc.search.budget import Budget, Stall
from symcirc.search.cell import simplest
from symcirc.search.goals import Inside
from symcirc.search.obstacles import LIGHT, anatomy
from symcirc.search.points import sharp_value
from symcirc.search.ranges import survey
from symcirc.search.recognise import split_at_contact

_GLANCE = 200  # cells spent on enclosures before algebra has its turn
_SIMPLE = [constant(fmpq(x)) for x in ("0", "1", "-1", "2", "1/2", "-2", "3", "10")]


class Decision(NamedTuple):
    """A fact about a claim; if it is undecided, why, and the best bounds on its margin."""

    fact: Fact[Claim]
    stall: Stall | None = None
    enclosure: Interval | None = None

    @property
    def settled(self) -> bool:
        return self.stall is None


def decide(claim: ForAll, budget: Budget) -> Decision:
    """Enclosures settle most claims. Equalities and several variables call for algebra early."""
    light = anatomy(claim.relation.margin).weight <= 4 * LIGHT
    early = light and (
        len(claim.domain) > 1 or bool(claim.hypotheses) or claim.relation.sign == "=="
    )
    if early:
        if fact := next(
            filter(None, (_refuted_at(claim, at) for at in _simple_points(claim))), None
        ):
            return Decision(fact)
        glance = _GLANCE // 20 if claim.relation.sign == "==" else _GLANCE
        if (found := _by_enclosures(claim, budget.portion(glance))).settled:
            return found
        if fact := _by_algebra(claim):
            return Decision(fact)
    found = _by_enclosures(claim, budget)
    if (
        light
        and not (early or found.settled or budget.interrupted)
        and (fact := _by_algebra(claim))
    ):
        return Decision(fact)
    return found


def _by_algebra(claim: ForAll) -> Fact[Claim] | None:
    from symcirc.search import algebra

    return algebra.prove(claim)


def _targets(claim: ForAll) -> Iterator[tuple[Node, Interval]]:
    """Functions and bands, any one of which proves the claim."""
    margin, sign = claim.relation.margin, claim.relation.sign
    if sign == "!=":
        yield from ((margin, POSITIVE), (margin, -POSITIVE))
    else:
        yield (
            margin,
            {"==": Interval.point(ZERO), "<": POSITIVE, ">": POSITIVE}.get(sign, NONNEGATIVE),
        )
    if claim.hypotheses:
        yield bound.leeway(claim.relation, claim.hypotheses), POSITIVE


def _by_enclosures(claim: ForAll, budget: Budget) -> Decision:
    relation, domain, hypotheses = claim.relation, claim.domain, claim.hypotheses
    best, stall = None, None
    for f, band in _targets(claim):
        goal, pieces = Inside(band), domain
        found = survey(f, domain, goal, budget)
        while found.stall and not goal.lost and (finer := split_at_contact(pieces, found.stall)):
            found = survey(f, pieces := finer, goal, budget)
        for value in filter(None, (goal.counterexample, goal.low, goal.high)):
            if fact := _refuted_by(claim, value):
                return Decision(fact)
        if found.bounded and not found.stall:
            whole = found.bounded if pieces is domain else bound.union(domain, 0, (found.bounded,))
            return Decision(bound.holds(relation, whole, hypotheses))
        if found.bounded and f is relation.margin:
            best = found.bounded.claim.values
        stall = found.stall
    return Decision(bound.undecided(relation, domain, hypotheses), stall, best)


def _refuted_by(claim: ForAll, value: Fact[Value]) -> Fact[Claim] | None:
    """A refutation at this point, or at a simpler one nearby."""
    point = dict(value.claim.point)
    if value.claim.f is not claim.relation.margin:
        fact = _refuted_at(claim, point)
    else:
        fact = _refutation(claim, value)
    for bits in (1, 3, 6, 10, 16, 28) if fact else ():
        simpler = {name: _simpler(at, bits) for name, at in point.items()}
        if simpler == point:
            break
        if neater := _refuted_at(claim, simpler):
            return neater
    return fact


def _simpler(at: Node, bits: int) -> Node:
    if not (x := at.rational):
        return at
    width = power_of_two(magnitude(x) - bits)
    return constant(simplest(x - width, x + width))


def _refuted_at(claim: ForAll, point: dict[str, Node]) -> Fact[Claim] | None:
    with suppress(Rejected, LimitError):
        if domains.in_domain(point, claim.domain):
            margin = claim.relation.margin
            value = enclose.value(margin, tuple(point.items()), 128)
            if not claim.relation.holds(value.claim.values):
                sharp = anatomy(margin).weight <= 100 * LIGHT or ZERO in value.claim.values
                return _refutation(claim, sharp_value(margin, point, 30) if sharp else value)
    return None


def _refutation(claim: ForAll, margin: Fact[Value]) -> Fact[Claim] | None:
    with suppress(Rejected, LimitError):
        if claim.relation.fails(margin.claim.values):
            met = tuple(
                sharp_value(h.margin, dict(margin.claim.point), 8) for h in claim.hypotheses
            )
            return bound.fails(claim.relation, claim.domain, margin, claim.hypotheses, met)
    return None


def _simple_points(claim: ForAll) -> Iterator[dict[str, Node]]:
    """Corners and small numbers, where a claim that touches its bound tends to fail."""

    def values(axis: Axis) -> list[Node]:
        ends = [end for span in axis.spans for end in (span.lower, span.upper) if end]
        tried = dict.fromkeys((*ends, *_SIMPLE))
        return [x for x in tried if domains.in_domain({axis.name: x}, (axis,))]

    names = [axis.name for axis in claim.domain]
    for point in islice(product(*map(values, claim.domain)), 128):
        yield dict(zip(names, point, strict=True))
