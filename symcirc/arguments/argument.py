"""An argument: variables, assumptions, and steps that the kernel checks one by one."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias

from symcirc.arguments.steps import Block, ClaimLike, Gap, Step, relation, relations
from symcirc.arguments.terms import Function, Term
from symcirc.circuit import Circuit
from symcirc.formats import text, values
from symcirc.formats.values import FunctionLike
from symcirc.kernel.certificate import Certificate
from symcirc.kernel.claims import ForAll, Relation
from symcirc.kernel.errors import InputError
from symcirc.kernel.facts import Fact
from symcirc.kernel.gates.symbolic import Range, arguments, packed
from symcirc.kernel.graph import (
    Apply,
    Input,
    Node,
    Rebuild,
    constant,
    order,
    terms,
    variable,
)
from symcirc.kernel.laws import NAMED_LAWS
from symcirc.kernel.logic import Clause, Sequent, defined, whole
from symcirc.kernel.rules import algebra, deduce
from symcirc.search.algebra import Instance, derive
from symcirc.search.deduction.context import Context, Exhausted

Reasons: TypeAlias = Callable[..., Step | Iterable[Step]]
Limit: TypeAlias = FunctionLike | None
_ALLOWANCE = 20_000  # for one step; see `symcirc.search.algebra.prove`


def _within(name: str, first: Limit, last: Limit, integer: bool) -> tuple[Relation, ...]:
    x = variable(name)
    lower = [] if first is None else [Relation(values.function(first), "<=", x)]
    upper = [] if last is None else [Relation(x, "<=", values.function(last))]
    return (*[whole(x)] * integer, *lower, *upper)


class Argument:
    """A proof for all values of some variables and functions.

    Declare them, `assume` the hypotheses, `have` one step after another, and `conclude`. A step
    that does not follow raises `Gap`.
    """

    def __init__(self) -> None:
        self._blocks = [Block((), (), Context())]
        self._assumed: list[Clause] = []
        self._hypotheses: list[Step] = []

    def real(self, name: str, least: Limit = None, most: Limit = None) -> Circuit:
        """Any real number, between the limits if they are given."""
        return self._declare(name, _within(name, least, most, integer=False))

    def integer(self, name: str, least: Limit = None, most: Limit = None) -> Circuit:
        """Any integer, between the limits if they are given."""
        return self._declare(name, _within(name, least, most, integer=True))

    def function(self, name: str) -> Function:
        """Any real function of one or more arguments: a sequence, say, or a matrix."""
        return Function(name)

    def let(self, name: str, value: FunctionLike) -> tuple[Circuit, Step]:
        """A name for a value, which must be defined; and the step that says what it is."""
        node, x = values.function(value), self._declare(name, ())
        if name in node.inputs:
            raise InputError(f"{name} cannot be defined in terms of itself")
        self._derive(defined(node), ())
        return x, self._assume(Relation(x.node, "==", node))

    def _declare(self, name: str, limits: Sequence[Relation]) -> Circuit:
        if len(self._blocks) > 1:
            raise InputError(f"declare {name} outside any block")
        self._claim_name(name)
        self._blocks[0].variables += (name,)
        for limit in limits:
            self._assume(limit)
        return Circuit(variable(name))

    def _claim_name(self, name: str) -> None:
        if name in text.CONSTANTS or not self._is_free(name):
            raise InputError(f"the name {name} is taken")

    def _is_free(self, name: str) -> bool:
        return all(name not in block.variables for block in self._blocks)

    def _check_names(self, clause: Clause) -> None:
        if strangers := sorted(filter(self._is_free, clause.free)):
            raise InputError(f"{strangers[0]} is not a variable here, in {clause}")

    def assume(self, claim: ClaimLike) -> Step:
        """A hypothesis of the theorem. In a block, it is assumed for all the block's variables."""
        return self._assume(relation(claim))

    def _assume(self, claim: Relation) -> Step:
        inner = self._blocks[1:]
        hypotheses = tuple(h for block in inner for h in block.hypotheses)
        clause = Clause(claim, hypotheses, tuple(v for block in inner for v in block.variables))
        self._check_names(clause)
        self._assumed.append(clause)
        fact = deduce.assume(clause)
        for block in self._blocks:
            block.context = block.context.knowing(fact)
        return Step(fact)

    @contextmanager
    def _block(self, names: Sequence[str], hypotheses: Sequence[Relation]) -> Iterator[None]:
        for name in names:
            self._claim_name(name)
        self._check_names(Clause(defined(constant(0)), tuple(hypotheses), tuple(names)))
        context = self._blocks[-1].context.supposing(*hypotheses)
        self._blocks.append(Block(tuple(names), tuple(hypotheses), context))
        try:
            yield
        finally:
            self._blocks.pop()

    @contextmanager
    def each(
        self, name: str, first: Limit = None, last: Limit = None, *, real: bool = False
    ) -> Iterator[Circuit]:
        """A block about each integer, or each real number, from `first` to `last`."""
        with self._block([name], _within(name, first, last, not real)):
            yield Circuit(variable(name))

    @contextmanager
    def suppose(self, *claims: ClaimLike) -> Iterator[None]:
        """A block for one case. Outside it, its steps apply only where the claims hold."""
        with self._block((), relations(claims)):
            yield

    def have(
        self,
        claim: ClaimLike,
        *by: Step,
        cases: Sequence[ClaimLike] = (),
        squares: Sequence[FunctionLike] = (),
    ) -> Step:
        """A step that follows by algebra from the steps named, and the plain ones made so far.

        The `cases` are taken in turn, and what remains is the last; each uses those of the named
        steps that apply to it. The witness may use the squares of `squares`.
        """
        roots = [values.function(root) for root in squares]
        return self._note(self._derive(relation(claim), by, relations(cases), roots))

    def _note(self, fact: Fact[Sequent]) -> Step:
        self._blocks[-1].context = self._blocks[-1].context.knowing(fact)
        return Step(fact, tuple(self._blocks[1:]))

    def _instance(self, step: Step) -> Instance:
        if not isinstance(step, Step):
            raise InputError(f"a reason is an earlier step, not {type(step).__name__}")
        fact, at = step.instance(self._blocks)
        for clause in fact.claim.assumptions:
            if clause not in self._blocks[-1].context.assumptions:
                raise Gap(f"{step} uses a hypothesis that is not given here: {clause}")
        return fact, at

    def _derive(
        self,
        goal: Relation,
        by: Iterable[Step],
        cases: Sequence[Relation] = (),
        roots: Sequence[Node] = (),
    ) -> Fact[Sequent]:
        self._check_names(Clause(goal, tuple(cases)))
        context, instances = self._blocks[-1].context, list(map(self._instance, by))
        context.memory.allowance = _ALLOWANCE
        try:
            if found := derive(context, goal, instances, cases, roots):
                return found
            needs = [r for f, at in instances for r in deduce.demands(f.claim.conclusion, at)[1]]
            needs = [*([] if cases else needs), defined(goal.margin)]
            unmet = next((need for need in needs if not context.easy(need)), None)
        except Exhausted:
            unmet = None
        if unmet is None:
            raise Gap(f"cannot derive {Clause(goal)}")
        cause = "it may be undefined" if unmet == needs[-1] else f"a reason needs {Clause(unmet)}"
        raise Gap(f"cannot derive {Clause(goal)}: {cause}")

    def induction(
        self,
        claim: Callable[..., ClaimLike],
        first: FunctionLike,
        last: Limit = None,
        *,
        by: Reasons = lambda *_: (),
        base: Reasons = lambda *_: (),
        cases: Callable[..., Sequence[ClaimLike]] = lambda *_: (),
    ) -> Step:
        """``claim(k)`` for each integer k from `first` on, up to `last` if that is given.

        ``by(k)`` gives the reasons for going from k - 1 to k, and may make steps of its own;
        ``cases(k)`` splits that step, and ``base()`` gives the reasons at `first`.

        If `claim` has more parameters, it is about all real values of them, and the other three
        functions get them too. If it returns several claims, the last follows from the others.
        """
        stems = list(inspect.signature(claim).parameters) if inspect.isfunction(claim) else []
        if not stems:
            raise InputError("give the claim as a function of the integer, such as lambda n: ...")
        name, *others = names = [self.unused(stem, stems) for stem in stems]
        k, *rest = (Circuit(variable(each)) for each in names)
        start, end = values.function(first), None if last is None else values.function(last)
        *hypotheses, goal = relations(claim(k, *rest))
        clause = Clause(goal, tuple(hypotheses), tuple(others))
        opening = self._prove(clause.at(name, start), lambda: _listed(base(*rest)), ())
        with self._block([name], deduce.stretch(name, start + 1, end)):
            previous = self._note(deduce.assume(clause.at(name, k.node - 1)))
            self._hypotheses.append(previous)
            try:
                splits = relations(cases(k, *rest))
                step = self._prove(clause, lambda: [previous, *_listed(by(k, *rest))], splits)
            finally:
                self._hypotheses.pop()
        return self._note(deduce.induction(name, start, end, opening, step))

    @property
    def hypothesis(self) -> Step:
        """The claim at k - 1, while an `induction` is taking its step."""
        if not self._hypotheses:
            raise InputError("there is an induction hypothesis only inside an induction step")
        return self._hypotheses[-1]

    def unused(self, stem: str, others: Sequence[str] = ()) -> str:
        """A name like `stem` that no variable has here, for a lemma to open a block with."""
        name = stem
        while (
            not self._is_free(name) or name in text.CONSTANTS or (name != stem and name in others)
        ):
            name += "_"
        return name

    def _prove(
        self, clause: Clause, by: Callable[[], Iterable[Step]], cases: Sequence[Relation]
    ) -> Fact[Sequent]:
        with self._block(clause.variables, clause.hypotheses):
            fact = self._derive(clause.relation, list(by()), cases)
        return deduce.generalise(fact, clause.hypotheses, clause.variables)

    def termwise(
        self,
        claim: ClaimLike,
        by: Reasons = lambda _: (),
        *,
        cases: Callable[[Circuit], Sequence[ClaimLike]] = lambda _: (),
        over: tuple[FunctionLike, FunctionLike] | None = None,
        fixed: Sequence[FunctionLike] = (),
    ) -> Step:
        """A claim about sums that holds term by term, for the reasons ``by(i)``.

        It is an induction on the upper limit of the sums `over` one range: by default, that of
        the claim's first sum. If that limit is a variable and a term of the claim, it counts as a
        sum of ones. Sums inside the `fixed` terms stay as they are.
        """
        goal = relation(claim)
        held = {node: node for node in order(*map(values.function, fixed)) if _is_range(node)}
        nodes = order(
            goal.left, goal.right, known=held, below=lambda n: () if _is_range(n) else n.args
        )
        sums = {node: arguments(node) for node in nodes if _is_range(node)}
        if not sums:
            raise InputError(f"there is no sum in {goal}")
        first, last = map(values.function, over or next(iter(sums.values()))[:2])
        counted = last in (*_terms_of(goal.left), *_terms_of(goal.right))

        def shortened(i: Circuit) -> ClaimLike:
            cut = held | {
                node: node.gate(packed([a, i.node, *rest])) if (a, b) == (first, last) else node
                for node, (a, b, *rest) in sums.items()
                if isinstance(node, Apply)
            }
            if counted and isinstance(last, Input):
                cut[last] = i.node
            left, right = (Rebuild().walk(side, cut) for side in (goal.left, goal.right))
            return Relation(left, goal.sign, right)

        general = self.induction(shortened, first - 1, last, by=by, cases=cases)
        return self._note(self._derive(goal, [general(last)]))

    def rewrite(self, term: Term, equation: Step) -> Step:
        """``term(a) == term(b)``, from a step which says that ``a == b``."""
        fact, at = self._instance(equation)
        same = deduce.demands(fact.claim.conclusion, at)[0]
        if same.sign != "==":
            raise InputError(f"rewriting needs an equation, not {Clause(same)}")
        x = variable(name := self.unused("x"))
        law = algebra.congruence(values.function(term(Circuit(x))), name, same.right)
        general = Step(deduce.generalise(law, (), (name,)))
        left, right = (values.function(term(Circuit(side))) for side in (same.left, same.right))
        return self.have(Relation(left, "==", right), equation, general(same.left))

    def law(self, name: str) -> Step:
        """An elementary law about x, or x and y, such as ``"exp of a sum"``."""
        if name not in NAMED_LAWS:
            raise InputError(f"the laws are {', '.join(NAMED_LAWS)}; not {name[:40]!r}")
        return Step(algebra.law(name))

    def known(self, result: Any) -> Step:
        """What `symcirc.prove` has proved over a domain, as a step about the same variables."""
        certificate = getattr(result, "certificate", None)
        if not isinstance(certificate, Certificate) or not isinstance(certificate.claim, ForAll):
            raise Gap(f"this is not a proved claim over a domain: {result}")
        if any(len(axis.spans) != 1 for axis in certificate.claim.domain):
            raise InputError("prove a claim over a union one part at a time")
        fact: Any = certificate.fact
        return Step(deduce.adopt(fact, (0,) * len(certificate.claim.domain)))

    def conclude(self, *steps: Step) -> Certificate:
        """The theorem that these steps follow from the assumptions; it lists those that it uses."""
        if not steps or not all(isinstance(step, Step) and not step.values for step in steps):
            raise InputError("conclude takes one or more steps, with no values given")
        context = self._blocks[0].context
        context.memory.allowance = _ALLOWANCE
        if context.show(Relation(constant(0), "<", constant(0)), context.facts, (0,)):
            raise Gap("the assumptions contradict one another")
        facts = tuple(step.general(()) for step in steps)
        used = {clause for fact in facts for clause in fact.claim.assumptions}
        listed = tuple(clause for clause in dict.fromkeys(self._assumed) if clause in used)
        return Certificate(deduce.conclude(listed, facts))


def _terms_of(node: Node) -> list[Node]:
    return [term for _, term in terms(node)[0]]


def _is_range(node: Node) -> bool:
    return isinstance(node, Apply) and isinstance(node.gate, Range)


def _listed(reasons: Step | Iterable[Step]) -> list[Step]:
    return [reasons] if isinstance(reasons, Step) else list(reasons)
