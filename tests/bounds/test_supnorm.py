import random
import signal

import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

import symcirc as sc
from symcirc.formats.values import number
from symcirc.search.budget import Budget
from tests import oracle
from tests.support import cases, replayed

LINE = ("-inf", "inf")


def assert_encloses(result, reference, digits=19, bits=20):
    true = sc.parse(reference).enclose(bits=bits + 80)
    room = true.upper * fmpq(1, 10**digits)
    assert result.stalled is None
    assert result.lower <= true.upper + room and true.lower - room <= result.upper
    assert result.upper <= result.lower * (1 + fmpq(1, 2**bits))
    replayed(result)


@pytest.mark.parametrize("case", cases("supnorm"), ids=lambda case: case["name"])
def test_reference_cases(case):
    result = sc.supnorm(case["f"], case["g"], domain=case["domain"])
    assert_encloses(result, case["reference"], 18)
    if "exact" in case:
        assert result.lower == result.upper == number(case["exact"])


@pytest.mark.parametrize(
    ("f", "domain", "reference"),
    [
        ("sin(x)/10 + exp(-10^12*(x - 0.3)^2)", (0, 1), "1 + sin(0.3)/10 + 0.25e-14*cos(0.3)^2"),
        ("sigmoid(2^64*(x - 1/3)) - sigmoid(2^64*(x - 1/3) - 1)", (0, 1), "tanh(1/4)"),
        ("sigmoid(2^70*x) - threshold(x)", [(-1, "-2^-64"), ("2^-64", 1)], "sigmoid(-64)"),
        ("2^64*x*exp(-2^64*abs(x))", (0, 1), "1/e"),
        ("2^200*(exp(x/2^100) + exp(-x/2^100) - 2) - x^2", (-1, 1), "2^-200/12"),
        ("min(sin(x), cos(x))", (0, 1), "sqrt(2)/2"),
        ("abs(sin(10*x)) - x", (0, 1), "3*pi/10"),
        ("x*threshold(sin(7*x) - 1/2)", (0, "2.5"), "29*pi/42"),
        ("sqrt(1 - x^2) - cos(x)", (-1, 1), "cos(1)"),
        ("x^(1/3) - x^(1/2)", (0, 1), "4/27"),
        ("asin(x) - x", (-1, 1), "pi/2 - 1"),
        ("x*ln(x)", "(0, 1]", "1/e"),
        ("(1 - cos(x))/x^2", (-1, 2), "1/2"),
        ("sin(x - 1/3)/(x - 1/3)", LINE, "1"),
        ("(x^2 - 1)/(x - 1)", (0, 1), "2"),
        ("atan(x)", (0, "inf"), "pi/2"),
        ("x^2*(1 + x^2)^(-3/2)", LINE, "2/sqrt(27)"),
        ("x*sin(x)", (0, "pi/2"), "pi/2"),
        ("exp(x)", "[0, log(2))", "2"),
        ("n^2/2^n", {"n": sc.integers(0, "inf")}, "9/8"),
        ("exp(1000*x)", (0, 9), "exp(9000)"),
        ("-3", None, "3"),
    ],
)
def test_reach(f, domain, reference):
    assert_encloses(sc.supnorm(f, domain=domain), reference)


@pytest.mark.parametrize("bits", [1, 53, 300])
def test_any_accuracy(bits):
    result = sc.supnorm("sin(x)*exp(x)", domain=(0, 3), bits=bits)
    assert_encloses(result, "exp(3*pi/4)/sqrt(2)", 200, bits)


@given(st.integers(0, 10**6))
def test_no_sample_exceeds_the_bound_and_the_lower_bound_is_attained(seed):
    rng = random.Random(seed)
    text, function = oracle.random_function(rng, 3)
    start = fmpq(rng.randint(-12, 8), 4)
    result = sc.supnorm(text, domain=(start, start + 2))
    assert result.stalled is None and result.upper <= result.lower * (1 + fmpq(1, 2**20))
    samples = [start + fmpq(k, 10) for k in range(21)]
    rounding = fmpq(1, 2**600)
    assert all(
        oracle.rational(abs(oracle.value(function, x))) * (1 - fmpq(1, 2**50))
        <= result.upper + rounding
        for x in samples
    )
    if isinstance(x := result.at["x"], fmpq):
        assert start <= x <= start + 2
        assert (
            oracle.rational(abs(oracle.value(function, x))) * (1 + fmpq(1, 2**50)) >= result.lower
        )


@pytest.mark.parametrize(
    ("f", "domain", "why"),
    [
        ("tan(x)", (0, 2), "undefined"),
        ("x*ln(x)", (0, 1), "undefined"),
        ("1/x", (-1, 1), "undefined"),
        ("exp(x)", (0, "inf"), "too large"),
    ],
)
def test_no_upper_bound_where_there_is_none(f, domain, why):
    result = sc.supnorm(f, domain=domain)
    assert result.upper == sc.INF and why in result.stalled.why
    replayed(result)


def test_a_hidden_zero_gets_an_absolute_bound():
    result = sc.supnorm("sin(x)^2 + cos(x)^2", 1, (0, 1))
    assert result.lower == 0 and result.upper < fmpq(1, 2**200) and "zero" in result.stalled.why


def test_out_of_budget_gives_the_best_enclosure():
    result = sc.supnorm("sin(200*x)*cos(199*x)", domain=(0, 9), cells=3)
    assert 0 < result.lower < result.upper <= 1 and "budget" in result.stalled.why
    assert result.stalled.where["x"].within(sc.parse("x").enclose({"x": (0, 9)}))


def test_ctrl_c_gives_the_best_enclosure(monkeypatch):
    spend, calls = Budget.spend, []

    def interrupted(self, cells=1):
        calls.append(cells)
        if len(calls) == 4:
            signal.raise_signal(signal.SIGINT)
        return spend(self, cells)

    monkeypatch.setattr(Budget, "spend", interrupted)
    result = sc.supnorm("sin(200*x)*cos(199*x)", domain=(0, 9))
    assert result.stalled.why == "interrupted" and result.upper <= 1
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_range():
    found = sc.extremes("cos(x)*cos(6*x) + x", (0, "pi/6"))
    assert found.maximum.lower > 1 and found.minimum.upper < fmpq(-35, 100)
    found = sc.extremes("x^4 - x^2", (-1, 2))
    assert (found.minimum.lower, found.minimum.upper, found.maximum.upper) == (
        fmpq(-1, 4),
        fmpq(-1, 4),
        12,
    )
    replayed(found)


def test_relative_error_takes_the_limit_at_a_common_zero():
    result = sc.relative_error("x", "sin(x)", (-1, 1))
    assert_encloses(result, "1/sin(1) - 1")
    assert result.certificate.remarks == ("0/0 at x = 0 takes its limit",)


@pytest.mark.parametrize(
    ("f", "domain", "constant"),
    [
        ("sin(3*x)", (-1, 1), "3"),
        ("x^2", (-1, 2), "4"),
        ("relu(x) - relu(-x)", (-1, 1), "1"),
        ("5*relu(x - 1) + x", (0, 1), "1"),
        ("abs(sin(x) - 1/2)", (-1, 1), "1"),
        ("sigmoid(2^40*x)", LINE, "2^38"),
        ("sin(x) - 2*y^2", (-1, 1), "5"),
    ],
)
def test_lipschitz_constants(f, domain, constant):
    assert_encloses(sc.lipschitz_constant(f, domain), constant)


def test_a_jump_has_no_lipschitz_constant():
    with pytest.raises(sc.InputError, match="jump"):
        sc.lipschitz_constant("threshold(x)", (-1, 1))
