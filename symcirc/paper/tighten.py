"""Spoiling a check on purpose, to see a statement fail."""

from flint import fmpq

import symcirc
from symcirc.claims import Claim as Comparing
from symcirc.kernel.claims import Claim, Comparison, ForAll, Measure, Refuted, Relation, Span
from symcirc.kernel.facts import Fact
from symcirc.kernel.graph import X, constant
from symcirc.kernel.rules.compare import compare
from symcirc.paper.sides import Sides, point


def tightened(fact: Fact[Claim]) -> Fact[Claim] | None:
    """The kernel's decision on a neighbouring claim that must have the other verdict.

    A bound moves just past the measured value. An inequality on a domain, or a refuted
    claim, is turned round. Any other claim is replaced by one that contradicts the last
    comparison or measurement in its proof.
    """
    said = fact.claim
    if isinstance(said, ForAll) and not said.hypotheses:
        return _opposite(said.relation, {axis.name: axis.spans for axis in said.domain})
    if isinstance(said, Refuted) and isinstance(said.claim, ForAll) and (at := point(said.because)):
        return _opposite(said.claim.relation, {name: Span(x, x) for name, x in at})
    for step in reversed(list(fact.steps())):
        claim = step.claim
        if step.rule == "compare.compare":
            relation, names = step.arguments["relation"], step.arguments["names"]
            if isinstance(claim, Refuted):
                return compare(relation.negated(), names, step.arguments["measures"])
            if isinstance(claim, Comparison) and not isinstance(fact.claim, Refuted):
                return compare(_past(claim), names, step.arguments["measures"])
        elif isinstance(claim, Measure) and (end := claim.upper or claim.lower):
            beyond = Relation(X, ">" if claim.upper else "<", end)
            wrong = beyond.negated() if isinstance(fact.claim, Refuted) else beyond
            return compare(wrong, ("x",), (step,))  # type: ignore[arg-type]
    return None


def _opposite(relation: Relation, domain: object) -> Fact[Claim]:
    return symcirc.prove(Comparing(relation.negated()), domain=domain).certificate.fact


def _past(claim: Comparison) -> Relation:
    relation, sides = claim.relation, Sides.of(claim)
    if sides is not None and relation.sign[0] in "<>":
        below = relation.sign[0] == "<"
        end = sides.left.lower if below else sides.left.upper
        if isinstance(end, fmpq):
            hair = (abs(end) or fmpq(1)) / 2**20
            return Relation(
                relation.left, relation.sign, constant(end + (-hair if below else hair))
            )
    return relation.negated()
