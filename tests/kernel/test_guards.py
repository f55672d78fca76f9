"""Degenerate arguments, each of which only one check turns away."""

import pytest
from flint import arb, fmpq

from symcirc.formats.text import formula as f
from symcirc.kernel import domains
from symcirc.kernel.claims import Axis, Span
from symcirc.kernel.errors import Rejected
from symcirc.kernel.evaluate import Discs
from symcirc.kernel.gates import Power, Remainder
from symcirc.kernel.graph import X
from symcirc.kernel.numbers import ZERO, working
from symcirc.kernel.rules import bound, calculus, compare, count, enclose
from symcirc.kernel.rules.tail import dominance
from symcirc.kernel.rules.taylor import taylor
from tests.kernel.test_line_rules import at, axes, bounded, box, claim, on, span

UNIT = Span(f("0"), f("1"))


def formed(*spans):
    domains.well_formed((Axis("x", spans),))


def chord(*places):
    ends = tuple(at("x", place) for place in places)
    return bound.lipschitz(X, axes("[0, 4]"), span("[0, inf)"), None, None, ends)


def union_over_a_wider_axis():
    thin = Axis("x", (UNIT,)), Axis("y", (UNIT,))
    part = bound.chart(f("y"), thin, on("y", "[0, 1]", y="[0, 1]"))
    return bound.union((thin[0], Axis("y", (Span(f("0"), f("2")),))), 0, (part,))


def mean_value_with_a_second_input():
    start = enclose.exact_value(f("y"), (("x", f("0")), ("y", f("0"))), 64)
    defined = on("y", "[0, 1]", y="(-inf, inf)")
    return calculus.mean_value(box("[0, 1]"), start, defined, on("0", "[0, 1]"))


def value_without_an_input():
    line = {"y": "(-inf, inf)"}
    side = on("y^2 + 1", "[0, 1]", **line)
    same = calculus.pieces(f("threshold(y^2 + 1)"), box("[0, 1]"), (side,))
    return enclose.transfer_value(same, at("1", "0"))


def disc(text, centre, radius):
    with working(64):
        return Discs({"x": arb(centre, radius)}).walk(f(text))


REJECTED = {
    "a union of nothing": lambda: bound.union(axes("[0, 1]"), 0, ()),
    "a union over a wider axis": union_over_a_wider_axis,
    "the leeway of another claim": lambda: bound.holds(claim("x < 0"), bounded("x", "[1, 2]")),
    "a chord with one end": lambda: chord("1"),
    "a chord of no length": lambda: chord("1", "1"),
    "a chord of irrational length": lambda: chord("1", "pi"),
    "a value without an input": value_without_an_input,
    "a cover along no input": lambda: enclose.cover(box("[0, 1]"), "y", (on("x", "[0, 1]"),)),
    "a limit of no quotient": lambda: calculus.limit(X, box("[0, 1]"), ZERO),
    "a limit in two inputs": lambda: calculus.limit(f("x/x + y"), box("[0, 1]"), ZERO),
    "a mean value in two inputs": mean_value_with_a_second_input,
    "a conjunction of nothing": lambda: compare.both(()),
    "nested conjunctions": lambda: compare.both((compare.both((count.count(X, "size"),)),)),
    "a narrow disc": lambda: taylor(f("exp(x)"), box("[0, 1]"), fmpq(-2), 2, 64, 8),
    "a tail in two inputs": lambda: dominance(f("y"), box("[2, inf)"), "inf", 1, 64),
    "a tail of no depth": lambda: dominance(f("1/x"), box("[2, inf)"), "inf", 0, 64),
    "an axis named twice": lambda: domains.well_formed((Axis("x", (UNIT,)),) * 2),
    "a missing axis": lambda: domains.well_formed((), X),
    "an empty axis": formed,
    "a varying end": lambda: formed(Span(X, None)),
    "integers from a half": lambda: formed(Span(f("1/2"), None, integer=True)),
    "integers with open ends": lambda: formed(Span(f("0"), f("1"), True, True, True)),
    "a chart of two spans": lambda: domains.chart(X, axes("[0, 1]", "[2, 3]")),
    "the exponent 0": lambda: Power(f("0")),
    "a disguised integer exponent": lambda: Power(f("sin(1)^2 + cos(1)^2")),
    "a remainder of order 0": lambda: Remainder(X, 0),
    "a remainder of order 3/2": lambda: Remainder.restore([fmpq(3, 2)], [X]),
    "a disc on the negative axis": lambda: disc("x^(1/2)", -4, 1),
}


@pytest.mark.parametrize("name", REJECTED)
def test_a_degenerate_argument_is_refused(name):
    with pytest.raises(Rejected):
        REJECTED[name]()


def test_a_product_of_discs_holds_the_product_of_their_radii():
    assert disc("x*(x + 1/64)", 0, 1).contains(1)


@pytest.mark.parametrize("gate", ["erf", "atan", "tanh"])
def test_a_formula_for_large_inputs_is_not_used_across_zero(gate):
    found = dominance(f(f"{gate}(x - 9)"), box("[2, inf)"), "inf", 2, 64).claim.values
    assert 0 in found and found.is_bounded


def test_a_gate_without_a_formula_for_large_inputs_is_enclosed():
    assert dominance(f("sin(x)"), box("[2, inf)"), "inf", 2, 64).claim.values == span("[-1, 1]")


def test_a_small_positive_input_is_not_mirrored():
    assert fmpq(9, 10) in dominance(f("erf(x/3)"), box("[2, inf)"), "inf", 2, 64).claim.values


@pytest.mark.parametrize(
    ("text", "side", "towards"),
    [
        ("tan(pi/2*x)", "[3/4, 1]", "upper"),  # at the pole
        ("tan(pi/2 + 8*x)", "(0, 1/2]", "lower"),  # across the next one
        ("tan(pi/2 + sin(x)/x)", "[2, inf)", "inf"),  # through it again and again
        ("tan(pi/2 + relu(1 - x))", "[2, inf)", "inf"),  # on it throughout
    ],
)
def test_a_pole_of_tan_in_the_cell_is_refused(text, side, towards):
    with pytest.raises(Rejected):
        dominance(f(text), box(side), towards, 4, 64)


@pytest.mark.parametrize(
    ("side", "towards", "sign"), [("[3/4, 1)", "upper", 1), ("(1, 5/4]", "lower", -1)]
)
def test_tan_beside_a_pole_has_its_sign_and_no_bound(side, towards, sign):
    g = f("tan(pi/2*x)")
    found = dominance(g, box(side), towards, 4, 64).claim.values
    assert (found * fmpq(sign)).above(ZERO, strictly=True) and not found.is_bounded
    for k in (4, 5, 1000):
        value = enclose.value(g, (("x", f(f"1 - ({sign})/{k}")),), 128).claim.values
        assert value.meet(found)
