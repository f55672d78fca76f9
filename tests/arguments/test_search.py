"""The search for easy witnesses, over a domain."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import symcirc as sc
from symcirc.formats import text, values
from symcirc.kernel.claims import ForAll
from symcirc.search import algebra
from tests.support import replayed

LINE, POSITIVE, HALF_LINE = ("-inf", "inf"), "(0, inf)", (0, "inf")


def attempt(claim, domain, *hypotheses, known=()):
    [relation], given = text.relations(claim), tuple(text.relations(h)[0] for h in hypotheses)
    inputs = set().union(*(r.margin.inputs for r in (relation, *given)))
    return algebra.prove(ForAll(relation, values.domain(domain, inputs), given), known)


TRUE = [
    ("(x + y)^2 == x^2 + 2*x*y + y^2", LINE),
    ("1/(x*(x + 1)) == 1/x - 1/(x + 1)", POSITIVE),
    ("x/x == 1", LINE, "x != 0"),
    ("x/x == 1", ["(-inf, 0)", POSITIVE]),
    ("x + 1/x >= 2", POSITIVE),
    ("x*y + y*z + z*x <= x^2 + y^2 + z^2", LINE),
    ("(a*c + b*d)^2 <= (a^2 + b^2)*(c^2 + d^2)", LINE),
    ("(x + y + z)^3 >= 27*x*y*z", HALF_LINE),
    ("x^4 + y^4 >= x^3*y + x*y^3", LINE),
    ("t*(b - n*t) <= b^2/(4*n)", LINE, "n >= 1"),
    ("x*y <= 1/4", (0, 1), "x + y == 1"),
    ("sqrt(x*y) <= (x + y)/2", HALF_LINE),
    ("sqrt(x + y) <= sqrt(x) + sqrt(y)", HALF_LINE),
    ("sqrt(x^2) == abs(x)", LINE),
    ("abs(x + y) <= abs(x) + abs(y)", LINE),
    ("max(x, y) + min(x, y) == x + y", LINE),
    ("n^2 >= n", sc.integers("-inf", "inf")),
    ("s^9 - 3*s - 1 >= 4*s^6", (2, "inf")),
    ("exp(x + y) == exp(x)*exp(y)", LINE),
    ("ln(x*y) == ln(x) + ln(y)", POSITIVE),
    ("2^(-5*s^2) * 2^(3*s^2) <= 2^(-2*s)", (1, "inf")),
    ("factorial(n + 1) == (n + 1)*factorial(n)", HALF_LINE),
    ("sigmoid(x) + sigmoid(-x) == 1", LINE),
    ("tanh(x) == 2*sigmoid(2*x) - 1", LINE),
    ("sin(x)^2 + cos(x)^2 == 1", LINE),
    ("log2(x)*ln(2) == ln(x)", POSITIVE),
]
FALSE = [
    ("x + 1/x >= 2", HALF_LINE),
    ("x + 1/x > 2", POSITIVE),
    ("x + 1/x >= 2 + 2^-200", POSITIVE),
    ("x/x == 1", LINE),
    ("x/x == 1", [(-1, 0), (1, 2)]),
    ("sqrt(x)^2 == x", LINE),
    ("sqrt(x^2) == x", LINE),
    ("ln(x*y) == ln(x) + ln(y)", LINE, "x*y > 0"),
    ("n^2 >= n", LINE),
    ("n < 2^100", sc.integers(0, "inf")),
    ("x*y < 1/4", (0, 1), "x + y == 1"),
    ("x*y <= 1/4", (0, 1)),
    ("tan(x) == tan(x)", LINE),
    ("(x + y)^1000000 >= 0", LINE, "(x + y + z)^9999 >= 1"),
]


@pytest.mark.parametrize("problem", TRUE, ids=lambda problem: problem[0])
def test_easy_claims_are_proved(problem):
    assert replayed(sc.Certificate(attempt(*problem))).verdict == "proved"


@pytest.mark.parametrize("problem", FALSE, ids=lambda problem: problem[0])
def test_false_and_huge_claims_are_not(problem):
    assert attempt(*problem) is None


def test_known_claims_are_premises():
    known = sc.prove("sin(x) <= 9/10", domain=(0, 1)).certificate.fact
    assert attempt("y*sin(x) <= y", (0, 1), known=[known])
    assert not attempt("y*sin(x) <= 9/10*y", (0, 2), known=[known])


formulas = st.recursive(
    st.sampled_from(["x", "y", "1", "2", "(-1/2)"]),
    lambda inner: (
        st.builds("({} {} {})".format, inner, st.sampled_from("+-*/"), inner)
        | st.builds("{}({})".format, st.sampled_from(["abs", "sqrt", "relu", "signum"]), inner)
    ),
    max_leaves=4,
)


@settings(max_examples=120, derandomize=True, deadline=None)
@given(formulas, st.sampled_from(["<", "<=", "==", "!="]), formulas)
def test_what_is_proved_holds_on_a_grid(left, sign, right):
    try:
        fact = attempt(f"{left} {sign} {right}", {"x": (0, 2), "y": (-1, 1)})
    except sc.InputError:
        return
    for x in (0, Fraction(1, 2), 1, 2) if fact else ():
        for y in -1, 0, Fraction(1, 2), 1:
            sides = (sc.parse(side).substitute({"x": x, "y": y}).node for side in (left, right))
            claim = sc.Claim(type(fact.claim.relation)(next(sides), sign, next(sides)))
            assert claim.certificate.verdict == "proved"
