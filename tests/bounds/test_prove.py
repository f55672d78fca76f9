import pytest
import sympy

import symcirc as sc
from symcirc.search.budget import Budget
from tests.support import cases, replayed

LINE, RIGHT = ("-inf", "inf"), (0, "inf")
TAYLOR = "s^(s^2+1)*exp(s)/factorial(s^2+1) <= 2^(-2*s)"


def naturals(start):
    return sc.integers(start, "inf")


@pytest.mark.parametrize("case", cases("claims"), ids=lambda case: case["why"])
def test_reference_claims(case):
    verdict = replayed(sc.prove(case["claim"], case["domain"])).verdict
    assert verdict != "proved" if case["expect"] == "not proved" else verdict == case["expect"]


@pytest.mark.parametrize(
    ("claim", "domain"),
    [
        ("sin(x) < x", "(0, 1]"),
        ("x - x^3/6 <= sin(x) <= x", RIGHT),
        ("cos(x) <= 1 - x^2/2 + x^4/24", LINE),
        ("cos(x) >= 0", (0, "pi/2")),
        ("sin(x) >= 2*x/pi", (0, "pi/2")),
        ("sin(x) > 0", "(0, pi)"),
        ("1/cos(x) >= 1", "(-pi/2, pi/2)"),
        ("tan(x) > x", "(0, pi/2)"),
        ("tan(x) < 0", "(pi/2, pi)"),
        ("erf(x) <= 2*x/sqrt(pi)", RIGHT),
        ("(sin(x)/x)^3 > cos(x)", "(0, pi/2)"),
        ("exp(x) < 2", "[0, log(2))"),
        ("sin(x) + cos(x) <= sqrt(2)", (0, 2)),
        ("x*ln(x) >= -1/e", "(0, inf)"),
        ("ln(x) <= x - 1", "(0, inf)"),
        ("x*exp(-x) <= 1/e", RIGHT),
        ("sin(x)/x <= 1", (-3, 3)),
        ("sqrt(x) >= x", (0, 1)),
        ("sqrt(x - x^2) <= 1/2", (0, 1)),
        ("abs(tanh(x)) <= abs(x)", LINE),
        ("ln(1 + exp(x)) > relu(x)", LINE),
        ("(1 + 1/x)^x < e", (1, "inf")),
        ("atan(x) < pi/2", LINE),
        ("exp(x) != 0", LINE),
        ("sin(x) + cos(x) <= sqrt(2) + 2^-200", (0, 2)),
        ("(x + y)^2 == x^2 + 2*x*y + y^2", LINE),
        ("tanh(x) == 2*sigmoid(2*x) - 1", LINE),
        ("2*x*y <= x^2 + y^2", LINE),
        (TAYLOR, naturals(4)),
        ("n^5 <= 2^n", naturals(23)),
        ("n^2 <= 2^n", naturals(4)),
        ("1000^n <= n!", naturals(2720)),
        ("(2*n)!/n!^2 <= 4^n", naturals(0)),
        ("n*(n - 1) >= 0", sc.integers("-inf", "inf")),
    ],
)
def test_true_claims_are_proved_for_all_values(claim, domain):
    checked = replayed(sc.prove(claim, domain))
    assert (checked.verdict, checked.scope) == ("proved", "all")


@pytest.mark.parametrize(
    ("claim", "domain", "where"),
    [
        ("sin(x) < x", (0, 1), "0"),
        ("cos(x) > 0", (0, "pi/2"), "pi/2"),
        ("sin(x)/x < 1", (-3, 3), "0"),
        ("tan(x) <= 1000", "[0, pi/2)", None),
        ("threshold(x)*(1 - threshold(x - 2^-300)) < 1", (-1, 1), None),
        ("sin(x) <= 1 - 2^-200", (0, 2), None),
        ("exp(x)/x <= 1000", (-1, 1), None),
        ("x^4 - x^2 > -1/4", (0, 1), None),
        ("x*y < 1", (0, 1), None),
        ("sin(x) == x", (0, 1), None),
        (TAYLOR, naturals(3), "3"),
        ("n^5 <= 2^n", naturals(22), "22"),
        ("ln(n) < ln(10^6)", naturals(1), None),
        ("n^5 < 2^100*n^4", naturals(1), None),
        ("exp(-(n - 2^100)^2) < 1", naturals(1), "2^100"),
    ],
)
def test_near_misses_are_refuted(claim, domain, where):
    proof = sc.prove(claim, domain)
    assert replayed(proof).verdict == "refuted"
    assert where is None or [sc.parse(x) for x in proof.counterexample.values()] == [
        sc.parse(where)
    ]


