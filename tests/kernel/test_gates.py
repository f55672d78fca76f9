"""Each enclosure of each gate holds the true value, and is finite."""

import mpmath
import pytest
from flint import arb, arb_series, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from symcirc.formats.text import formula
from symcirc.formats.values import gate as gate_from
from symcirc.kernel.errors import Rejected, Undefined
from symcirc.kernel.evaluate import Balls, Discs, Series, derivative
from symcirc.kernel.gates import NAMED, Polynomial, Remainder
from symcirc.kernel.graph import X
from symcirc.kernel.interval import LINE, Interval
from symcirc.kernel.numbers import INF, coefficients, working
from tests.oracle import FUNCTIONS, holds, real, value

WIDE, RIGHT = (-30, 30), (fmpq(1, 1000), 30)
PLACES = {"ln": RIGHT, "log2": RIGHT, "factorial": RIGHT, "sqrt": RIGHT}
PLACES |= {"asin": (fmpq(-99, 100), fmpq(99, 100)), "tan": (fmpq(16, 10), fmpq(47, 10))}
GATES = {name: (gate_from(name), f, PLACES.get(name, WIDE)) for name, f in FUNCTIONS.items()} | {
    "x^2": (gate_from("x^2"), lambda u: u**2, WIDE),
    "x^7": (gate_from("x^7"), lambda u: u**7, WIDE),
    "1/x": (gate_from("1/x"), lambda u: 1 / u, (-30, fmpq(-1, 1000))),
    "x^-2": (gate_from("x^-2"), lambda u: u**-2, (-30, fmpq(-1, 1000))),
    "x^(7/3)": (gate_from("x^(7/3)"), lambda u: u ** (mpmath.mpf(7) / 3), RIGHT),
    "x^-pi": (gate_from("x^-pi"), lambda u: u**-mpmath.pi, RIGHT),
    "polynomial": (
        Polynomial([fmpq(c) for c in (1, -3, 0, 2)]),
        lambda u: 1 - 3 * u + 2 * u**3,
        WIDE,
    ),
    "formula": (gate_from("(x^3+1)/(x^2+1)"), lambda u: (u**3 + 1) / (u**2 + 1), WIDE),
    "remainder": (Remainder(formula("exp(x)"), 2), lambda u: mpmath.hyp1f1(1, 3, u) / 2, (-5, 5)),
}
KINKED = ("relu", "abs", "threshold", "signum")
SMOOTH = [name for name in GATES if name not in KINKED]
shares = st.integers(0, 960).map(lambda k: fmpq(k, 960))


def within(place, share):
    return place[0] + (place[1] - place[0]) * share


@pytest.mark.parametrize("name", GATES)
@settings(max_examples=25)
@given(st.lists(shares, min_size=3, max_size=3).map(sorted), st.sampled_from([12, 53, 200]))
def test_intervals_and_balls(name, three, precision):
    gate, function, place = GATES[name]
    a, x, b = (within(place, share) for share in three)
    with working(precision + 12):
        enclosure, ball = gate.enclose(Interval(a, b)), Interval.around(gate.ball(arb(x)))
    assert all(holds(enclosure, value(function, point)) for point in (a, x, b))
    assert holds(ball, value(function, x))
    if (exact := gate(X * 0 + x).rational) is not None:
        assert holds(Interval.point(exact), value(function, x))


@pytest.mark.parametrize("name", SMOOTH)
@settings(max_examples=40)
@given(shares, st.integers(-40, 20), st.booleans())
def test_a_disc_holds_the_image_of_the_complex_disc(name, share, size, near_zero):
    gate, function, place = GATES[name]
    centre = within(place, share) / (16 if near_zero and place == WIDE else 1)
    radius = fmpq(round(2 ** (size / 4) * 4096), 4096)
    with working(80):
        try:
            image = gate.disc(arb(centre) + arb(0, arb(radius)))
        except Rejected:
            assert size > -40 or abs(centre) < 1
            return
    assert image.is_finite()
    with mpmath.workprec(400):
        middle, reach = real(image.mid().fmpq()), real(image.rad().fmpq())
        for k in range(13):
            z = real(centre) + real(radius) * mpmath.expjpi(mpmath.mpf(k) / 12)
            if name != "atan" or (abs(z.real) > 0 and z.real * real(centre) > 0) or abs(z.imag) < 1:
                assert abs(function(z) - middle) <= reach + mpmath.mpf(2) ** -350


