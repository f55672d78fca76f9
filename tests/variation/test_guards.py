"""The bounds of the rules against all half-spaces, and at the edges of their arithmetic."""

import numpy as np
import pytest
from flint import fmpq, fmpz

import symcirc as sc
from symcirc.kernel import enumeration, halfspace
from symcirc.kernel.cube import CubeFunction
from symcirc.kernel.errors import Rejected
from symcirc.kernel.rules import correlation, variation
from symcirc.search import pricing
from tests.variation.counting import by_small_weights

SMALL = {d: by_small_weights(d) for d in range(5)}


def cube(*table):
    return sc.BooleanFunction(table).cube


def upper(fact):
    return fact.claim.upper.rational


def lower(fact):
    return fact.claim.lower.rational


def tables(d, count, size=9):
    return np.random.default_rng(d).integers(-size, size + 1, (count, 1 << d))


@pytest.mark.parametrize("d", [1, 2, 3, 4])
@pytest.mark.parametrize("denominator", [1, 7])
def test_bounds_on_a_correlation_hold(d, denominator):
    for table in tables(d, 8):
        h = CubeFunction.of(table, denominator)
        best = fmpq(int((SMALL[d] @ table).max()), denominator)
        whole = upper(correlation.spectral(CubeFunction.of(table), 1))
        assert best <= upper(correlation.spectral(h, 1)) <= (whole + 1) / denominator
        assert best <= upper(correlation.spectral(h, 0))
        assert upper(correlation.cases(h, ((),))) == h.l1()
        correlation.share(h, best, 28, 0, 1)
        with pytest.raises(Rejected):
            correlation.share(h, best - fmpq(1, 100), 28, 0, 1)


def test_a_matrix_with_rows_that_sum_to_zero():
    assert upper(correlation.spectral(cube(1, -1, 1, -1), 0)) >= 4


def test_the_parts_cover_every_ordering(monkeypatch):
    seen = []
    monkeypatch.setattr(enumeration, "exceeding", lambda *given: seen.append(given[2]) or ())
    for part in range(5):
        correlation.share(cube(*range(8)), fmpq(99), 28, part, 5)
    assert len(np.unique(np.concatenate(seen), axis=0)) == 24


def test_shares_give_their_weakest_bound():
    h = cube(1, -1)
    shares = [correlation.share(h, fmpq(2 + part), 28, part, 2) for part in range(2)]
    assert upper(correlation.enumerated(tuple(shares))) == 3


def test_cases_give_their_weakest_bound():
    assert upper(correlation.cases(cube(-1, 1), (1, (), ((1, 0, fmpz(1)),)))) == 2


def test_rounding_may_move_every_entry():
    """Each entry loses almost 1 to rounding, and the bound is just under the sum."""
    h = np.full(16, 15 * 2**20 - 1)
    found = enumeration.exceeding(h, int(h.sum()) - 1, enumeration.orderings(h), 8)
    assert (np.concatenate(list(found)) == 1).all()


@pytest.mark.parametrize("size", [7, 15, 31, 63, 127])
def test_narrow_tables_do_not_wrap(size):
    peaked = np.eye(8, dtype=int) * (size - 5) + np.eye(8, k=1, dtype=int) * -5
    for h in np.r_[tables(3, 12, size), peaked].astype(np.int8):
        best = int((SMALL[3] @ h).max())
        found = enumeration.exceeding(h, best // 2, enumeration.orderings(np.arange(8)), 28)
        wanted = SMALL[3][SMALL[3] @ h > best // 2]
        assert np.array_equal(np.unique(np.concatenate(list(found)), axis=0), wanted)


def test_batches_lose_nothing(monkeypatch):
    prices = enumeration.Prices(np.zeros(32, int))
    orders = enumeration.orderings(np.arange(32))[:100]
    assert sum(map(len, enumeration._pairs_reaching(prices, orders, 0))) == 100 * 64
    monkeypatch.setattr(enumeration, "_BATCH", 5)
    paths = prices.reaching(orders[:3], np.arange(3), np.array(0))
    assert sum(len(chosen) for chosen, _ in paths) == 3 * 21


def test_a_symmetry_holds_at_every_point():
    assert len(halfspace.symmetries(np.arange(64) == 33)) == 2 * 24


def test_level_sums_do_not_wrap():
    assert sum(halfspace.level_sums((0,) * 81, 80).tolist()) == 2**80
    with pytest.raises(Rejected):
        halfspace.level_sums((2**62, 2**62, 0), 2)


@pytest.mark.parametrize(
    ("entry", "d", "squarings"), [(2**26 + 1, 2, 0), (2**13, 2, 1), (2**21, 22, 0)]
)
def test_products_that_may_round_or_wrap_are_rejected(entry, d, squarings):
    with pytest.raises(Rejected):
        correlation.spectral(CubeFunction.of(np.full(2**d, entry)), squarings)


def test_near_ties_are_spread_over_more_parts(monkeypatch):
    h = cube(2**40, -(2**40), *range(14))
    best = fmpq(int((SMALL[4] @ h.table()).max()))
    monkeypatch.setattr(enumeration, "CLOSE", type(enumeration.CLOSE)("near ties", 200))
    assert len(pricing.enumerate_below(h, best, None).premises) > 1


def test_a_heaviside_dual_with_a_negative_sum():
    f = cube(-1, -1, -1, 0)
    assert lower(variation.dual(f, "heaviside", correlation.l1(f))) == 1


def test_ladders_and_parities():
    assert upper(variation.ladder(cube(-100, 100), (1,))) == 100
    assert upper(variation.ladder(cube("1/3", 1), (1,))) == 1
    assert upper(variation.parities(cube(1, 1))) == 1
    assert upper(variation.heaviside(variation.ladder(cube(-1, 1), (1,)))) == 2


@pytest.mark.parametrize("d", [1, 2, 3, 4, 5])
def test_majority_meets_the_bound_from_edges(d):
    f = CubeFunction.of(halfspace.table((*(2,) * d, -d), d))
    assert lower(variation.boundary(f)) == 1


def test_restrictions():
    assert variation.restriction(cube(1, 2, 3, 4), (1, None)).values() == (2, 4)
    levels = sc.BooleanFunction.from_levels([1, 2, 3, 4]).cube
    assert variation.restriction(levels, (1, None, 1)).values() == (3, 4)
    part = variation.ladder(cube(0), ())
    assert variation.subcube(cube(0, 9, 0, 9), (0, 0), part).claim.upper is None
