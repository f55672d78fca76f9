from flint import arb, fmpq, fmpq_poly, fmpz_poly
from hypothesis import given
from hypothesis import strategies as st

from symcirc.kernel.chebyshev import polynomial_range
from symcirc.kernel.numbers import ends, working


def bounds(poly, bits, blur=0):
    with working(400):
        found = polynomial_range([arb(c) + arb(0, blur) for c in poly.coeffs()], bits)
        assert found.lower.is_finite() and found.upper.is_finite()
        return ends(found.lower)[0], ends(found.upper)[1], found


@given(st.lists(st.integers(-99, 99), min_size=1, max_size=70), st.sampled_from([0, 8, 24, 99]))
def test_the_bounds_hold_and_are_tight(weights, bits):
    poly = sum((w * fmpz_poly.chebyshev_t(k) for k, w in enumerate(weights)), fmpq_poly())
    lower, upper, found = bounds(poly, bits)
    critical = fmpq_poly(poly.derivative()).numer()
    points = [fmpq(-1), fmpq(1)]
    with working(100):
        for root, _ in critical.complex_roots() if critical.degree() > 0 else ():
            if root.imag.is_zero() and abs(root.real) < 1:
                points.append(root.real.mid().fmpq())
    values = [poly(x) for x in points]
    room = sum(map(abs, weights)) * fmpq(1, 2 ** min(bits, 29))
    assert min(values) - room <= lower <= min(values) and max(values) <= upper <= max(values) + room
    assert poly(fmpq(*found.highest.as_integer_ratio())) >= upper - 2 * room


@given(
    st.lists(st.integers(-9, 9), min_size=1, max_size=12).filter(lambda c: c[-1]),
    st.integers(-30, 4),
)
def test_every_polynomial_in_the_balls_is_bounded(weights, size):
    lower, upper, _ = bounds(fmpq_poly(weights), 24, 2.0**size)
    room = len(weights) * fmpq(2) ** size
    assert lower <= sum(weights) - room and sum(weights) + room <= upper
