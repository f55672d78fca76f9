import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

import symcirc as sc
from tests.support import damaged, replayed


@pytest.mark.parametrize(
    ("f", "domain", "true"),
    [
        ("sigmoid(x + y)", (-1, 1), "1"),
        ("3*relu(x - 1/7)", (-1, 1), "7"),  # a denominator
        ("exp(2*x)", (-1, 1), "exp(3)"),  # the slope, a whole unit further out
        ("ln(x)", ("9/8", 2), "8"),
        ("relu(x)", (-1, 50), "50"),  # a value
        ("ln(x^2 - x + 3/2)", (0, 1), "4"),  # only if x^2 and x are seen to cancel
        (sc.gate("1/(x^2 - x + 1)")("x"), (-3, 3), "4/3"),
        ("threshold(x)", [(-3, -2), (1, 2)], "1"),
        ("tanh(5*x)", ("-inf", "inf"), "5"),
    ],
)
def test_the_bound_is_tight(f, domain, true):
    bound, true = sc.lipschitz_bound(f, domain), sc.parse(true).enclose()
    assert bound.lower <= true.upper and true.lower <= bound.upper <= true.upper * fmpq(101, 100)
    assert replayed(bound).verdict == "proved"


@given(st.integers(-9, 9).filter(bool), st.integers(-9, 9), st.integers(-8, 8), st.integers(-8, 8))
def test_it_bounds_values_and_slopes(a, b, at, margin):
    x = sc.variable("x")
    upper, u = sc.lipschitz_bound((a * x + b) ** 3).upper, a * fmpq(at, 8) + b
    assert isinstance(upper, fmpq) and max(abs(u) ** 3, 3 * (u + fmpq(margin, 8)) ** 2) <= upper


@pytest.mark.parametrize(
    ("f", "domain", "cause"),
    [
        ("ln(x)", (1, 2), "within 1"),
        ("threshold(x)", ("1/2", 1), "within 1"),
        ("exp(x)", (0, "inf"), "bounded"),
        ("x*y", (0, 1), "product"),
        ("ln(x)", (2, 1), "reversed"),
    ],
)
def test_refusals(f, domain, cause):
    with pytest.raises(sc.InputError, match=cause):
        sc.lipschitz_bound(f, domain)


def test_claims_about_it():
    bound = sc.parse("exp(2*x)").lipschitz_bound()
    verdicts = [(bound <= limit).certificate.verdict for limit in (21, 10, 1)]
    assert verdicts == ["proved", "undecided", "refuted"]
    with pytest.raises(sc.InvalidCertificate):
        sc.check(
            damaged(sc.lipschitz_bound("ln(x^2 - x + 3/2)", (0, 1)), "stability.bound", known=[])
        )


def test_a_deep_circuit():
    u = sc.variable("x")
    for _ in range(1000):
        u = sc.tanh(2 * u)
    assert sc.lipschitz_bound(u).upper == 2
