"""Cases that only one guard of the exact method gets right: near ties, shared factors and ends."""

import pytest
from flint import arb, fmpq, fmpq_poly

import symcirc as sc
from symcirc.kernel.algebraic import Root, Squarefree, sign_at
from symcirc.kernel.errors import Rejected
from symcirc.kernel.gates import Algebraic, AlgebraicSpline, Formula, Polynomial
from symcirc.kernel.graph import X, constant
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.numbers import HALF, ONE, ZERO, working
from symcirc.kernel.piecewise import agree
from symcirc.kernel.ratios import Ratio
from symcirc.kernel.roots import isolate
from symcirc.kernel.rules import pieces as rules
from symcirc.kernel.work import USUAL, Meter

x, TINY = fmpq_poly([0, 1]), fmpq(1, 2**200)


def root(poly, lower, upper):
    return Root(Squarefree(poly.numer()), fmpq(lower), fmpq(upper), poly(fmpq(lower)) < 0)


def sqrt2():
    return root(x**2 - 2, 1, 2)


def pieces(f, side="[-2, 2]"):
    return rules.pieces(sc.parse(f).node, Box({"x": Interval.restore(side)}), USUAL)


def value(f, at):
    return rules.value(pieces(f), at, 64).claim.values


def test_a_shared_factor_need_not_hold_the_root():
    sqrt3 = root((x**2 - 2) * (x**2 - 3), fmpq(3, 2), 2)
    assert sqrt2() < sqrt3
    assert sign_at(x**2 - 2, sqrt3) == 1


@pytest.mark.parametrize(("at", "floor"), [(HALF, 1), (HALF - TINY, 0)])
def test_the_floor_beside_a_step(at, floor):
    assert (
        root((x - at) * (x**2 + 1), HALF - fmpq(1, 2**50), HALF + fmpq(1, 2**50)).floor(1) == floor
    )


def test_narrowing_stays_inside_the_isolating_interval():
    near = root((x - fmpq(1, 3) - TINY) * (x**2 + 1), fmpq(1, 3), 1)
    assert near._narrow(20)[0] >= fmpq(1, 3)


def test_a_root_just_past_an_irrational_end():
    assert isolate(x**2 - 2 - TINY, ZERO, sqrt2(), Meter()) == []


@pytest.mark.parametrize("sign", [1, -1])
def test_a_sample_on_a_root_has_no_sign(sign):
    found = isolate(sign * (2 * x - 1) * (5 * x - 1) * (5 * x - 4), ZERO, ONE, Meter())
    assert found == [fmpq(1, 5), HALF, fmpq(4, 5)]


def test_pieces_do_not_agree_at_a_pole():
    assert not agree(Ratio(x**0, x), Ratio(x**0, x), ZERO)


@pytest.mark.parametrize("side", ["[-1, 2]", "[1, 3]", "[-3, -2]"])
def test_one_piece_on_all_of_an_interval(side):
    with pytest.raises(Rejected):
        pieces("relu(-x*(x + 1))").claim.function.on(Interval.restore(side))


@pytest.mark.parametrize("at", [constant(-3), Algebraic(sqrt2())(X)])
def test_a_value_is_at_a_point_of_the_box(at):
    with pytest.raises(Rejected):
        value("x", at)


def test_a_formula_that_ignores_its_argument_still_needs_it():
    assert not pieces(Formula(constant(1))(1 / X)).claim.function.defined


def test_gates_at_their_special_cases():
    assert value("threshold(relu(x))", constant(-1)) == Interval.point(ONE)
    assert value(Polynomial([ONE, ONE])(X), constant(0)) == Interval.point(ONE)


@pytest.mark.parametrize("side", [0, 1])
def test_the_side_of_a_knot_at_an_irrational_point(side):
    near = sqrt2().enclose(300).ends[side][0]
    f = f"threshold(threshold(-(x^2 - 2)^2)*(x - {near}))"
    assert value(f, sqrt2().as_node()) == Interval.point(fmpq(1 - side))


@pytest.mark.parametrize(
    ("f", "side", "values"),
    [
        ("1/(x^2 + x) + 1/(x^2 - x)", "(0, 1)", "(-inf, -2)"),
        ("5*threshold(x^2 - 2) - x^2 - 1", "[-2, 0]", "(-3, 2]"),
    ],
)
def test_limits_at_ends(f, side, values):
    assert rules.bounds(pieces(f, side), 20, USUAL).claim.values == Interval.restore(values)


def test_an_irrational_maximum_just_above_a_rational_value():
    top = sc.parse("2/sqrt(27)").enclose(bits=300)
    f = f"x - x^3 + threshold(x - 1)*{top.lower}"
    assert rules.bounds(pieces(f, "[0, 1]"), 20, USUAL).claim.values.upper ** 2 > fmpq(4, 27)


def test_a_spline_gate_beside_its_knot():
    gate = AlgebraicSpline(sqrt2(), [], (x**2 - 2).coeffs())
    near = sqrt2().enclose(300).upper
    with working(64):
        assert near**2 - 2 in gate.enclose(Interval.point(near))
        assert gate.disc(arb(1)) == 0 and gate.disc(arb(2)) == 2
        with pytest.raises(Rejected):
            gate.disc(arb(1, 1))


def test_sameness():
    assert (
        rules.same(pieces("x", "[0, 1]"), pieces("2*x", "[0, 1]"), USUAL).claim.verdict == "refuted"
    )
    with pytest.raises(Rejected):
        rules.same(pieces("x"), pieces("x^2/x"), USUAL)
