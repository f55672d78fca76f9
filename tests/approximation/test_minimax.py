import json
import pickle

import pytest
from click.testing import CliRunner
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

import symcirc as sc
from symcirc.cli import main
from symcirc.kernel.errors import Rejected
from symcirc.kernel.rules import alternation
from tests.support import damaged, replayed


def is_tight(best, bits=20):
    return not best.stalled and 0 < best.lower <= best.upper <= best.lower * (1 + fmpq(1, 2**bits))


# Trefethen, Approximation Theory and Approximation Practice, chapter 25.
@pytest.mark.parametrize(
    ("n", "scaled"),
    [(4, 0.2704836), (8, 0.2775178), (16, 0.2794888), (32, 0.2799982), (64, 0.2801266)],
)
def test_absolute_value(n, scaled):
    best = sc.best_polynomial("abs(x)", n)
    assert is_tight(best)
    assert float(n * best.lower) == pytest.approx(scaled, abs=1e-6)
    assert not any(best.coefficients[1::2])
    replayed(best)


def test_a_simple_answer_is_exact():
    best = sc.best_polynomial("abs(x)", 2)
    assert best.coefficients == (fmpq(1, 8), 0, 1)
    assert best.lower == best.upper == fmpq(1, 8)
    assert sc.best_polynomial("x^3/3 + 1", 4).coefficients == (1, 0, 0, fmpq(1, 3), 0)
    assert sc.best_polynomial("x^3/3 + 1", 4).upper == 0


@pytest.mark.parametrize(
    ("f", "degree", "domain"),
    [
        ("exp(x)", 40, (-1, 1)),
        ("cos(x)", 6, (-1, 1)),
        ("sin(x)", 9, (-1, 1)),
        ("sin(x)", 7, (0, "pi/2")),
        ("sin(20*x)", 8, (-1, 1)),
        ("sqrt(x)", 10, (0, 1)),
        ("sqrt(abs(x - 1/3))", 12, (-1, 1)),
        ("abs(x^2 - 1/2)", 10, (-1, 1)),
        ("sin(x)/x", 6, (-1, 1)),
        ("ln(x)", 12, (1000, 1001)),
        ("exp(t)", 3, {"t": "(0, 1]"}),
        ("threshold(x)", 3, (-1, 1)),
        ("threshold(x)", 9, [(-1, "-1/8"), ("1/8", 1)]),
        ("exp(x) + exp(-10^8*(x - 0.3)^2)/100", 4, (-1, 1)),
        ("exp(x)", 0, (0, 1)),
    ],
)
def test_hard_cases_are_levelled(f, degree, domain):
    best = sc.best_polynomial(f, degree, domain)
    assert is_tight(best)
    assert len(best.coefficients) == degree + 1
    assert len(best.reference) == degree + 2
    replayed(best)


def test_many_bits():
    assert is_tight(sc.best_polynomial("exp(x)", 5, bits=200), 200)


def test_an_error_that_is_zero_in_disguise_stalls():
    best = sc.best_polynomial("pi*x", 2)
    assert best.lower == 0 < best.upper < fmpq(1, 2**80)
    assert "zero" in str(best.stalled)


@settings(max_examples=20)
@given(st.integers(1, 10), st.integers(-5, 5), st.integers(1, 6))
def test_chebyshevs_theorem(n, start, width):
    """A monic polynomial of degree n stays at least 2 (width / 4)^n from zero."""
    best = sc.best_polynomial(f"x^{n}", n - 1, (start, start + width))
    assert is_tight(best)
    assert best.lower <= 2 * fmpq(width, 4) ** n <= best.upper


def test_claims_and_pickles():
    best = pickle.loads(pickle.dumps(sc.best_polynomial("exp(x)", 3)))
    assert (best >= "0.005").certificate.verdict == "proved"
    assert (best.quantity <= "0.005").certificate.verdict == "refuted"
    assert best.certificate.json == sc.best_polynomial("exp(x)", 3).certificate.json
    assert len(repr(best)) < 80


@pytest.mark.parametrize(
    "change",
    [
        {"lower": "1/7"},
        {"lower": "-1"},
        {"points": lambda points: points[:-1]},
        {"points": lambda points: points[::-1]},
        {"points": lambda points: [*points[:-1], "2"]},
        {"points": lambda points: [points[0], *points[:-1]]},
        {"coefficients": ["1/8", "0", "2"]},
        {"coefficients": ["1/8", "0", "1", "0"]},
        {"coefficients": []},
        {"precision": 1 << 36},
    ],
)
def test_a_damaged_alternation_is_invalid(change):
    with pytest.raises(sc.InvalidCertificate):
        sc.check(damaged(sc.best_polynomial("abs(x)", 2), "alternation.best", **change))


def test_large_errors_of_one_sign_prove_nothing():
    arguments = sc.best_polynomial("abs(x)", 0).fact.arguments
    with pytest.raises(Rejected, match="alternate"):
        alternation.best(**{**arguments, "points": (fmpq(-1), fmpq(1))})
    elsewhere = sc.supnorm("abs(x)", "1/2", (0, "1/2")).fact
    with pytest.raises(Rejected, match="norm"):
        alternation.best(**{**arguments, "norm": elsewhere})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("x*y", 1), "one input"),
        (("1/(x - 1/3)", 3), "defined and bounded"),
        (("ln(x)", 3), "defined and bounded"),
        (("exp(x)", -1), "degree"),
        (("exp(x)", 10**9), "limit"),
        (("exp(-x)", 2, (0, "inf")), "bounded domain"),
        (("x", 0, (1, 1)), "positive length"),
        (("x", 0, sc.integers(0, 4)), "integers"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(sc.InputError, match=message):
        sc.best_polynomial(*arguments)


def test_command(tmp_path):
    run, path = CliRunner().invoke, str(tmp_path / "best.json")
    result = run(main, ["minimax", "abs(x)", "--degree", "2", "--json", "-o", path])
    assert (result.exit_code, json.loads(result.output)["coefficients"]) == (0, ["1/8", "0", "1"])
    assert sc.check(path).verdict == "proved"
    assert "t^1" in run(main, ["minimax", "-exp(t)", "--degree", "1", "--on", "t=0:1"]).output
    assert run(main, ["minimax", "pi*x", "--degree", "1"]).exit_code == 3
    assert run(main, ["minimax", "1/x", "--degree", "1"]).exit_code == 2
