"""Each term of a model's error bound, on an input where it alone makes the bound true."""

import numpy as np
import pytest
from flint import fmpq

from symcirc.formats.text import formula as f
from symcirc.kernel.evaluate import value_at
from symcirc.kernel.gates import SIN, Polynomial
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.models import bounds
from symcirc.kernel.models.arithmetic import FLOATS, rational
from symcirc.kernel.models.forms import Form
from symcirc.kernel.models.polynomials import Model, basis
from symcirc.kernel.models.stages import Program, simplified
from symcirc.kernel.models.walk import Walk
from symcirc.kernel.numbers import working


def column(*numbers):
    return np.array(numbers, float)[:, None]


def top(formula, centre, radius):
    program = Program(f(formula), "xy", FLOATS)
    cell = column(*centre), column(*radius)
    [(_, found)] = bounds.bound(program, 2, *cell, np.full(2, np.inf))
    return found[1, 0]


@pytest.mark.parametrize(
    ("formula", "centre", "radius", "reached"),
    [
        ("x", (1, 0), (2.0**-60, 0), "1 + 2^-60"),
        ("2^290*x*y", (2.0**-600, 2.0**-600), (0, 0), "2^-910"),
        ("relu(x)*(y + 5) + relu(x)*(y + 7)", (0, 0), (1, 0), "12"),
    ],
)
def test_a_value_that_is_reached_is_below_the_bound(formula, centre, radius, reached):
    assert rational(top(formula, centre, radius)) >= f(reached).rational


def test_huge_values_give_up_the_cell():
    assert top("2^-290*(2^200*x + 1)*(2^200*y + 1)", (1, 1), (0, 0)) == np.inf
    assert np.isnan(FLOATS.expand(SIN, np.array([2.0**301]), np.ones(1), 1, {}).error)


def test_sums_and_products_of_coefficients_are_rounded():
    assert FLOATS.up(np.ones(1)) > 1 + 2.0**-31
    assert basis(2, 1).highest(column(-1, 1, 2.0**-60), np.zeros(1)) >= 2.0**-60
    third = Model(basis(1, 1), column(1 / 3, 0), 0)
    product, error = third.times(third, 1, FLOATS)
    assert abs(rational(1 / 3) ** 2 - rational(product[0, 0])) <= rational(error[0])


def test_an_irrational_constant_is_known_only_to_the_precision():
    form = Form(f("x + pi"), Box({"x": Interval.point(fmpq(0))}), 0, 8)
    nowhere = np.zeros((0, 1))
    [(_, found)] = bounds.bound(form.program, 1, nowhere, nowhere, np.zeros(2))
    with working(64):
        assert value_at(f("pi"), {}).within(form.values(-found[0, 0], found[1, 0]))


def test_a_jump_that_appears_late_is_not_dropped():
    g = f(" + ".join(f"threshold(x - {k}/8)" for k in range(5)))
    walk = Walk(Program(g, "x", FLOATS), 1, column(0), column(1))
    walk.across[np.flatnonzero(walk.across)[-1]] = False
    found = np.full((2, 1), np.inf)
    bounds._take_cases(walk, found, np.zeros(2))
    assert 5 <= found[1, 0] < np.inf


def test_a_constant_gate_keeps_the_domain_of_its_input():
    assert not simplified(Polynomial([fmpq(1)])(f("ln(x)"))).total
