import random

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import symcirc as sc
from symcirc.kernel import constants
from symcirc.kernel.monomials import cancelled


@pytest.mark.parametrize(
    ("constant", "sign"),
    [
        ("2/sqrt(pi) - 2*pi^(-1/2)", 0),
        ("sqrt(pi)*sqrt(pi) - pi", 0),
        ("pi*(0/pi + 1/pi) - 1", 0),
        ("sqrt((1 - pi)^2) - (1 - pi)", 1),
    ],
)
def test_signs(constant, sign):
    assert constants.sign(sc.parse(constant).node) == sign


def constant(rng, depth):
    if not depth:
        return rng.choice(["pi", "(-pi)", "cos(2)", "e", "2", "(-3)", "(1 - pi)", "sin(pi)"])
    a, b = constant(rng, depth - 1), constant(rng, rng.randrange(depth))
    power = rng.choice(["2", "-1", "-2", "3", "1/2", "-1/2", "2/3", "3/2"])
    return rng.choice([f"({a}*{b})", f"({a}*{a})", f"({a})^({power})", f"(({a})^2)^({power})"])


@given(st.integers(0, 10**9))
def test_cancelling_keeps_the_value(seed):
    try:
        f = sc.parse(constant(random.Random(seed), 3))
        value = f.enclose()
    except sc.SymcircError:
        assume(False)
    assert sc.Circuit(cancelled(f.node)).enclose().meet(value)
