import random

import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

import symcirc as sc
from tests import oracle


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-2^2", -4), ("2^-2", "1/4"), ("2^3^2", 512), ("2**-1**2", "1/2"), ("1/2/4", "1/8"),
        ("1/2*4", 2), ("1-2-3", -4), ("--3", 3), ("2*-3", -6), ("(-1/2)^2", "1/4"), ("4/(2/3)", 6),
        ("0.1", "1/10"), ("1.5e-7", "3/20000000"), (".5E+1", 5), ("3!^2", 36), ("2^3!", 64),
        ("8^(2/3)", 4), ("0^0", 1), ("Max(1, 3, 2)", 3), ("min(1, -2)", -2), ("Abs(-3)", 3),
        ("sign(0)", 0), ("sgn(0)", 1), ("Heaviside(0)", "1/2"), ("threshold(0)", 1),
        ("cos(pi)", -1), ("exp(log(2))", 2), ("log2(8)", 3), ("LN(e)", 1), ("exp(1/2)*0", 0),
        ("\ufeff 3 − 2×4\r\n", -5), ("2⁻²", "1/4"), ("3²·2", 18),
    ],
)  # fmt: skip
def test_values(text, value):
    assert sc.parse(text).evaluate() == fmpq(str(value))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "found the end"), ("1 +", "column 4"), ("2x", "write \\*"),
        ("x(1)", "unknown function"),
        ("(x", "column 1 is not closed"), ("x)", "unexpected"),
        ("sin x", "brackets"),
        ("1,5*x", "decimals with"), ("max(x)", "2 or more"), ("sin(x, x)", "takes 1"),
        ("1/0", "division by zero"), ("|x|", "abs"), ("x <= 1", "comparison"), ("1 2", "operator"),
        ("__import__('os')", "unknown function"), ("x.real", "unexpected"), ("inf", "not a real"),
        ("5!!", "ambiguous"), ("1.2.3", "operator"), ("1_000", "operator"),
    ],
)  # fmt: skip
def test_a_malformed_formula_names_its_cause(text, cause):
    with pytest.raises(sc.InputError, match=cause):
        sc.parse(text)


@pytest.mark.parametrize(
    "text",
    ["9^9^9^9", "1e999999999", "(" * 10**6, "x^(2^100)", "*".join(["2^4000000"] * 9), "1" * 10**7],
    ids=range(6),
)
def test_a_formula_past_the_limits_is_refused(text):
    with pytest.raises(sc.LimitError):
        sc.parse(text)


def test_pasted_relation_signs():
    assert sc.prove("−1 ≤ sin(x) ⩽ 1", (0, 9)).verdict == "proved"


def test_long_integers_print_save_and_load(tmp_path):
    circuit = sc.parse("7^9000*x")
    circuit.save(tmp_path / "c.json")
    assert sc.load(tmp_path / "c.json") == sc.parse(str(circuit)) == circuit
    assert len(repr(circuit)) < 100


@given(st.integers(0, 10**6))
def test_printing_and_parsing_keep_the_value(seed):
    text, function = oracle.random_function(random.Random(seed), 3)
    true = oracle.value(function, fmpq(2, 7))
    assert oracle.holds(sc.parse(text).enclose("2/7"), true)
    assert oracle.holds(sc.parse(str(sc.parse(text))).enclose("2/7"), true)


PIECES = [*"x()+-*/^,.!<=e0129 ", "sin(", "max(", "log(", "sqrt(", "pi", "**", "²", "(1/2)", "½"]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gives_a_circuit_or_a_clear_error(text):
    try:
        assert sc.parse(text).size >= 1
    except sc.InputError as error:
        assert "\n" not in str(error)
