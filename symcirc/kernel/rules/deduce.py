"""Natural deduction over the reals. Each step rests on all the assumptions of its premises."""

from collections.abc import Iterable, Sequence
from itertools import product
from math import prod

from symcirc.kernel.claims import Domain, ForAll, Relation
from symcirc.kernel.domains import well_formed
from symcirc.kernel.errors import Rejected, require
from symcirc.kernel.facts import Fact, rule
from symcirc.kernel.graph import Node, variable
from symcirc.kernel.limits import Limit
from symcirc.kernel.logic import Clause, Sequent, Theorem, conditions, defined, replaced, whole

ASSUMPTIONS = Limit("assumptions or hypotheses in one step of an argument", 1000)


def plain(fact: Fact[Sequent]) -> Relation:
    """The conclusion of a premise, which must have no variables or hypotheses of its own."""
    clause = fact.claim.conclusion
    require(not (clause.variables or clause.hypotheses), "a premise must be specialised first")
    return clause.relation


def _except(fact: Fact[Sequent], discharged: Iterable[Clause]) -> list[Clause]:
    gone = set(discharged)
    return [clause for clause in fact.claim.assumptions if clause not in gone]


def follows(
    conclusion: Clause, premises: Iterable[Fact[Sequent]] = (), more: Iterable[Clause] = ()
) -> Sequent:
    assumptions = dict.fromkeys(more)
    for fact in dict.fromkeys(premises):
        assumptions.update(dict.fromkeys(fact.claim.assumptions))
        ASSUMPTIONS.check(len(assumptions))
    ASSUMPTIONS.check(max(len(assumptions), len(conclusion.hypotheses), len(conclusion.variables)))
    return Sequent(conclusion, tuple(assumptions))


def _unconstrained(names: Sequence[str], assumptions: Iterable[Clause]) -> None:
    require(len(set(map(variable, names))) == len(names), "a variable is named twice")
    for clause in assumptions:
        require(clause.free.isdisjoint(names), "an assumption still speaks of a bound variable")


@rule
def assume(clause: Clause) -> Sequent:
    """A clause follows from itself."""
    _unconstrained(clause.variables, ())
    return follows(clause, more=[clause])


@rule
def generalise(
    fact: Fact[Sequent], hypotheses: tuple[Relation, ...], variables: tuple[str, ...]
) -> Sequent:
    """Turn some assumptions into hypotheses, and bind variables that no other assumption has.

    The new hypotheses and variables go before those that the conclusion has already.
    """
    old, rest = fact.claim.conclusion, _except(fact, map(Clause, hypotheses))
    new = Clause(old.relation, hypotheses + old.hypotheses, variables + old.variables)
    _unconstrained(new.variables, ())
    _unconstrained(variables, rest)
    _unconstrained(old.variables, map(Clause, hypotheses))
    return follows(new, more=rest)


def demands(clause: Clause, values: Sequence[Node]) -> tuple[Relation, list[Relation]]:
    """A clause's relation at some values of its variables, and what must hold for it to apply."""
    require(len(values) == len(clause.variables), "each variable needs one value")
    at = dict(zip(clause.variables, values, strict=True))
    needed = [defined(value) for value in values if not value.total]
    return replaced(clause.relation, at), needed + [replaced(h, at) for h in clause.hypotheses]


@rule
def specialise(
    fact: Fact[Sequent], values: tuple[Node, ...], reasons: tuple[Fact[Sequent], ...]
) -> Sequent:
    """A clause's relation, with a value for each of its variables.

    The `reasons` conclude, in order, ``v == v`` for each value that has a gate which may be
    undefined, and then each hypothesis at the values.
    """
    relation, needed = demands(fact.claim.conclusion, values)
    require(list(map(plain, reasons)) == needed, "a hypothesis is not established")
    return follows(Clause(relation), (fact, *reasons))


@rule
def cases(split: Relation, sound: Fact[Sequent], yes: Fact[Sequent], no: Fact[Sequent]) -> Sequent:
    """What follows both from `split` and from its negation.

    `sound` concludes ``m == m`` for the difference m of the sides, so that one of the two holds.
    """
    require(plain(sound) == defined(split.margin), "the cases may be undefined")
    require(yes.claim.conclusion == no.claim.conclusion, "the cases end differently")
    rest = _except(yes, [Clause(split)]) + _except(no, [Clause(split.negated())])
    return follows(yes.claim.conclusion, [sound], rest)


