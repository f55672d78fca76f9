"""Proving one relation from what is known, with the side conditions that this brings."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count
from math import lcm

from msgspec.structs import replace as changed

from symcirc.kernel.claims import Relation
from symcirc.kernel.errors import Rejected
from symcirc.kernel.facts import Fact
from symcirc.kernel.gates import Power
from symcirc.kernel.gates.symbolic import Range, Slot, arguments, packed
from symcirc.kernel.graph import Apply, Input, Node, constant, order, terms, variable
from symcirc.kernel.laws import gate_laws
from symcirc.kernel.logic import Clause, Sequent, defined, is_whole, whole
from symcirc.kernel.ring import is_atom
from symcirc.kernel.rules import algebra, deduce
from symcirc.kernel.rules.algebra import Term
from symcirc.kernel.rules.deduce import plain
from symcirc.search.deduction.sparse import Atoms, atoms_of, degree
from symcirc.search.deduction.witness import witness

Step = Fact[Sequent]
ZERO, ONE, _SQUARE = constant(0), constant(1), Power(constant(2))


class Exhausted(Exception):
    """The search has used up its allowance."""


@dataclass
class Memory:
    """What all the contexts of one argument share."""

    atoms: Atoms = field(default_factory=Atoms)
    proved: dict[Relation, list[Step]] = field(default_factory=dict)
    failed: set[object] = field(default_factory=set)
    margins: dict[Relation, tuple[Node, frozenset[int]]] = field(default_factory=dict)
    laws: dict[Node, list[Step]] = field(default_factory=dict)
    allowance: int = 0


def _squared(*roots: Node) -> list[Node]:
    """The first few terms that are squared as written."""
    nodes = [node for node in order(*roots) if isinstance(node, Apply) and node.gate == _SQUARE]
    return sorted((node.args[0] for node in nodes), key=is_atom)[:6]


@dataclass(frozen=True)
class Context:
    """Some assumptions, and the plain facts at hand under them. A context never changes."""

    memory: Memory = field(default_factory=Memory)
    assumptions: frozenset[Clause] = frozenset()
    facts: tuple[Step, ...] = ()

    def knowing(self, *facts: Step) -> "Context":
        """With more facts, whose assumptions are granted."""
        usable = [f for f in facts if f.claim.conclusion == Clause(f.claim.conclusion.relation)]
        for fact in usable:
            self._keep(fact)
        granted = self.assumptions.union(*(fact.claim.assumptions for fact in facts))
        useful = [f for f in usable if not (is_whole(r := plain(f)) and isinstance(r.right, Input))]
        return replace(self, assumptions=granted, facts=(*self.facts, *useful))

    def supposing(self, *relations: Relation) -> "Context":
        return self.knowing(*(deduce.assume(Clause(relation)) for relation in relations))

    def fresh(self, stem: str, *nodes: Node) -> str:
        """A name that is free neither in the assumptions nor in the nodes."""
        taken = set[str]().union(*(c.free for c in self.assumptions), *(n.inputs for n in nodes))
        return next(name for i in count() if (name := f"{stem}{i or ''}") not in taken)

    def _keep(self, fact: Step) -> Step:
        known = self.memory.proved.setdefault(plain(fact), [])
        if fact not in known:
            known.append(fact)
        return fact

    def recall(self, relation: Relation) -> Step | None:
        known = self.memory.proved.get(relation, ())
        return next((f for f in known if self.assumptions.issuperset(f.claim.assumptions)), None)

    def margin(self, relation: Relation) -> tuple[Node, frozenset[int]]:
        """The margin of a relation, and the atoms of its polynomial."""
        if relation not in self.memory.margins:
            node = relation.margin
            self.memory.margins[relation] = node, frozenset(atoms_of(self.memory.atoms.poly(node)))
        return self.memory.margins[relation]

    def laws_of(self, node: Apply) -> list[Step]:
        if node not in self.memory.laws:
            numbers = range(len(gate_laws(node)))
            self.memory.laws[node] = [algebra.gate_law(node, number) for number in numbers]
        return self.memory.laws[node]

    def use(self, fact: Step, *values: Node) -> Step | None:
        """A clause at some values, if its hypotheses are easily shown."""
        if fact.claim.conclusion == Clause(fact.claim.conclusion.relation):
            return self._keep(fact)
        reasons = []
        for needed in deduce.demands(fact.claim.conclusion, values)[1]:
            if (reason := self.easy(needed)) is None:
                return None
            reasons.append(reason)
        return self._keep(deduce.specialise(fact, values, tuple(reasons)))

    def easy(self, relation: Relation) -> Step | None:
        """A side condition. Failures are remembered too, which also stops any circling."""
        if known := self.recall(relation):
            return known
        if (key := (relation, self.facts, self.assumptions)) in self.memory.failed:
            return None
        self.memory.failed.add(key)
        if is_whole(relation) and algebra.integer_parts(relation.right) is not None:
            return self.use(algebra.integer(relation.right))
        if is_whole(relation) and isinstance(relation.right, Input):
            return None
        if relation.sign == "!=":
            sides = (self.easy(Relation(relation.right, s, relation.left)) for s in ("<", ">"))
            if side := next(filter(None, sides), None):
                return self.show(relation, [side], (0,))
        return self.show(relation, (), (0, 1))

    def _is_plainly(self, integral: Relation) -> bool:
        if integral.left is integral.right or self.recall(integral):
            return True
        parts = algebra.integer_parts(integral.right)
        return parts is not None and all(map(self._is_plainly, parts))

    def show(
        self,
        goal: Relation,
        by: Sequence[Step],
        efforts: Sequence[int],
        roots: Sequence[Node] = (),
    ) -> Step | None:
        """A relation from some facts, the laws of their gates, and the facts at hand."""
        margin, _ = self.margin(goal)
        if not margin.inputs:
            try:
                return self._keep(algebra.numerical(goal))
            except Rejected:
                pass
        if "=" in goal.sign and goal.sign != "!=" and not self.memory.atoms.poly(margin):
            return self._combine(goal, [], [Term(ONE, (0,))], by)
        main = [*by, *self.laws(margin, *(self.margin(plain(fact))[0] for fact in by))]
        if len(efforts) > 1 and not roots:
            roots = _squared(margin, *(self.margin(plain(fact))[0] for fact in main))
        if goal.sign == "==":
            return self._search(goal, main, (0,), ()) or self._squeeze(goal, main, efforts, roots)
        return self._search(goal, main, efforts, roots) or self._by_rounding(goal, main, efforts)

    def _squeeze(
        self, goal: Relation, main: list[Step], efforts: Sequence[int], roots: Sequence[Node]
    ) -> Step | None:
        halves = []
        for half in Relation(goal.left, "<=", goal.right), Relation(goal.right, "<=", goal.left):
            found = self._search(half, main, efforts, roots)
            if not (found := found or self._by_rounding(half, main, efforts)):
                return None
            halves.append(found)
        return self.knowing(*halves).use(algebra.law("antisymmetry"), goal.left, goal.right)

    def _integral(self, relation: Relation) -> Node | None:
        """A positive multiple of the margin that is plainly an integer."""
        margin = relation.margin
        weighted, offset = terms(margin)
        multiple = margin * lcm(int(offset.q), *(int(weight.q) for weight, _ in weighted))
        short = margin.inputs and len(order(margin)) < 60
        return multiple if short and self._is_plainly(whole(multiple)) else None

    def _tightened(self, fact: Step) -> Step | None:
        """A positive integer is at least 1."""
        if plain(fact).sign not in "<>" or (gap := self._integral(plain(fact))) is None:
            return None
        if known := self.recall(Relation(ONE, "<=", gap)):
            return known
        positive = self._search(Relation(ZERO, "<", gap), [fact], (0,), (), alone=True)
        return positive and self.use(algebra.law("next integer"), ZERO, gap)

    def _by_rounding(self, goal: Relation, main: list[Step], efforts: Sequence[int]) -> Step | None:
        if goal.sign not in ("<=", ">=") or (gap := self._integral(goal)) is None:
            return None
        loose = self._search(Relation(ZERO, "<", gap + 1), main, efforts[:1], ())
        tight = loose and self._tightened(loose)
        return tight and self._search(goal, [tight], (0,), (), alone=True)

    def laws(self, *roots: Node) -> Iterator[Step]:
        """The laws of the gates in some formulas, but for those that bring in strangers."""
        from symcirc.search.deduction.gates import facts_about

        atoms, seen = self.memory.atoms, set[Node]()
        queue = [node for node in order(*roots) if isinstance(node, Apply)]
        present = set[int]().union(*(atoms_of(atoms.poly(node)) for node in order(*roots)))
        for node in queue:
            if node not in seen and len(seen) < 64 and not isinstance(node.gate, Slot):
                seen.add(node)
                for fact in facts_about(self, node, present):
                    yield fact
                    if not (new := self.margin(plain(fact)))[1] <= present:
                        present |= new[1]
                        queue += [part for part in order(new[0]) if isinstance(part, Apply)]

    def _related(self, wanted: set[int]) -> list[Step]:
        """The facts at hand about these atoms, and the linear ones that bound their variables."""
        atoms, chosen = self.memory.atoms, dict[Step, None]()
        for _ in range(3):
            for fact in reversed(self.facts):
                margin, its = self.margin(plain(fact))
                bound = plain(fact).sign != "==" and degree(atoms.poly(margin)) == 1
                simple = bound and all(isinstance(atoms.nodes[a], Input) for a in its - wanted)
                if its and (its <= wanted or (simple and its & wanted)):
                    chosen[fact] = None
            wanted = wanted.union(*(self.margin(plain(fact))[1] for fact in chosen))
        return sorted(chosen, key=lambda f: len(atoms.poly(self.margin(plain(f))[0])))[:24]

    def _linked(self, wanted: set[int]) -> list[Step]:
        """The facts at hand that lead from these atoms, but for those with an atom of their own."""
        about = {fact: self.margin(plain(fact))[1] for fact in self.facts}
        while True:
            uses = Counter(chain(wanted, *about.values()))
            lonely = {atom for atom, times in uses.items() if times == 1} - wanted
            if not lonely:
                break
            about = {fact: its for fact, its in about.items() if its.isdisjoint(lonely)}
        while (reach := wanted.union(*(its for its in about.values() if its & wanted))) != wanted:
            wanted = reach
        return [fact for fact, its in about.items() if its & wanted]

    def _search(
        self,
        goal: Relation,
        main: Sequence[Step],
        efforts: Sequence[int],
        roots: Sequence[Node],
        alone: bool = False,
    ) -> Step | None:
        wanted = set(self.margin(goal)[1]).union(*(self.margin(plain(f))[1] for f in main))
        near, far = ([], []) if alone else (self._related(wanted), self._linked(wanted))
        stages = [(efforts, near)]
        if not set(far) <= {*main, *near}:
            stages = [(efforts[:1], near), ((0,), far), (efforts[1:], near)]
        if 2 in efforts and len(near) < len(self.facts) <= 16:
            stages.append((efforts[1:], list(self.facts)))
        for tried, more in (stage for stage in stages if stage[0]):
            self.memory.allowance -= sum(8**effort for effort in tried)
            if self.memory.allowance < 0:
                raise Exhausted
            facts = list({plain(fact): fact for fact in (*main, *more)}.values())
            if not alone:
                facts += filter(None, map(self._tightened, list(facts)))
            relations = [goal.negated(), *map(plain, facts)]
            if found := witness(self.memory.atoms, relations, roots, tried):
                return self._combine(goal, facts, found, main)
        return None

    def _combine(
        self, goal: Relation, facts: list[Step], found: list[Term], others: Iterable[Step]
    ) -> Step | None:
        """Give the kernel the witness, the premises in it, and those that show definedness."""
        used = sorted({0}.union(*(term.factors for term in found)))
        premises = [facts[number - 1] for number in used[1:]]
        for node in order(self.margin(goal)[0]):
            if isinstance(node, Apply) and not node.gate.total and not self._has(node, premises):
                evidence = self._has(node, (*others, *self.facts)) or self._defining(node)
                if evidence is None:
                    return None
                premises.append(evidence)
        found = [changed(t, factors=tuple(map(used.index, t.factors))) for t in found]
        return self._keep(algebra.combine(goal, tuple(premises), tuple(found)))

    def _has(self, node: Node, facts: Iterable[Step]) -> Step | None:
        """A fact that a formula's partial gates occur in."""
        partial = self.memory.atoms.partial
        return next((f for f in facts if partial(node) <= partial(self.margin(plain(f))[0])), None)

    def _defining(self, node: Apply) -> Step | None:
        """A fact which shows that a gate is defined."""
        if node.total or not node.inputs:
            try:
                return algebra.numerical(defined(node))
            except Rejected:
                pass
        if isinstance(node.gate, Range):
            return self.recall(defined(node)) or self._each_term(node)
        laws = map(self.use, self.laws_of(node))
        return self._has(node, filter(None, laws))

    def _each_term(self, node: Apply) -> Step | None:
        """A sum is defined if each of its terms is: induction on the upper limit."""
        first, last, *parameters = arguments(node)
        if empty := self.use(algebra.gate_law(node, 0)):
            return empty
        if not first.total:
            return None
        name = self.fresh("k", node)
        k = variable(name)
        start, before, now = (
            node.gate(packed([first, end, *parameters])) for end in (first - 1, k - 1, k)
        )
        inner = self.supposing(*deduce.stretch(name, first, last), defined(before))
        laws = self.use(algebra.gate_law(start, 0)), inner.use(algebra.gate_law(now, 1))
        if laws[0] is None or laws[1] is None:
            return None
        base, step = (
            algebra.combine(defined(part), (law,), (Term(ONE, (0,)),))
            for part, law in ((start, laws[0]), (now, laws[1]))
        )
        return self.use(deduce.induction(name, first - 1, last, base, step), last)
