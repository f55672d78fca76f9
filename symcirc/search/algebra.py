"""Proofs by algebra: identities, and inequalities from products of hypotheses and squares."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, product
from math import prod
from typing import TypeAlias

from symcirc.kernel.claims import ForAll, Relation
from symcirc.kernel.errors import LimitError, Rejected
from symcirc.kernel.facts import Fact
from symcirc.kernel.gates import TwoPiece
from symcirc.kernel.graph import Apply, Node, constant, order, variable
from symcirc.kernel.logic import Clause, conditions, defined, is_whole, whole
from symcirc.kernel.rules import deduce
from symcirc.search.deduction.context import Context, Exhausted, Step
from symcirc.search.deduction.gates import congruences, exponentials, orderings

Instance: TypeAlias = tuple[Step, tuple[Node, ...]]  # a clause, and values for its variables


def derive(
    context: Context,
    goal: Relation,
    by: Sequence[Instance] = (),
    cases: Sequence[Relation] = (),
    roots: Sequence[Node] = (),
    splits: int = 6,
) -> Step | None:
    """A relation from those of the instances that apply.

    The `cases` are tried in turn, and what is left after them is a case too. Up to `splits`
    more are made at the knots of piecewise gates, and at 0 for integers of unknown sign.
    """
    if cases:
        return _split(context, goal, by, cases, roots, splits)
    facts = []
    for fact, values in by:
        if found := context.use(fact, *values):
            facts.append(found)
            context = context.knowing(found)
    if is_whole(goal) and (found := context.easy(goal)):
        return found
    nodes = [goal.margin, *(deduce.plain(fact).margin for fact in facts)]
    nodes += [deduce.plain(law).margin for law in context.laws(*nodes)]
    if splits and (jump := next(_open_knots(context, nodes, continuous=False), None)):
        return context.show(goal, facts, (0,), roots) or _split(
            context, goal, by, [jump], roots, splits - 1
        )
    facts += [*congruences(context, nodes, facts), *exponentials(context, nodes)]
    if found := context.show(goal, facts, (0, 1), roots):
        return found
    facts += orderings(context, goal.margin)
    knot = next(
        chain(_open_knots(context, nodes, continuous=True), _open_signs(context, goal)), None
    )
    return context.show(goal, facts, (0, 1, 2), roots) or (
        _split(context, goal, by, [knot], roots, splits - 1) if knot and splits else None
    )


def _open_knots(context: Context, nodes: list[Node], continuous: bool) -> Iterator[Relation]:
    for node in order(*nodes):
        if isinstance(node, Apply) and isinstance(node.gate, TwoPiece):
            left = Relation(node.args[0], "<", constant(node.gate.knot))
            if node.gate.continuous == continuous and not any(
                map(context.easy, (left, left.negated()))
            ):
                yield left


def _open_signs(context: Context, goal: Relation) -> Iterator[Relation]:
    for x in map(variable, sorted(goal.margin.inputs)):
        left = Relation(x, "<=", constant(0))
        if context.recall(whole(x)) and not any(
            map(context.easy, (left, Relation(x, ">=", left.right)))
        ):
            yield left


def _split(
    context: Context,
    goal: Relation,
    by: Sequence[Instance],
    cases: Sequence[Relation],
    roots: Sequence[Node],
    splits: int,
) -> Step | None:
    if (sound := context.easy(defined(cases[0].margin))) is None:
        return None
    branches = []
    for case, later in (cases[0], ()), (cases[0].negated(), cases[1:]):
        given = deduce.assume(Clause(case))
        found = derive(context.knowing(given), goal, [(given, ()), *by], later, roots, splits)
        if found is None:
            return None
        branches.append(found)
    return deduce.cases(cases[0], sound, *branches)


def adopted(fact: Fact[ForAll]) -> Iterator[Step]:
    """A claim over a domain as clauses, one for each choice of spans."""
    choices = product(*(range(len(axis.spans)) for axis in fact.claim.domain))
    return (deduce.adopt(fact, choice) for choice in choices)


def prove(
    claim: ForAll, known: Iterable[Fact[ForAll]] = (), allowance: int = 600
) -> Fact[ForAll] | None:
    """Look for an easy algebraic proof, and give up soon.

    Each `known` claim is used at the variables of the same names. The `allowance` counts linear
    programs, the larger ones several times over.
    """
    if prod(len(axis.spans) for axis in claim.domain) > 64:
        return None
    start, parts = Context(), []
    start.memory.allowance = allowance
    try:
        clauses = [clause for fact in known for clause in adopted(fact)]
        by = [(c, tuple(map(variable, c.claim.conclusion.variables))) for c in clauses]
        given = [(deduce.assume(Clause(hypothesis)), ()) for hypothesis in claim.hypotheses]
        for choice in product(*([conditions(a, span) for span in a.spans] for a in claim.domain)):
            context = start.supposing(*(r for group in choice for r in group), *claim.hypotheses)
            if (part := derive(context, claim.relation, [*given, *by])) is None:
                return None
            parts.append(part)
        return deduce.on_domain(claim.domain, claim.hypotheses, tuple(parts))
    except (Exhausted, LimitError, Rejected):
        return None
