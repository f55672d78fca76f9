"""What an argument says: clauses, and the assumptions from which they follow.

Every variable is a real number, and a relation is true only where both its sides are defined.
Free variables and arbitrary functions stand for anything that meets the assumptions.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache

from symcirc.kernel.claims import Axis, Claim, Phrase, Relation, Scope, Span, Worded, joined
from symcirc.kernel.errors import require
from symcirc.kernel.gates.symbolic import FLOOR, Arbitrary, Opaque
from symcirc.kernel.graph import Apply, Input, Node, order, substitute, variable, with_formulas
from symcirc.kernel.printing import Printer, Text, TooLong, summary


def whole(term: Node) -> Relation:
    """The term is an integer."""
    return Relation(FLOOR(term), "==", term)


def is_whole(relation: Relation) -> bool:
    return relation == whole(relation.right)


def defined(term: Node) -> Relation:
    """The term is defined."""
    return Relation(term, "==", term)


def replaced(relation: Relation, values: Mapping[str, Node]) -> Relation:
    left, right = (substitute(side, values) for side in (relation.left, relation.right))
    return Relation(left, relation.sign, right)


def conditions(axis: Axis, span: Span) -> tuple[Relation, ...]:
    """The relations which say that a variable lies in one of its spans."""
    x, found = variable(axis.name), []
    if span.integer:
        found.append(whole(x))
    if span.lower is not None:
        found.append(Relation(span.lower, "<" if span.lower_open else "<=", x))
    if span.upper is not None:
        found.append(Relation(x, "<" if span.upper_open else "<=", span.upper))
    return tuple(found)


class Clause(Worded, frozen=True):
    """For all real values of the variables at which the hypotheses hold, the relation holds."""

    relation: Relation
    hypotheses: tuple[Relation, ...] = ()
    variables: tuple[str, ...] = ()

    @property
    def free(self) -> set[str]:
        sides = (side for r in (*self.hypotheses, self.relation) for side in (r.left, r.right))
        return {name for side in sides for name in side.inputs} - set(self.variables)

    def at(self, name: str, value: Node) -> "Clause":
        """The clause with a value for one of its free variables."""
        require({name, *value.inputs}.isdisjoint(self.variables), "a variable would be captured")
        relation, *rest = (replaced(r, {name: value}) for r in (self.relation, *self.hypotheses))
        return Clause(relation, tuple(rest), self.variables)

    def phrase(self) -> Phrase:
        if self.variables:
            yield f"for all {', '.join(self.variables)}"
        for index, hypothesis in enumerate(self.hypotheses):
            yield " and " if index else " with " if self.variables else "when "
            yield from _said(hypothesis)
        yield ", " if self.variables or self.hypotheses else ""
        yield from _said(self.relation)


class _Printer(Printer):
    def gate(self, node: Apply, value: Text) -> Text:
        gate = node.gate
        return (
            gate.spelled(self, node, value)
            if isinstance(gate, Opaque)
            else super().gate(node, value)
        )


@lru_cache(256)
def _shown(side: Node) -> Node | str:
    """Sums and arbitrary functions are spelled out, at greater length than other formulas."""
    if not any(isinstance(node, Apply) and isinstance(node.gate, Opaque) for node in order(side)):
        return side
    try:
        return _Printer(10_000).walk(side)[0]
    except TooLong:
        return summary(side)


def _said(relation: Relation) -> Phrase:
    if is_whole(relation) and relation.left is not relation.right:
        return _shown(relation.right), " an integer"
    return _shown(relation.left), f" {relation.sign} ", _shown(relation.right)


def _suppose(assumptions: Iterable[Clause]) -> Phrase:
    for index, clause in enumerate(assumptions):
        yield from ("; " if index else ", given: ", clause)


class Sequent(Claim, frozen=True):
    """One step of an argument: the conclusion follows from the assumptions."""

    conclusion: Clause
    assumptions: tuple[Clause, ...] = ()

    def phrase(self) -> Phrase:
        return self.conclusion, *_suppose(self.assumptions)


class Theorem(Claim, frozen=True):
    """The end of an argument: all the conclusions follow from the assumptions."""

    conclusions: tuple[Clause, ...]
    assumptions: tuple[Clause, ...]

    @property
    def scope(self) -> Scope:
        """That of its weakest conclusion, by the limits that are assumed for its variables."""
        given = [c.relation for c in self.assumptions if c == Clause(c.relation)]
        return min(_scope(clause, [*given, *clause.hypotheses]) for clause in set(self.conclusions))

    def phrase(self) -> Phrase:
        return *joined(self.conclusions, "; "), *_suppose(self.assumptions)


def _scope(clause: Clause, given: list[Relation]) -> Scope:
    sides = clause.relation.left, clause.relation.right
    nodes = order(*sides, below=with_formulas)
    if any(isinstance(getattr(node, "gate", None), Arbitrary) for node in nodes):
        return Scope.ALL
    floors, ceilings = defaultdict[Node, set[Node]](set), defaultdict[Node, set[Node]](set)
    for r in given:
        pairs = [(r.left, r.right)] * (r.sign in ("<", "<=", "=="))
        for low, high in pairs + [(r.right, r.left)] * (r.sign in (">", ">=", "==")):
            floors[high].add(low)
            ceilings[low].add(high)
    integers, ranges = {r.right for r in given if is_whole(r)}, dict[str, Scope]()

    def of(term: Node) -> Scope:
        return max((ranges.get(name, Scope.ALL) for name in term.inputs), default=Scope.INSTANCES)

    def narrowest(x: Node) -> Scope:
        """A variable has no more values than a term that it equals, or than its integer range."""
        found = [of(x), *map(of, floors[x] & ceilings[x])]
        if x in integers:
            ends = (min(map(of, bounds[x]), default=Scope.ALL) for bounds in (floors, ceilings))
            found.append(max(Scope.EXHAUSTIVE, *ends))
        return min(found)

    bounded = [x for x in floors if isinstance(x, Input)]
    while (narrower := {x.name: narrowest(x) for x in bounded}) != ranges:
        ranges = narrower
    return max(map(of, sides))
