"""Small requests for much work are refused before it is done."""

import pytest
from flint import fmpq, fmpz_poly

import symcirc as sc
from symcirc.kernel.effort import Allowance, spend
from symcirc.kernel.gates import ABS, SIN, THRESHOLD, Formula
from symcirc.kernel.graph import X
from symcirc.kernel.interval import LINE, Box, Interval
from symcirc.kernel.rules import pieces as rules
from symcirc.kernel.work import USUAL, Meter, gcd, metered

BOX = Box({"x": LINE})
x = fmpz_poly([0, 1])


def test_every_meter_counts_against_the_step():
    with metered(100), pytest.raises(sc.LimitError):
        for _ in range(3):
            Meter().spend(40)
    with metered(100), pytest.raises(sc.LimitError):
        spend(101)
    with Allowance(int), pytest.raises(sc.LimitError):
        for _ in range(3):
            Meter().spend(USUAL)


@pytest.mark.parametrize("lead", [1, 2**61 - 1])
def test_only_a_common_factor_is_dear(lead):
    common = (lead * x + 3**100_000) ** 3
    with metered(100_000):
        assert gcd(common, common) == common
        assert gcd((x + 3**100_000) ** 3, x**2 + 1) == 1
        with pytest.raises(sc.LimitError):
            gcd(common * (x + 1), common * (x + 2))


def test_a_difference_of_long_quotients():
    box = Box({"x": Interval(fmpq(1), fmpq(2))})
    f, g = (rules.pieces(((X + 2**4000) * (X + k)) ** -40, box, USUAL) for k in (1, 2))
    with pytest.raises(sc.LimitError):
        rules.same(f, g, USUAL)


@pytest.mark.parametrize(
    ("start", "step"),
    [(X**2 - 2, lambda u: ABS(2 * u - 1)), (X, lambda u: 2 * u - THRESHOLD(2 * u - 1))],
    ids=["irrational knots", "jumps"],
)
def test_slow_pieces_cost_more(start, step):
    for _ in range(9):
        start = step(start)
    with pytest.raises(sc.LimitError):
        rules.pieces(start, BOX, 20_000)


def test_writing_out_formulas_is_paid_for():
    f = X + SIN(X)
    for _ in range(8):
        f = Formula(f)(Formula(f)(X) / 2)
    with pytest.raises(sc.LimitError):
        rules.rational_parts(f, BOX, 50_000)
