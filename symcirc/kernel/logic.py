"""What an argument says: clauses, and the assumptions from which they follow.

Every variable is a real number, and a relation is true only where both its sides are defined.
Free variables and arbitrary functions stand for anything that meets the assumptions.
"""

from collections.abc import Iterable, Mapping

from symcirc.kernel.claims import Axis, Claim, Phrase, Relation, Scope, Span, Worded, joined
from symcirc.kernel.errors import require
from symcirc.kernel.gates.symbolic import FLOOR, Arbitrary, Opaque, Range
from symcirc.kernel.graph import Apply, Node, order, substitute, variable
from symcirc.kernel.printing import Printer, Text, TooLong, summary


def whole(term: Node) -> Relation:
    """The term is an integer."""
    return Relation(FLOOR(term), "==", term)


def defined(term: Node) -> Relation:
    """The term is defined."""
    return Relation(term, "==", term)


def replaced(relation: Relation, values: Mapping[str, Node]) -> Relation:
    left, right = (substitute(side, values) for side in (relation.left, relation.right))
    return Relation(left, relation.sign, right)


def conditions(axis: Axis, span: Span) -> tuple[Relation, ...]:
    """The relations which say that a variable lies in one of its spans."""
    x, found = variable(axis.name), []
    require(not any(end and end.inputs for end in (span.lower, span.upper)), "an end varies")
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
    def sides(self) -> list[Node]:
        return [side for r in (*self.hypotheses, self.relation) for side in (r.left, r.right)]

    @property
    def free(self) -> set[str]:
        return {name for side in self.sides for name in side.inputs} - set(self.variables)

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


def _shown(side: Node) -> Node | str:
    """Sums and arbitrary functions are spelled out, at greater length than other formulas."""
    if not any(isinstance(node, Apply) and isinstance(node.gate, Opaque) for node in order(side)):
        return side
    try:
        return _Printer(10_000).walk(side)[0]
    except TooLong:
        return summary(side)


def _said(relation: Relation) -> Phrase:
    if relation == whole(relation.right) and relation.left is not relation.right:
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
        """That of its weakest conclusion. Variables that are pinned to constants are examples."""
        given = [c.relation for c in self.assumptions if c == Clause(c.relation)]
        return min(_scope(clause, [*given, *clause.hypotheses]) for clause in self.conclusions)

    def phrase(self) -> Phrase:
        return *joined(self.conclusions, "; "), *_suppose(self.assumptions)


def _scope(clause: Clause, given: list[Relation]) -> Scope:
    def below(node: Node) -> tuple[Node, ...]:
        ranged = isinstance(node, Apply) and isinstance(node.gate, Range)
        return (*node.args, *node.gate.formulas) if ranged else node.args  # type: ignore[attr-defined]

    sides = clause.relation.left, clause.relation.right
    if any(isinstance(getattr(n, "gate", None), Arbitrary) for n in order(*sides, below=below)):
        return Scope.ALL
    floors, ceilings, scope = dict[Node, Node](), dict[Node, Node](), Scope.INSTANCES
    for r in given:
        pairs = [(r.left, r.right)] * (r.sign in ("<", "<=", "=="))
        for low, high in pairs + [(r.right, r.left)] * (r.sign in (">", ">=", "==")):
            floors.update({} if low.inputs else {high: low})
            ceilings.update({} if high.inputs else {low: high})
    integers = {r.right for r in given if r == whole(r.right)}
    for x in map(variable, sides[0].inputs | sides[1].inputs):
        if x not in floors or x not in ceilings:
            return Scope.ALL
        if floors[x] is not ceilings[x]:
            scope = max(scope, Scope.EXHAUSTIVE if x in integers else Scope.ALL)
    return scope