def stretch(name: str, first: Node, last: Node | None) -> tuple[Relation, ...]:
    """The relations which say that a variable is an integer from `first` to `last`."""
    n = variable(name)
    return whole(n), Relation(first, "<=", n), *([] if last is None else [Relation(n, "<=", last)])


@rule
def induction(
    name: str, first: Node, last: Node | None, base: Fact[Sequent], step: Fact[Sequent]
) -> Sequent:
    """P(n) for each integer n from `first` to `last`, if `first` is an integer.

    `base` concludes P(first). `step` concludes P(n), and may assume P(n - 1), that n is an
    integer, ``first + 1 <= n`` and ``n <= last``; no other assumption of it may speak of n.
    """
    claim, n = step.claim.conclusion, variable(name)
    require(base.claim.conclusion == claim.at(name, first), "the base case is another claim")
    allowed = [claim.at(name, n - 1), *map(Clause, stretch(name, first + 1, last))]
    rest = _except(step, allowed)
    ends = [Clause(defined(end)) for end in (first, last) if end is not None]
    _unconstrained([name], rest)
    _unconstrained([name, *claim.variables], ends)
    hypotheses = (
        *([] if first is whole(first).left else [whole(first)]),
        *stretch(name, first, last),
    )
    result = Clause(claim.relation, hypotheses + claim.hypotheses, (name, *claim.variables))
    require(first.total, "the start of an induction may be undefined")
    return follows(result, [base], rest)


def _well_formed(claim: ForAll) -> ForAll:
    relations = claim.relation, *claim.hypotheses
    well_formed(claim.domain, *(side for r in relations for side in (r.left, r.right)))
    return claim


@rule
def adopt(fact: Fact[ForAll], spans: tuple[int, ...]) -> Sequent:
    """A claim over a domain, on one span of each axis, as a clause.

    No step under it may carry a remark: where 0/0 takes its limit, the laws of algebra fail.
    """
    claim = fact.claim
    require(not fact.remarked, "the claim comes with a remark")
    _well_formed(claim)
    require(len(spans) == len(claim.domain), "each axis needs one span")
    hypotheses: list[Relation] = []
    for axis, number in zip(claim.domain, spans, strict=True):
        require(0 <= number < len(axis.spans), "there is no such span")
        hypotheses += conditions(axis, axis.spans[number])
    names = tuple(axis.name for axis in claim.domain)
    return follows(Clause(claim.relation, (*hypotheses, *claim.hypotheses), names))


@rule
def on_domain(
    domain: Domain, hypotheses: tuple[Relation, ...], parts: tuple[Fact[Sequent], ...]
) -> ForAll:
    """A claim over a domain, from one part for each choice of spans, the last axis varying first.

    A part may assume only the hypotheses, and that each variable lies in its span: that it is an
    integer, ``lower <= x`` and ``x <= upper``, with ``<`` at an open end.
    """
    ASSUMPTIONS.check(len(domain) + len(hypotheses))
    require(0 < len(parts) == prod(len(axis.spans) for axis in domain), "a part is missing")
    claim = _well_formed(ForAll(plain(parts[0]), domain, hypotheses))
    choices = product(*([conditions(axis, span) for span in axis.spans] for axis in domain))
    for part, choice in zip(parts, choices, strict=True):
        require(plain(part) == claim.relation, "the parts end differently")
        _within(part, (Clause(r) for group in (hypotheses, *choice) for r in group))
    return claim


def _within(fact: Fact[Sequent], assumptions: Iterable[Clause]) -> None:
    if extra := _except(fact, assumptions):
        raise Rejected(f"a step uses a hypothesis that it was not given: {extra[0]}")


@rule
def conclude(assumptions: tuple[Clause, ...], facts: tuple[Fact[Sequent], ...]) -> Theorem:
    """The conclusions of some steps, each of which rests on none but these assumptions."""
    require(len(facts) > 0, "there is nothing to conclude")
    ASSUMPTIONS.check(max(len(assumptions), len(facts)))
    for clause in assumptions:
        _unconstrained(clause.variables, ())
    for fact in facts:
        _within(fact, assumptions)
    return Theorem(tuple(fact.claim.conclusion for fact in facts), assumptions)
