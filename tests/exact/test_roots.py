import pickle
from fractions import Fraction
from itertools import pairwise

import pytest
from flint import ctx, fmpq, fmpq_poly, fmpz_poly
from hypothesis import given
from hypothesis import strategies as st

import symcirc as sc
from symcirc.kernel import constants
from symcirc.kernel.algebraic import Root, between, sign_at
from symcirc.kernel.errors import Rejected
from symcirc.kernel.evaluate import Intervals
from symcirc.kernel.gates import Algebraic, AlgebraicSpline
from symcirc.kernel.interval import Interval
from symcirc.kernel.numbers import INF, working
from symcirc.kernel.roots import isolate
from symcirc.kernel.work import Meter
from symcirc.splines import real_roots

x = fmpq_poly([0, 1])
factors = st.lists(st.integers(-9, 9), min_size=2, max_size=6).map(fmpq_poly).filter(bool)


@given(st.lists(factors, min_size=1, max_size=4), st.integers(1, 2))
def test_roots_agree_with_complex_root_finding(parts, repeat):
    poly = parts[0] ** repeat
    for part in parts[1:]:
        poly *= part
    ours = isolate(poly, -INF, INF, Meter())
    with working(200):
        balls = [z.real for z, _ in poly.numer().complex_roots() if z.imag.is_zero()]
        assert len(ours) == len(balls)
        for root, ball in zip(ours, sorted(balls, key=float), strict=True):
            assert ball.is_finite()
            assert ball.overlaps(root.ball(80) if isinstance(root, Root) else ball * 0 + root)
    assert list(real_roots(poly)) == ours
    assert all(sign_at(poly, root) == 0 for root in ours)


@pytest.mark.parametrize(
    ("poly", "count"),
    [
        (2**4000 * (3 * x - 1) ** 2 - 2, 2),
        (2**4000 * (3 * x - 1) ** 2 + 2, 0),
        (x**40 - 2 * (1000 * x - 1) ** 2, 4),
        (fmpq_poly(fmpz_poly.chebyshev_t(101)), 101),
        ((x**2 - 2**501) * (2**501 * x**2 - 1) * x, 5),
    ],
)
def test_hard_polynomials(poly, count):
    roots = real_roots(poly)
    assert len(roots) == count
    assert all(a < between(a, b) < b for a, b in pairwise(roots))


def test_the_ends_of_the_interval_count():
    poly, (minus, plus) = (x**2 - 2) * (x**2 - 1) * x, real_roots([-2, 0, 1])
    assert isolate(poly, fmpq(-1), fmpq(1), Meter()) == [-1, 0, 1]
    assert isolate(poly, minus, fmpq(-1), Meter()) == [minus, -1]
    assert isolate(poly, plus, plus, Meter()) == [plus]
    assert isolate(poly, fmpq(1), fmpq(1), Meter()) == [1]


def test_a_root_is_a_number():
    root = real_roots([-2, 0, 1])[1]
    assert 1 < root < Fraction(3, 2) and root != 2**0.5 and -INF < root < INF
    assert float(root) == 2**0.5 and "1.414213562" in repr(root)
    assert root == real_roots([-4, 0, 0, 0, 1])[1] == pickle.loads(pickle.dumps(root))
    assert len({root, real_roots([-4, 0, 2])[1]}) == 1 and root.polynomial == (-2, 0, 1)


def test_an_enclosure_does_not_depend_on_earlier_questions():
    fresh, used = (real_roots([-1, -1, 0, 1])[0] for _ in range(2))
    before = ctx.prec
    used.enclose(3000)
    assert fresh.enclose(40) == used.enclose(40) and ctx.prec == before


def test_the_budget_stops_a_search():
    with pytest.raises(sc.LimitError):
        isolate(2**40000 * (3 * x - 1) ** 2 - 2, -INF, INF, Meter(10_000))


def test_signs_of_algebraic_constants_are_exact():
    a = sc.parse(real_roots([-1, -1, *[0] * 28, 1])[1])
    assert constants.sign((a**30 / (a + 1) - 1).node) == 0
    assert constants.sign((a**30 - a - 1 + "2^-20000").node) == 1
    assert constants.sign(sc.signum(a**30 - a - 1).node) == 1
    with pytest.raises(Rejected):
        constants.sign((1 / (a**30 - a - 1)).node)
    p, q, r = map(sc.parse, real_roots([1, -3, 0, 1]))
    assert constants.sign((p * q * r + 1).node) == 0
    assert constants.sign((p + q + r - "2^-300").node) == -1
    assert constants.sign((sc.parse(real_roots([-2, 0, 1])[0]) + "sqrt(2)").node) == 0


@pytest.mark.parametrize(
    "numbers", [[2, -2, 0, 1], [-1, -2, 0, 1], ["1/2", -2, 0, 1], [0, -1, 0, 1], [0, 1, 1], [0]]
)
def test_a_damaged_constant_is_refused(numbers):
    with pytest.raises(Rejected):
        Algebraic.restore([fmpq(n) for n in numbers], [])


def test_a_spline_gate_must_be_continuous():
    with pytest.raises(Rejected):
        AlgebraicSpline(real_roots([-2, 0, 1])[1], [fmpq(-3), fmpq(0), fmpq(1)], [])


@given(st.fractions(-3, 3, max_denominator=50), st.fractions(0, 1, max_denominator=50))
def test_a_spline_gate_encloses_its_values(start, width):
    c = sc.flatten("abs(x^3 - 2)").to_circuit()
    lower, upper = (fmpq(*end.as_integer_ratio()) for end in (start, start + width))
    with working(64):
        values = Intervals({"x": Interval(lower, upper)}).walk(c.node)
    assert values.is_bounded
    assert all(abs(t**3 - 2) in values for t in (lower, upper, (lower + upper) / 2))
