"""Where the steps of an argument come from: laws, and polynomial witnesses."""

from collections import Counter
from functools import reduce
from typing import Literal

from flint import fmpq
from msgspec import Struct

from symcirc.kernel.claims import Relation, Sign
from symcirc.kernel.constants import sign
from symcirc.kernel.errors import Rejected, require
from symcirc.kernel.facts import Fact, rule
from symcirc.kernel.gates import Power
from symcirc.kernel.gates.symbolic import FLOOR
from symcirc.kernel.graph import Apply, Node, Product, Sum, substitute, variable
from symcirc.kernel.interval import Interval
from symcirc.kernel.laws import NAMED_LAWS, gate_laws
from symcirc.kernel.limits import Limit
from symcirc.kernel.logic import Clause, Sequent, defined, whole
from symcirc.kernel.numbers import ONE
from symcirc.kernel.ring import Ring
from symcirc.kernel.rules.deduce import follows, plain

FACTORS = Limit("factors in all the terms of a witness", 100_000)


@rule
def law(name: str) -> Sequent:
    """One of the laws in `symcirc.kernel.laws.NAMED_LAWS`."""
    require(name in NAMED_LAWS, "there is no such law")
    return Sequent(NAMED_LAWS[name])


@rule
def gate_law(term: Node, number: int) -> Sequent:
    """One of the laws that `symcirc.kernel.laws.gate_laws` lists for the outermost gate."""
    laws = gate_laws(term) if isinstance(term, Apply) else []
    require(0 <= number < len(laws), "there is no such law")
    return Sequent(laws[number])


@rule
def numerical(relation: Relation) -> Sequent:
    """A relation between constants, by the exact sign of their difference."""
    require(relation.holds(Interval.point(fmpq(sign(relation.margin)))), "the relation is false")
    return Sequent(Clause(relation))


@rule
def congruence(term: Node, name: str, value: Node) -> Sequent:
    """When a variable equals a value and a term is defined, the value may replace it there."""
    hypotheses = Relation(variable(name), "==", value), defined(term)
    return Sequent(Clause(Relation(term, "==", substitute(term, {name: value})), hypotheses))


def integer_parts(term: Node) -> tuple[Relation, ...] | None:
    """What makes a term an integer, if it has a form for which the kernel knows that."""
    gate = term.gate if isinstance(term, Apply) else None
    if gate == FLOOR:
        return () if term.total else (defined(term),)
    combination = isinstance(term, Sum) and all(q.q == 1 for q in (term.offset, *term.weights))
    if combination or isinstance(term, Product) or (isinstance(gate, Power) and gate.total):
        return tuple(map(whole, dict.fromkeys(term.args)))
    return None


@rule
def integer(term: Node) -> Sequent:
    """An integer combination, product or natural power of integers is one, and so is a floor."""
    hypotheses = integer_parts(term)
    if hypotheses is None:
        raise Rejected("the term is not built from integers")
    return follows(Clause(whole(term), hypotheses))


class Term(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """scale * root^2 * the margins of some relations, which `factors` gives by number."""

    scale: Node
    factors: tuple[int, ...]
    root: Node | None = None


def _sign(term: Term, signs: list[Sign]) -> Literal["zero", "positive", "nonnegative", "nonzero"]:
    require(all(0 <= n < len(signs) for n in term.factors), "a factor names no relation")
    counted = [(signs[number], count) for number, count in Counter(term.factors).items()]
    if any(mark == "==" for mark, _ in counted):
        return "zero"
    scale = term.scale.rational
    require(scale is not None and scale > 0, "a scale is not a positive rational")
    nonzero = term.root is None and all(mark not in ("<=", ">=") for mark, _ in counted)
    if all(mark != "!=" or count % 2 == 0 for mark, count in counted):
        return "positive" if nonzero else "nonnegative"
    require(nonzero, "a term has no known sign")
    return "nonzero"


@rule
def combine(
    relation: Relation, premises: tuple[Fact[Sequent], ...], witness: tuple[Term, ...]
) -> Sequent:
    """A relation whose negation contradicts the premises, by a polynomial identity.

    Relation 0 is the negation, and the premises are numbered from 1. The margin of a relation is
    its larger side less its smaller, or the left less the right. The terms of the witness add up
    to the zero polynomial, yet by the signs of the margins their sum is not zero: leaving out the
    terms with an equation as a factor, either none is negative and one is positive, or just one
    is left and it is not zero. Each gate of the relation that may be undefined occurs in a premise.
    """
    FACTORS.check(len(premises) + sum(1 + len(term.factors) for term in witness))
    relations = [relation.negated(), *map(plain, premises)]
    signs = [r.sign for r in relations]
    kinds = [kind for term in witness if (kind := _sign(term, signs)) != "zero"]
    if kinds != ["nonzero"] and ("nonzero" in kinds or "positive" not in kinds):
        raise Rejected("the witness gives no contradiction")
    margins = [r.margin for r in relations]
    ring = Ring([*margins, *(n for t in witness for n in (t.scale, t.root) if n is not None)])
    require(ring.partial(margins[0]) <= ring.partial(*margins[1:]), "a term may be undefined")
    products = []
    for term in witness:
        nodes = [term.scale, *(margins[number] for number in term.factors)]
        nodes += [] if term.root is None else [term.root] * 2
        products.append((ONE, reduce(ring.times, (ring.values[node] for node in nodes))))
    require(ring.sum(products).poly.is_zero(), "the terms of the witness do not cancel")
    return follows(Clause(relation), premises)
