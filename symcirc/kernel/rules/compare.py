"""Comparing measured numbers, and joining facts."""

from flint import fmpq

from symcirc.kernel.claims import (
    Claim,
    Comparison,
    Conjunction,
    Measure,
    Refuted,
    Relation,
    Undecided,
    Verdict,
)
from symcirc.kernel.constants import sign
from symcirc.kernel.errors import Rejected, require
from symcirc.kernel.evaluate import Intervals
from symcirc.kernel.facts import Fact, rule
from symcirc.kernel.graph import Node, substitute, variable
from symcirc.kernel.interval import Interval
from symcirc.kernel.numbers import INF, working


@rule
def compare(
    relation: Relation, names: tuple[str, ...], measures: tuple[Fact[Measure], ...]
) -> Claim:
    """Decide a relation whose variables `names` stand for the subjects of `measures`.

    The result is proved if the relation holds for all values that the measures allow, refuted
    if it holds for none, and undecided otherwise. A subject that is not bounded may be infinite:
    it may stand on one side only, and the margin must then allow for its limit.
    """
    require(len(set(names)) == len(names) == len(measures), "each name needs one measure")
    require(relation.margin.inputs <= set(names), "a variable has no measure")
    for name in names:
        variable(name)
    where = tuple(zip(names, (fact.claim for fact in measures), strict=True))
    claim = Comparison(relation, where)
    if _unbounded(relation.left, dict(where)) & relation.right.inputs:
        return Undecided(claim)
    for precision in (128, 2048):
        try:
            margin = _margin(relation, dict(where), precision)
        except Rejected:
            continue
        if relation.holds(margin):
            return claim
        if relation.fails(margin):
            return Refuted(Comparison(relation, ()), Comparison(relation.negated(), where))
    return Undecided(claim)


def _unbounded(f: Node, where: dict[str, Measure]) -> set[str]:
    return {name for name, m in where.items() if None in (m.lower, m.upper)} & f.inputs


def _margin(relation: Relation, where: dict[str, Measure], precision: int) -> Interval:
    """An interval that holds the margin, or at least a number of the same sign."""
    known = {n: m.lower for n, m in where.items() if m.lower is not None and m.lower is m.upper}
    margin = substitute(relation.margin, known)
    if not margin.inputs:
        return Interval.point(fmpq(sign(margin)))

    def value(end: Node) -> Interval:
        return Intervals({}).walk(end)

    with working(precision):
        box = {
            name: Interval(
                -INF if m.lower is None else value(m.lower).lower,
                INF if m.upper is None else value(m.upper).upper,
            )
            for name, m in where.items()
        }
        values = Intervals(box).walk(margin)
    return Interval(values.lower, values.upper) if _unbounded(margin, where) else values


@rule
def both(facts: tuple[Fact[Claim], ...]) -> Conjunction:
    """All of several proved claims."""
    require(len(facts) > 0, "there is nothing to join")
    require(all(f.claim.verdict is Verdict.PROVED for f in facts), "a part is not proved")
    require(not any(isinstance(f.claim, Conjunction) for f in facts), "join the parts directly")
    return Conjunction(tuple(fact.claim for fact in facts))
