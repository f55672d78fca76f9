import pickle

import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

import symcirc as sc
from symcirc.constructions import spline_approximants as splines
from symcirc.formats import values
from symcirc.kernel.graph import X
from symcirc.kernel.interval import Box, Interval
from tests.support import replayed


@pytest.mark.parametrize(
    ("gate", "lower", "upper", "bits", "most"),
    [
        ("sigmoid", -40, 40, 24, 6),
        ("tanh", -(2**20), 2**20, 48, 10),
        ("exp", -4, 4, 32, 2),
        ("ln", "1/100", 1000, 32, 10),
        ("sqrt", 0, 10, 16, 10),
        ("x^(1/3)", "1/3", 9, 24, 4),
        ("(x^3 + 1)/(x^2 + 1)", -9, 9, 24, 6),
        ("sin", -20, 20, 24, 4),
        ("erf", -5, 5, 16, 4),
        ("exp", "1/3", "1/3", 16, 1),
    ],
)
def test_blocks(gate, lower, upper, bits, most):
    gate, side = values.gate(gate), Interval(values.number(lower), values.number(upper))
    block, fact = splines.spline_block(gate, side, bits)
    assert (fact.claim.f, fact.claim.box) == (block - gate(X), Box({"x": side}))
    assert fact.claim.values.magnitude <= fmpq(1, 2**bits)
    circuit = sc.Circuit(block)
    assert circuit.gates <= {"spline", "polynomial"}
    assert circuit.depth <= 2
    assert circuit.size <= most
    replayed(sc.Certificate(fact))


@pytest.mark.parametrize(
    "build",
    [
        lambda: splines.exp_spline(8),
        lambda: splines.ln_spline(8),
        lambda: splines.rational_spline("1/(x^2 - 2)", 6),
        lambda: splines.rational_spline("1/(x*(x - 1/8))", 4, gap="1/2"),
        lambda: splines.root_spline("-3/2", 6),
        lambda: splines.sigmoid_spline(16),
        lambda: splines.spline_approximant("abs(sin(5*x))", (0, "pi/3"), 12),
        lambda: splines.spline_approximant("atan(x)", ("-inf", "inf"), 8),
        lambda: splines.spline_approximant("exp(-10^8*(t - 0.3)^2)", (-1, 1), 12),
        lambda: splines.spline_approximant("2", (-1, 1), 12),
    ],
)
def test_approximants(build):
    result = pickle.loads(pickle.dumps(build()))
    assert replayed(result).verdict == "proved"
    assert result.spline.equals(result.circuit).verdict == "proved"
    assert result.circuit.depth <= 2
    assert len(repr(result)) < 120


@settings(max_examples=15)
@given(st.integers(-6, 6), st.integers(1, 9), st.integers(1, 16), st.integers(2, 6))
def test_degree_and_error(start, width, bits, degree):
    f = sc.parse("sigmoid(3*x) + sin(x)/4")
    result = splines.spline_approximant(f, (start, start + width), bits, degree)
    assert result.spline.degree <= degree
    assert result.certificate.verdict == "proved"
    at = start + fmpq(width, 3)
    assert abs((f - result.circuit).enclose(at)).upper <= result.error.upper


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: splines.spline_approximant("1/(x - 1/3)", (-1, 1), 4), "pole or a jump"),
        (lambda: splines.spline_approximant("threshold(x)", (-1, 1), 4), "pole or a jump"),
        (lambda: splines.spline_approximant("ln(x)", (-1, 1), 4), "no value"),
        (lambda: splines.spline_approximant("sin(x)", (0, "inf"), 4), "no limit"),
        (lambda: splines.spline_approximant("exp(x)", (0, 10**9), 4), "limit"),
        (lambda: splines.rational_spline("exp(x)", 4), "not a rational function"),
        (lambda: splines.rational_spline("1/x", 4, gap=0), "gap"),
        (lambda: splines.rational_spline("1/x", 1, gap=9), "gap"),
        (lambda: splines.ln_spline(0), "bits"),
        (lambda: splines.ln_spline(2000), "limit"),
        (lambda: splines.exp_spline(10**9), "limit"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(sc.InputError, match=message):
        call()
