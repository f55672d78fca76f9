import pickle

import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

import symcirc as sc
from proofs.dasgupta_schnitger.remark_2_1 import folded_chebyshev, layered, tent
from symcirc.splines import real_roots
from tests.support import replayed


def test_a_small_network():
    s = sc.flatten("relu(x) - 2*relu(x - 1/2) + relu(x - 1) + relu(x - 5)", domain=(-1, 2))
    assert s.knots == (0, fmpq(1, 2), 1) and s.pieces == ((), (0, 1), (1, -1), ())
    assert s("1/4") == fmpq(1, 4) and s(2) == 0 and s.to_circuit().gates == {"relu"}
    assert repr(s) == "<spline of degree 1 with 3 knots on [-1, 2]>"
    assert "is a spline of degree 1 with 3 knots for x in [-1, 2]" in str(replayed(s).claim)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("relu(x) - relu(-x)", "x"),
        ("max(x, -x)", "x*signum(x)"),
        ("abs(x^2 - 2)^2", "(x^2 - 2)^2"),
        ("relu(x^4 - 4)", "(x^2 + 2)*relu(x^2 - 2)"),
        ("x*threshold(-x^2) + 1", "(1 + x^2)/(1 + x^2)"),
        ("abs(t)", "abs(x)"),
    ],
)
def test_the_form_is_canonical(first, second):
    assert len({sc.flatten(first), sc.flatten(second)}) == 1
    assert sc.flatten(first) != sc.flatten(f"{second} + 2^-200*relu(x - 7)")


def test_a_knot_at_an_end_is_no_knot():
    assert sc.flatten("abs(x) + (x - 1)*threshold(x - 1)", (0, 1)) == sc.Spline(
        [], [[0, 1]], (0, 1)
    )


@given(st.lists(st.integers(1, 3), min_size=1, max_size=3), st.integers(1, 2), st.fractions(-2, 2))
def test_there_and_back(widths, degree, t):
    c = layered(widths, degree)
    s = sc.flatten(c, (-2, 2))
    flat = s.to_circuit()
    assert s(t) == c(t) == flat(t) and flat.depth <= 2
    assert s.equals(flat).verdict == "proved" and sc.Spline(s.knots, s.pieces, (-2, 2)) == s


def test_irrational_knots(tmp_path):
    s = sc.flatten(folded_chebyshev(4), (-1, 1))
    assert len(s.knots) == 17 and s.knots[-1].polynomial[1:] == (-128, 640, -1024, 512)
    assert sc.equal(s(s.knots[0]), "1/2").certificate.verdict == "proved"
    s.to_circuit().save(tmp_path / "flat.json")
    assert sc.flatten(sc.load(tmp_path / "flat.json"), (-1, 1)) == s
    assert replayed(s.equals(s.to_circuit())).verdict == "proved"
    again = pickle.loads(pickle.dumps(s))
    assert again == s and again.certificate.json == s.certificate.json


def test_a_difference_is_refuted_at_a_point():
    s = sc.flatten("abs(x)")
    assert replayed(s.equals("abs(x) + relu(2^-90 - abs(x - 1/3))")).verdict == "refuted"
    assert "= -1 at x = -sqrt(2)" in str(
        replayed(s.equals("abs(x) + threshold(-(x^2 - 2)^2)")).claim
    )


def test_measured_features():
    s = sc.flatten("abs(x^2 - 1/8)")
    for quantity, value in ((s.knot_count, 2), (s.max_degree, 2), (s.coefficient_size, 3)):
        assert replayed(quantity <= value).verdict == "proved"
        assert replayed(quantity < value).verdict == "refuted"


def test_the_tent_map():
    assert sc.flatten(tent(12), (0, 1)).knots == tuple(fmpq(k, 4096) for k in range(1, 4096))
    with pytest.raises(sc.LimitError, match="work="):
        sc.flatten(tent(60), (0, 1), work=100_000)


def test_a_deep_circuit():
    y = sc.variable("x")
    for _ in range(1000):
        y = sc.relu(y - 1)
    assert sc.flatten(y).knots == (1000,)


def test_a_spline_from_its_pieces():
    s = sc.Spline([*real_roots([-2, 0, 1]), 3], [[-2, 0, 1], [0], ["-2", 0, 1], [-2, 0, 1, 0]])
    assert s == sc.flatten("relu(x^2 - 2)") and replayed(s).verdict == "proved"


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: sc.flatten("sin(x)"), "sin is not a piecewise rational gate"),
        (lambda: sc.flatten("x + y"), "one input, not x, y"),
        (lambda: sc.flatten("threshold(x - 1/3)"), "jumps at 1/3"),
        (lambda: sc.flatten("x/x"), "undefined at 0"),
        (lambda: sc.flatten("1/x", (1, 2)), "no polynomial near 3/2"),
        (lambda: sc.flatten("x", (1, 0)), "reversed"),
        (lambda: sc.flatten("x", (0, "pi")), "rational ends"),
        (lambda: sc.flatten("x", (0, 1))(2), "outside"),
        (lambda: sc.flatten("x").equals("x^2/x"), "undefined"),
        (lambda: sc.Spline([0], [[1], [2]]), "agree at its knot 0"),
        (lambda: sc.Spline([1, 0], [[1]] * 3), "0 follows 1"),
        (lambda: sc.Spline([0], [[1]]), "need 2 pieces"),
        (lambda: sc.Spline([0], [1, 1]), "must be a list"),
        (lambda: sc.Spline(["pi"], [[1], [1]]), "neither rational"),
        (lambda: real_roots([0]), "zero polynomial"),
    ],
)
def test_bad_input(attempt, message):
    with pytest.raises(sc.InputError, match=message):
        attempt()