@pytest.mark.parametrize(
    ("claim", "domain"),
    [
        ("x/x <= 2 + 0*ln(x)", (0, 1)),
        ("0*tan(x) <= 1", (0, 2)),
        ("abs(x)/x <= 1", (-1, 1)),
        ("x^(1/3) <= 2", (-1, 1)),
        ("1/x^2 > 0", (-1, 1)),
        ("(x - 1)/(x - 1)^2*0 == 0", (0, 2)),
        ("sqrt(x*y) >= 0", (-1, 1)),
    ],
)
def test_nothing_is_proved_where_it_is_undefined(claim, domain):
    proof = sc.prove(claim, domain, cells=500)
    assert replayed(proof).verdict == "undecided" and proof.stalled


def test_hypotheses():
    assert sc.prove("x^2 <= x", (0, 5), given="x <= 1").verdict == "proved"
    assert sc.prove("sin(x) > 0", (0, 7), given=["cos(x) < 0", "x < 3"]).verdict == "proved"
    proof = sc.prove("sin(x) > 0", (0, 7), given="cos(x) < 0")
    assert replayed(proof).verdict == "refuted" and 3 < proof.counterexample["x"] < 5


def test_scope_says_what_was_checked():
    scopes = [sc.prove("x <= 9", d).scope for d in ((1, 1), sc.integers(1, 9), (1, 9))]
    assert scopes == ["instances", "exhaustive", "all"]


def test_claims_from_sympy_and_operators():
    t = sympy.Symbol("t")
    assert sc.prove(sympy.sin(t) <= t, {t: (0, 1)}).verdict == "proved"
    assert sc.prove(sc.exp("x") < 2, (0, 1)).verdict == "refuted"


@pytest.mark.parametrize(
    ("claim", "value"),
    [(TAYLOR, 4), ("n^5 <= 2^n", 23), ("n >= 0", 1), ("ln(n)^3 <= sqrt(n)", 24128092)],
)
def test_the_least_value_that_is_large_enough(claim, value):
    found = sc.least(claim)
    assert found.value == value and replayed(found).verdict == "proved"
    assert found.before is None if value == 1 else found.before.verdict == "refuted"


def test_a_claim_that_never_settles_has_no_least_value():
    with pytest.raises(sc.InputError, match="no value"):
        sc.least("2^n <= n^5")


@pytest.mark.parametrize(
    ("domain", "cause"),
    [
        ((1, 0), "reversed"),
        (("inf", 0), "reversed"),
        ("(1, 1]", "empty"),
        ((0, "x"), "constant"),
        ((0, "ln(0)"), "real"),
        (5, "lo, hi"),
        ({"e": (0, 1), "x": (0, 1)}, "constant"),
    ],
)
def test_a_bad_domain_names_its_cause(domain, cause):
    with pytest.raises(sc.InputError, match=cause):
        sc.prove("x <= 1", domain)


def test_an_interruption_reaches_side_questions():
    whole = Budget(100)
    side = whole.portion(10).portion(5)
    assert side.spend() and whole.cells == 99
    whole.interrupted = True
    assert not side.spend() and side.why == "interrupted"


def test_a_kink_inside_a_quotient_of_zeros_is_not_given_a_limit():
    assert sc.prove("sin(abs(x))/x <= 0", (-1, 0)).verdict == "undecided"
