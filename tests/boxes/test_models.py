"""Each model holds the function that it stands for."""

import numpy as np
import pytest
from flint import arb, fmpq
from hypothesis import given
from hypothesis import strategies as st

import symcirc as sc
from symcirc.kernel.errors import Rejected
from symcirc.kernel.evaluate import Balls, value_at
from symcirc.kernel.gates import NAMED, Power, TwoPiece
from symcirc.kernel.graph import constant
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.models.arithmetic import FLOATS, rational
from symcirc.kernel.models.bounds import bound
from symcirc.kernel.models.forms import Form
from symcirc.kernel.models.stages import Program, simplified
from symcirc.kernel.models.walk import Walk
from symcirc.kernel.numbers import working
from tests.boxes.circuits import circuit

SMOOTH = [gate for gate in NAMED.values() if not isinstance(gate, TwoPiece)]
SMOOTH += [Power(constant(q)) for q in (fmpq(-1), fmpq(1, 3), fmpq(-5, 2), fmpq(70))]
SEEDS = st.integers(0, 10**6)


def points(random, n):
    """Corners, the centre and inner points of [-1, 1]^n."""
    return np.vstack(
        [random.choice([-1.0, 1.0], (3, n)), np.zeros(n), random.uniform(-1, 1, (3, n))]
    )


def value(f, names, centre, radius, t):
    at = [
        rational(c) + rational(r) * rational(s) for c, r, s in zip(centre, radius, t, strict=True)
    ]
    with working(400):
        return value_at(f, dict(zip(names, at, strict=True)))


@pytest.mark.parametrize("gate", SMOOTH, ids=str)
@pytest.mark.parametrize("order", [1, 4, 9])
def test_a_gate_is_within_the_error_of_its_expansion(gate, order):
    random = np.random.default_rng(order)
    c = random.normal(size=60) * 2.0 ** random.integers(-12, 5, 60)
    r = 2.0 ** random.uniform(-50, 2, 60) * np.minimum(abs(c), 1)
    with np.errstate(all="ignore"):
        series, unit, error = FLOATS.expand(gate, c, r, order, {})
    error = FLOATS.up(error)
    assert np.isfinite(error).sum() >= 15
    for k in np.flatnonzero(np.isfinite(error)):
        for t in (-1, 0, 0.7, 1):
            with working(2000):
                w = arb(r[k]) * t
                model = (
                    sum(
                        a * (w / unit[k].item()) ** j
                        for j, a in enumerate(series[1:, k].tolist(), 1)
                    )
                    if t
                    else 0
                )
                assert (
                    abs(gate.ball(c[k].item() + w) - model - series[0, k].item()) <= error[k].item()
                )


@given(SEEDS, st.integers(2, 4), st.integers(1, 5))
def test_float_models_and_bounds_hold_the_function(seed, n, order):
    f, random = circuit(seed, n), np.random.default_rng(seed)
    program = Program(f.node, f.inputs, FLOATS)
    centres = random.integers(-8, 9, (n, 8)) / 8
    radii = 2.0 ** -(np.array([1, 2, 3, 5, 8, 16, 30, 50]) + random.integers(0, 2, (n, 8)))
    [(walk, bounds)] = bound(program, order, centres, radii, np.full(2, -np.inf))
    finite = np.flatnonzero(np.isfinite(walk.error))
    assert len(finite) and np.isfinite(bounds[:, finite]).all()
    for k in finite:
        for t in points(random, n)[2:5]:
            true = value(f.node, f.inputs, centres[:, k], radii[:, k], t)
            assert true.within(Interval(-rational(bounds[0, k]), rational(bounds[1, k])))
            model = sum(
                rational(c) * np.prod([fmpq(1), *(rational(t[i]) for i in factors)])
                for c, factors in zip(walk.polynomial[:, k], walk.basis.factors, strict=True)
            )
            assert (true - Interval.point(model)).magnitude <= rational(walk.error[k])


@given(SEEDS, st.integers(1, 7), st.sampled_from([2, 5, 40]), st.sampled_from([24, 200]))
def test_ball_expansions_hold_the_function(seed, order, depth, precision):
    f, random = circuit(seed, size=4), np.random.default_rng(seed)
    centre, radius = random.integers(-8, 9, 2) / 8, np.full(2, 2.0**-depth)
    sides = [
        Interval(rational(c - r), rational(c + r)) for c, r in zip(centre, radius, strict=True)
    ]
    try:
        form = Form(f.node, Box(dict(zip(f.inputs, sides, strict=True))), order, precision)
    except Rejected:
        assert depth < 40
        return
    assert form.rest.is_bounded
    at = points(random, 2)
    [(_, bounds)] = bound(form.program, 1, at.T, 0 * at.T, np.full(2, np.inf))
    for t, (below, above) in zip(at, bounds.T, strict=True):
        assert value(f.node, f.inputs, centre, radius, t).within(form.values(-below, above))


@given(SEEDS)
def test_simplifying_keeps_the_function(seed):
    f = circuit(seed).node
    with working(200):
        at = Balls({"x": arb(fmpq(1, 31)), "y": arb(fmpq(-17, 29))})
        assert abs(at.walk(f) - at.walk(simplified(f))) < 1e-40


def test_errors_that_cancel_are_not_added_up():
    f = sc.parse("sin(relu(x + y)) - atan(relu(x + y))")
    walk = Walk(Program(f.node, "xy", FLOATS), 3, np.zeros((2, 1)), np.full((2, 1), 2.0**-10))
    assert walk.error < walk.errors[-1] / 100


@pytest.mark.parametrize(
    "formula",
    ["0*ln(x - y)", "threshold(1/(x - y))", "tanh(exp(2^20*x))*y", "relu(-1 - sqrt(x - y))"],
)
def test_trouble_at_an_inner_node_cannot_vanish(formula):
    program = Program(sc.parse(formula).node, "xy", FLOATS)
    cell = np.full((2, 1), 0.5), np.full((2, 1), 0.25)
    [(_, bounds)] = bound(program, 2, *cell, np.zeros(2))
    assert np.isposinf(bounds).all()


def test_rounding_and_underflow_are_counted():
    for formula in (
        "(x + 2^-80)*(y + 1) - x*y - x",
        "(2^-290*x)*sin(2^-290*y + 2^-1100) + 2^-2000",
    ):
        f, centre = sc.parse(formula), np.array([0.3, 0.7])
        program = Program(f.node, "xy", FLOATS)
        [(_, bounds)] = bound(program, 2, centre[:, None], np.zeros((2, 1)), np.zeros(2))
        true = value(f.node, "xy", centre, np.zeros(2), np.zeros(2))
        assert true.within(Interval(-rational(bounds[0, 0]), rational(bounds[1, 0])))
