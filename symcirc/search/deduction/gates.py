"""Which laws of the gates are worth having in a step."""

from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement, permutations
from typing import TYPE_CHECKING

from symcirc.kernel.claims import Relation
from symcirc.kernel.errors import Rejected
from symcirc.kernel.evaluate import Intervals
from symcirc.kernel.facts import Fact
from symcirc.kernel.gates import EXP, LN, SIGMOID, TANH, Gate, Power
from symcirc.kernel.gates.symbolic import Opaque, Range, arguments, packed
from symcirc.kernel.graph import Apply, Node, constant, order, variable
from symcirc.kernel.logic import Sequent
from symcirc.kernel.numbers import ONE, exact, round_down, round_up, working
from symcirc.kernel.ring import is_atom
from symcirc.kernel.rules import algebra, deduce
from symcirc.search.deduction.sparse import Poly, atoms_of, plus, powers, ratio

if TYPE_CHECKING:
    from symcirc.search.deduction.context import Context

Step = Fact[Sequent]
_ZERO = constant(0)


def facts_about(context: "Context", node: Apply, present: set[int]) -> Iterator[Step]:
    """The laws of one gate that apply, bounds on it if it is a constant, and signs that help."""
    if not is_atom(node):
        return
    yield from _bounds(context, node)
    inside = context.memory.atoms.poly(node.args[0])
    if inside.keys() <= {0} and node.args[0].rational is None and not isinstance(node.gate, Opaque):
        yield from _replacing(context, node.gate, node.args, 0, context.memory.atoms.node(inside))
    for law in context.laws_of(node):
        says = law.claim.conclusion.relation
        wanted = says.left is not says.right and _is_wanted(context, node, says, present)
        if wanted and (fact := context.use(law)):
            yield fact
            if says.sign == "==" and node.gate.kind in ("two-piece", "range"):
                return
    if isinstance(node.gate, Power):
        u = node.args[0]
        signs: list[Relation] = [Relation(_ZERO, "<", u)]
        if node.gate.integer is not None:
            signs += [Relation(u, "<", _ZERO), Relation(u, "!=", _ZERO)]
        if sign := next(filter(None, map(context.easy, signs)), None):
            yield sign
            if sign.claim.conclusion.relation == signs[0]:
                yield from filter(None, [context.easy(Relation(_ZERO, "<", node))])
    elif power := _exponential_in(node):
        yield from filter(None, [context.easy(Relation(_ZERO, "<", power + 1))])


def _exponential_in(node: Apply) -> Node | None:
    """The exponential in the law of a sigmoid or tanh."""
    scale = -1 if node.gate == SIGMOID else 2 if node.gate == TANH else 0
    return EXP(node.args[0] * scale) if scale else None


def _is_wanted(context: "Context", node: Apply, law: Relation, present: set[int]) -> bool:
    """A law may bring in new atoms only by unfolding a definition, or the last term of a sum."""
    if context.margin(law)[1] <= present:
        return True
    if not isinstance(node.gate, Range):
        return node.gate.kind not in ("power", "ln", "factorial")
    first, last, *parameters = arguments(node)
    length = (last - first).rational
    rest = node.gate(packed([first, last - 1, *parameters]))
    return (length is not None and length < 8) or context.memory.atoms.number(rest) in present


def _bounds(context: "Context", node: Node) -> Iterator[Step]:
    if node.inputs:
        return
    try:
        with working(64):
            values = Intervals({}).walk(node)
        lower, upper = round_down(exact(values.lower), 16), round_up(exact(values.upper), 16)
        for bound in Relation(constant(lower), "<=", node), Relation(node, "<=", constant(upper)):
            yield context.recall(bound) or algebra.numerical(bound)
    except Rejected:
        return


def _gates(context: "Context", roots: Sequence[Node]) -> list[Apply]:
    found = [node for node in order(*roots) if isinstance(node, Apply) and is_atom(node)]
    return list({context.memory.atoms.number(node): node for node in found}.values())