@pytest.mark.parametrize("name", SMOOTH)
@settings(max_examples=5)
@given(shares.filter(lambda share: 2 * share != 1))
def test_series_and_derivatives(name, share):
    gate, function, place = GATES[name]
    x = within(place, share)
    with working(120, 4):
        series = coefficients(gate.series(arb_series([arb(x), 1])), 4)
        found = [Interval.around(c) for c in series]
        if name != "factorial":
            assert Balls({"x": arb(x)}).walk(derivative(gate(X), "x")).overlaps(series[1])
    with mpmath.workprec(240):
        true = mpmath.taylor(function, real(x), 3)
    room = Interval(-fmpq(1, 2**200), fmpq(1, 2**200))
    assert all(holds(c + room, t) for c, t in zip(found, true, strict=True))


@pytest.mark.parametrize(
    ("text", "centre", "radius"),
    [
        ("ln(x)", -2, 1),  # on the branch cut, where a complex ball is finite
        ("ln(x)", 1, 1),
        ("sqrt(x)", 1, 1),
        ("x^(1/3)", -8, 1),
        ("1/x", 1, 1),
        ("atan(x)", 0, 1),
        ("asin(x)", 0, 1),
        ("asin(x)", 3, 1),
        ("tan(x)", 1, 1),
        ("tan(x)", 4, 1),
        ("tanh(x)", 0, 2),
        ("sigmoid(x)", 0, 4),
        ("1/(1+x^2)", 0, 1),
        ("abs(x)", 1, 1),
        ("factorial(x)", 1, 3),
    ],
)
def test_a_disc_with_a_singularity_is_refused(text, centre, radius):
    with working(64), pytest.raises(Rejected):
        Discs({"x": arb(centre, radius)}).walk(formula(text))


@pytest.mark.parametrize("text", ["x^4/x", "sqrt(x^4)", "1/x^4", "0*ln(x)", "ln(x)^0", "sqrt(x*x)"])
def test_a_series_that_is_zero_up_to_the_cap_hides_no_singularity(text):
    with working(64, 4), pytest.raises(Rejected):
        Series({"x": arb_series([0, 1])}).walk(formula(text))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("ln", "[0, 1]"),
        ("sqrt", "[-1/1000000, 1]"),
        ("1/x", "[-1, 1]"),
        ("x^-pi", "[0, 1]"),
        ("x^(7/3)", "[-1, -1]"),
        ("asin", "[0, 1000001/1000000]"),
        ("tan", "[1, 2]"),
        ("tan", "[0, inf)"),
        ("factorial", "[-1/2, 0]"),
    ],
)
def test_an_input_outside_the_domain_is_refused(name, text):
    with working(64), pytest.raises(Undefined):
        GATES[name][0].enclose(Interval.restore(text))


@pytest.mark.parametrize(
    ("name", "given_", "image"),
    [
        ("sqrt", "[0, 1]", "[0, 1]"),
        ("x^2", "[-1, 2]", "[0, 4]"),
        ("x^7", "(-1, 0]", "(-1, 0]"),
        ("abs", "[-1, 2]", "[0, 2]"),
        ("1/x", "(0, 2]", "[1/2, inf)"),
        ("exp", "(-inf, 0]", "(0, 1]"),
        ("ln", "(0, 1]", "(-inf, 0]"),
        ("threshold", "[-1, 0)", "[0, 0]"),
        ("threshold", "[-1, 0]", "[0, 1]"),
        ("signum", "[0, 0]", "[1, 1]"),
    ],
)
def test_ends_are_exact_where_balls_would_blur_them(name, given_, image):
    with working(64):
        assert GATES[name][0].enclose(Interval.restore(given_)) == Interval.restore(image)


def test_saturated_gates_stay_finite():
    with working(64):
        for name in ("sigmoid", "tanh", "erf", "atan"):
            assert NAMED[name].enclose(LINE).is_bounded
            assert NAMED[name].enclose(Interval(fmpq(-(10**30)), fmpq(2**128))).is_bounded
        assert NAMED["exp"].enclose(Interval.point(fmpq(2**128))).upper == INF


@given(st.integers(-48, 48), st.sampled_from(["sin", "cos", "tan"]))
def test_multiples_of_pi_fold_to_the_true_value(twelfths, name):
    if name == "tan" and twelfths % 12 == 6:
        assert formula(f"tan({twelfths}*pi/12)").rational is None
        return
    with working(200):
        found = Interval.around(Balls({}).walk(formula(f"{name}({twelfths}*pi/12)")))
    assert holds(found, value(lambda q: FUNCTIONS[name](q * mpmath.pi), fmpq(twelfths, 12)))
