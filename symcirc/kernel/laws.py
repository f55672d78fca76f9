"""The elementary laws that an argument starts from: those of each gate, and a few by name."""

from collections.abc import Iterator

from symcirc.kernel.claims import Relation
from symcirc.kernel.gates import (
    ABS,
    COS,
    EXP,
    FACTORIAL,
    LN,
    RELU,
    SIGMOID,
    SIN,
    TANH,
    Power,
    TwoPiece,
)
from symcirc.kernel.gates.symbolic import FLOOR, Range, arguments, packed
from symcirc.kernel.graph import Apply, Node, constant, lift, variable
from symcirc.kernel.logic import Clause, defined, whole


def _lt(left: Node | int, right: Node | int) -> Relation:
    return Relation(lift(left), "<", lift(right))


def _le(left: Node | int, right: Node | int) -> Relation:
    return Relation(lift(left), "<=", lift(right))


def _eq(left: Node | int, right: Node | int) -> Relation:
    return Relation(lift(left), "==", lift(right))


def _law(relation: Relation, *hypotheses: Relation) -> Clause:
    return Clause(relation, hypotheses)


_x, _y = variable("x"), variable("y")
NAMED_LAWS = {
    name: Clause(law.relation, law.hypotheses, tuple(sorted(law.free)))
    for name, law in {
        "antisymmetry": _law(_eq(_x, _y), _le(_x, _y), _le(_y, _x)),
        "next integer": _law(_le(_x + 1, _y), whole(_x), whole(_y), _lt(_x, _y)),
        "exp of a sum": _law(_eq(EXP(_x + _y), EXP(_x) * EXP(_y))),
        "exp tangent": _law(_le(1 + _x, EXP(_x))),
        "exp increases": _law(_le(EXP(_x), EXP(_y)), _le(_x, _y)),
        "exp increases strictly": _law(_lt(EXP(_x), EXP(_y)), _lt(_x, _y)),
        "ln of a product": _law(_eq(LN(_x * _y), LN(_x) + LN(_y)), _lt(0, _x), _lt(0, _y)),
        "ln of exp": _law(_eq(LN(EXP(_x)), _x)),
        "ln tangent": _law(_le(LN(_x), _x - 1), _lt(0, _x)),
        "ln increases": _law(_le(LN(_x), LN(_y)), _lt(0, _x), _le(_x, _y)),
    }.items()
}


def gate_laws(t: Apply) -> list[Clause]:
    """What is known of t = gate(u). Each law also supposes that the arguments are defined."""
    given = tuple(defined(arg) for arg in arguments(t) if not arg.total)
    return [Clause(law.relation, given + law.hypotheses) for law in _gate_laws(t, t.args[0])]


def _gate_laws(t: Apply, u: Node) -> Iterator[Clause]:
    gate = t.gate
    if isinstance(gate, Range):
        yield from _range_laws(t, gate)
    elif isinstance(gate, Power) and not gate.total:
        yield from _power_laws(t, u, gate)
    elif isinstance(gate, TwoPiece):
        yield _law(_eq(t, gate.left.written_out(u)), _lt(u, constant(gate.knot)))
        yield _law(_eq(t, gate.right.written_out(u)), _le(constant(gate.knot), u))
        if gate in (ABS, RELU):
            left = gate.left.written_out(u)
            yield from map(_law, (_le(left, t), _le(u, t), _eq((t - left) * (t - u), 0)))
    elif gate == FLOOR:
        yield from map(_law, (_le(t, u), _lt(u, t + 1)))
    elif gate == EXP:
        yield _law(_lt(0, t))
    elif gate == LN:
        yield _law(_eq(EXP(t), u), _lt(0, u))
        yield _law(defined(t), _lt(0, u))
    elif gate == FACTORIAL:
        yield _law(_lt(0, t), _le(0, u))
        yield _law(_eq(t, u * FACTORIAL(u - 1)), _le(1, u))
    elif gate == SIGMOID:
        yield _law(_eq(t * (1 + EXP(-u)), 1))
    elif gate == TANH:
        yield _law(_eq(t * (EXP(2 * u) + 1), EXP(2 * u) - 1))
    elif gate in (SIN, COS):
        yield _law(_eq(SIN(u) ** 2 + COS(u) ** 2, 1))
    elif (body := gate.definition(u)) is not None:
        yield _law(_eq(t, body), defined(body))


def _power_laws(t: Node, u: Node, gate: Power) -> Iterator[Clause]:
    if gate.integer is not None:
        yield _law(_eq(t * u**-gate.integer, 1), Relation(u, "!=", constant(0)))
        return
    inside = (_le if gate.rising else _lt)(0, u)
    yield _law(_le(0, t), inside)
    if (q := gate.rational) is not None:
        power, base = t ** int(q.q), u ** abs(int(q.p))
        yield _law(_eq(power, base) if gate.rising else _eq(power * base, 1), inside)
    yield _law(_eq(t, EXP(gate.exponent * LN(u))), _lt(0, u))


def _range_laws(t: Node, gate: Range) -> Iterator[Clause]:
    """An empty sum is 0 and an empty product 1; any other has a last term."""
    first, last, *parameters = arguments(t)
    if gate.operation == "list":
        return
    multiply = gate.operation == "product"
    yield _law(_eq(t, int(multiply)), _lt(last, first))
    rest, term = gate(packed([first, last - 1, *parameters])), gate.term(last, parameters)
    value = rest * term if multiply else rest + term
    needs = [defined(part) for part in (rest, term) if not part.total]
    yield _law(_eq(t, value), _le(first, last), whole(last), *needs)