def congruences(context: "Context", roots: Sequence[Node], by: Sequence[Step]) -> Iterator[Step]:
    """g(u) = g(v), wherever both occur and one of the facts says that u = v."""
    atoms = context.memory.atoms
    equations = [r.margin for r in map(deduce.plain, by) if r.sign == "=="]
    for a, b in combinations(_gates(context, roots) if equations else (), 2):
        if a.gate != b.gate:
            continue
        ours, theirs = arguments(a), arguments(b)
        gaps = [atoms.poly(u - v) for u, v in zip(ours, theirs, strict=True)]
        if all(not gap or any(ratio(gap, atoms.poly(e)) for e in equations) for gap in gaps):
            for place in (place for place, gap in enumerate(gaps) if gap):
                args = [*theirs[:place], *ours[place:]]
                yield from _replacing(context, a.gate, args, place, theirs[place])


def _replacing(
    context: "Context", gate: Gate, args: Sequence[Node], place: int, value: Node
) -> Iterator[Step]:
    """A gate keeps its value when one argument is replaced by an equal one."""
    name = context.fresh("u", value, *args)
    term = gate(packed([*args[:place], variable(name), *args[place + 1 :]]))
    law = deduce.generalise(algebra.congruence(term, name, value), (), (name,))
    return filter(None, [context.use(law, args[place])])


def _exponents(context: "Context", poly: Poly) -> list[list[Poly]]:
    """For each monomial, the arguments of the exponentials that it multiplies."""
    atoms = context.memory.atoms
    return [
        [
            atoms.poly(node.args[0])
            for atom, k in powers(term)
            if isinstance(node := atoms.nodes[atom], Apply) and node.gate == EXP
            for _ in range(min(k, 4))
        ]
        for term in poly
    ]


def exponentials(context: "Context", roots: Sequence[Node]) -> Iterator[Step]:
    """exp(u + v) = exp(u) exp(v) and its kin for ln, wherever they relate the gates present."""
    atoms, found = context.memory.atoms, _gates(context, roots)
    found = _gates(context, [*found, *filter(None, map(_exponential_in, found))])
    exponents = [atoms.poly(node.args[0]) for node in found if node.gate == EXP][:12]
    logarithms = [node for node in found if node.gate == LN][:6]
    pool = [{}, *exponents, *(atoms.poly(node) for node in logarithms if node.inputs)]
    sums = []
    for u, v in combinations_with_replacement(pool, 2):
        for w in pool[: 1 + len(exponents)]:
            rest = plus(w, plus(u, v), -ONE)
            fixed = not any(atoms.nodes[a].inputs for a in atoms_of(rest))
            if fixed and v and w is not u and w is not v:
                sums += [(u, v)] * bool(u) + [(plus(u, v), rest)] * bool(rest)
    law = algebra.law("exp of a sum")
    yield from filter(None, (context.use(law, atoms.node(u), atoms.node(v)) for u, v in sums))
    inside = [node.args[0] for node in logarithms]
    for a, b in combinations_with_replacement(inside, 2):
        if any(atoms.poly(a * b) == atoms.poly(c) for c in inside):
            yield from filter(None, [context.use(algebra.law("ln of a product"), a, b)])


def orderings(context: "Context", goal: Node) -> Iterator[Step]:
    """exp(u) <= exp(v) and ln(u) <= ln(v) for the gates of a goal, where u <= v is easily shown.

    A product of exponentials counts as one.
    """
    atoms, exponents = context.memory.atoms, [_ZERO]
    for total, *rest in filter(None, _exponents(context, atoms.poly(goal))[:4]):
        for part in rest:
            law = context.use(algebra.law("exp of a sum"), atoms.node(total), atoms.node(part))
            yield from filter(None, [law])
            total = plus(total, part)
        exponents.append(atoms.node(total))
    inside = [node.args[0] for node in _gates(context, [goal]) if node.gate == LN]
    for name, points in ("exp", exponents), ("ln", [constant(1), *inside[:4]]):
        for u, v in permutations(dict.fromkeys(points), 2):
            if u.inputs or v.inputs:
                yield from filter(None, [context.use(algebra.law(f"{name} increases"), u, v)])
