import threading
from fractions import Fraction

import numpy as np
import pytest
from flint import arb, arb_series, ctx, fmpq
from hypothesis import given
from hypothesis import strategies as st

import symcirc as sc
from symcirc.formats.values import number
from symcirc.kernel.errors import Rejected, require
from symcirc.kernel.numbers import (
    INF,
    coefficients,
    decimal,
    ends,
    finite,
    log_size,
    power,
    round_down,
    round_up,
    stored_rational,
    working,
)

rationals = st.fractions(max_denominator=10**12).map(lambda q: fmpq(q.numerator, q.denominator))


@given(rationals, st.integers(2, 200))
def test_ends_are_finite_and_hold_the_number(q, precision):
    with working(precision):
        lower, upper = ends(arb(q))
    assert isinstance(lower, fmpq) and isinstance(upper, fmpq) and lower <= q <= upper


@given(rationals, st.integers(-300, 300), st.integers(1, 30))
def test_decimals_round_outward(q, shift, digits):
    q *= fmpq(10) ** shift
    lower, upper = (number(decimal(q, digits, up=up)) for up in (False, True))
    assert lower <= q <= upper and upper - lower <= abs(q) * fmpq(10) ** (1 - digits)


@given(rationals, st.integers(1, 80))
def test_binary_rounding_is_outward(q, bits):
    assert round_down(q, bits) <= q <= round_up(q, bits)


@pytest.mark.parametrize("exponent", [-9000, -8001, -8000, -7999, 7999, 8000, 8001, 70_000])
@pytest.mark.parametrize("third", [fmpq(1, 3), fmpq(-4, 3)])
def test_ends_hold_tiny_and_huge_numbers(third, exponent):
    q = third * fmpq(2) ** exponent
    with working(64):
        lower, upper = ends(arb(q))
    assert lower < q < upper


def test_extreme_balls_do_not_abort():
    with working(64):
        lower, upper = ends(arb(-(10**12)).exp())
        assert lower == 0 < upper
        lower, upper = ends(arb(10**12).exp())
        assert lower > 2**60000 and upper == INF
        assert ends(arb("nan")) == (-INF, INF)


def test_nan_is_stopped():
    with pytest.raises(Rejected):
        finite(arb(-1).sqrt())


def test_a_comparison_in_doubt_is_no_premise():
    for doubt in (arb(0, 1) > 0, arb(0, 1) <= 0, arb(1), 1):
        with pytest.raises(Rejected):
            require(doubt, "in doubt")


def test_coefficients_past_the_cap_are_not_zero():
    with working(64, 10):
        series = arb_series([0, 1], prec=30).exp()
        assert len(coefficients(arb_series([1]), 10)) == 10
        with pytest.raises(Rejected):
            coefficients(series, 11)


@pytest.mark.parametrize("text", ["1 2", "1\x002", "+1", "0.5", "1/0", "", "١", 3, "1\n"])
def test_stored_rationals_are_strict(text):
    with pytest.raises(sc.InputError):
        stored_rational(text)


def test_huge_requests_are_refused_before_flint_aborts():
    with pytest.raises(sc.LimitError):
        power(fmpq(3, 2), 2**40)
    for precision, terms in ((2**36, 1), (64, 2**33)):
        with pytest.raises(sc.LimitError), working(precision, terms):
            pass


def test_logarithmic_size_is_the_papers():
    assert [log_size(fmpq(*q)) for q in ((0, 1), (1, 1), (-4, 3), (5, 4), (1, 8))] == [
        0,
        0,
        2,
        3,
        3,
    ]


def test_numbers_come_in_exactly():
    assert number("0.1") == number(Fraction(1, 10)) == fmpq(1, 10) != number(0.1)
    assert number(np.int64(2**62)) * 4 == 2**64
    assert number(np.float32(0.1)) == fmpq(13421773, 2**27)
    for bad in (True, float("nan"), None, "pi", 1j):
        with pytest.raises(sc.InputError):
            number(bad)


def test_the_callers_precision_and_cap_are_kept_and_do_no_harm():
    before = ctx.prec, ctx.cap
    try:
        ctx.prec, ctx.cap = 2, 1
        result = sc.supnorm("exp(x)", "1 + x + x^2/2", (0, 1))
        assert sc.prove("exp(x) <= 1 + x + x^2/2", (0, 1)).verdict == "refuted"
        assert (ctx.prec, ctx.cap) == (2, 1)
    finally:
        ctx.prec, ctx.cap = before
    assert result.certificate.json == sc.supnorm("exp(x)", "1 + x + x^2/2", (0, 1)).certificate.json


def test_threads_agree_with_one_thread():
    def job(k):
        return sc.supnorm(
            f"sin({k}*x)*exp(x)", f"tanh(x/{k})", (0, 2), bits=10 * k
        ).certificate.json

    found = {}
    threads = [threading.Thread(target=lambda k=k: found.update({k: job(k)})) for k in range(1, 7)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert found == {k: job(k) for k in range(1, 7)}
