"""Deciding a relation on a domain, by enclosures, by algebra, or by a counterexample."""

from contextlib import suppress
from typing import NamedTuple

from symcirc.kernel.claims import Claim, ForAll, Value
from symcirc.kernel.errors import LimitError, Rejected
from symcirc.kernel.facts import Fact
from symcirc.kernel.interval import NONNEGATIVE, POSITIVE, Interval
from symcirc.kernel.numbers import ZERO
from symcirc.kernel.rules import bound
from symcirc.search.budget import Budget, Stall
from symcirc.search.goals import Inside
from symcirc.search.points import sharp_value
from symcirc.search.ranges import survey


class Decision(NamedTuple):
    fact: Fact[Claim]
    stall: Stall | None = None
    enclosure: Interval | None = None


def _bands(sign: str) -> list[Interval]:
    """Intervals, any one of which will do for the margin."""
    if sign in ("==", "!="):
        return [Interval.point(ZERO)] if sign == "==" else [POSITIVE, -POSITIVE]
    return [NONNEGATIVE if "=" in sign else POSITIVE]


def _refutation(claim: ForAll, margin: Fact[Value]) -> Fact[Claim] | None:
    with suppress(Rejected, LimitError):
        point = dict(margin.claim.point)
        met = tuple(sharp_value(h.margin, point, 8) for h in claim.hypotheses)
        return bound.fails(claim.relation, claim.domain, margin, claim.hypotheses, met)
    return None


def decide(claim: ForAll, budget: Budget) -> Decision:
    relation, domain, hypotheses = claim.relation, claim.domain, claim.hypotheses
    for band in _bands(relation.sign):
        goal = Inside(band)
        found = survey(relation.margin, domain, goal, budget)
        for value in filter(None, (goal.counterexample, goal.low, goal.high)):
            if fact := _refutation(claim, value):
                return Decision(fact)
        if found.bounded and relation.holds(found.bounded.claim.values):
            return Decision(bound.holds(relation, found.bounded, hypotheses))
    best = found.bounded.claim.values if found.bounded else None
    return Decision(bound.undecided(relation, domain, hypotheses), found.stall, best)
