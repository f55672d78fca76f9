import pickle
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from multiprocessing import get_context

import numpy as np
import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

import symcirc as sc
from symcirc.boolean import (
    correlation,
    inner_product,
    majority,
    parity,
    reduce_support,
    symmetric_bent,
    tribes,
)
from symcirc.kernel import halfspace
from symcirc.search import columns
from symcirc.search.variations import Search, spectral_bound
from tests.support import cases, replayed
from tests.variation.counting import by_small_weights

SMALL = {d: by_small_weights(d) for d in range(5)}
QUICK = [case for case in cases("variation") if case["name"] != "inner_product_8"]


def tables(most, entry=None):
    entry = st.integers(-4, 4) if entry is None else entry
    return st.integers(0, most).flatmap(lambda d: st.lists(entry, min_size=2**d, max_size=2**d))


def signs(d, seed=0):
    return sc.BooleanFunction(np.random.default_rng(seed).choice([-1, 1], 1 << d))


def float_optimum(f, members):
    a = np.array(members, float).T
    return linprog(np.ones(2 * len(members)), A_eq=np.c_[a, -a], b_eq=f).fun


def assert_represents(v, f):
    total = sum((t.weight * t.table.astype(object) for t in v.terms), np.zeros(2**f.d, object))
    assert list(total) == list(f.table)
    assert sum(abs(t.weight) for t in v.terms) <= v.upper


@pytest.mark.parametrize("case", QUICK, ids=lambda case: case["name"])
def test_known_values(case):
    f = sc.BooleanFunction(case["table"])
    v, c = f.variation(), correlation(f)
    assert v.lower == v.upper == fmpq(case["variation"])
    assert c.lower == c.upper == fmpq(case["max_correlation"])
    assert abs(c.unit.table @ np.asarray(f.cube.table(), int)) == c.lower
    assert replayed(v).verdict == replayed(c).verdict == "proved"
    if f.d <= 7:
        assert_represents(v, f)
        assert f.cube.dot(v.dual.cube) == v.lower * correlation(v.dual).upper


@settings(max_examples=30)
@given(tables(3), st.sampled_from(["signum", "heaviside"]))
def test_the_value_is_that_of_the_full_linear_program(table, activation):
    f = sc.BooleanFunction(table)
    v = sc.variation(f, activation=activation)
    members = SMALL[f.d] if activation == "signum" else (SMALL[f.d] + 1) // 2
    assert v.exact
    assert float(v.upper) == pytest.approx(float_optimum(table, members), abs=1e-7)
    assert_represents(v, f)
    assert sc.BooleanFunction.from_circuit(v.network, f.inputs).table == f.table


@settings(max_examples=20)
@given(tables(4, st.sampled_from([0, 1, -1, 10**30, fmpq(1, 10**30), fmpq(-7, 3), 10**400])))
def test_values_that_floats_cannot_tell_apart(table):
    f = sc.BooleanFunction(table)
    v, c = f.variation(), correlation(f)
    assert v.exact
    assert_represents(v, f)
    assert c.lower == c.upper == max(SMALL[f.d].astype(object) @ np.array(table, object))


@pytest.mark.parametrize("d", [5, 6])
def test_random_functions_are_solved_the_same_way_each_time(d):
    v = signs(d).variation()
    assert v.exact
    assert len(v.terms) <= 2**d
    assert_represents(v, signs(d))
    assert replayed(v).json == signs(d).variation().certificate.json


@settings(max_examples=12)
@given(
    st.lists(st.integers(-3, 3), min_size=3, max_size=7).filter(any),
    st.sampled_from(["signum", "heaviside"]),
)
def test_cases_and_enumeration_agree(levels, activation):
    f = sc.BooleanFunction.from_levels(levels).cube
    assert (
        columns.by_cases(f, activation, 999).claim
        == columns.by_enumeration(f, activation, None).claim
    )


def test_cases_that_run_out_still_give_bounds():
    claim = columns.by_cases(symmetric_bent(9).cube, "signum", 2).claim
    assert claim.lower.rational < fmpq(43, 14) <= claim.upper.rational


def test_only_the_variables_that_matter_count():
    x = halfspace.points(12).T
    f = sc.BooleanFunction(1 - 2 * (x[1] & x[7] ^ x[4] & x[11]))
    v = f.variation()
    assert v.lower == v.upper == fmpq(11, 5)
    assert_represents(v, f)
    assert v.dual.d == 12
    assert f.cube.dot(v.dual.cube) > 0


@settings(max_examples=25)
@given(tables(4))
def test_the_spectral_bound_holds(table):
    f = sc.BooleanFunction(table)
    assert spectral_bound(f.cube).claim.upper.rational >= max(SMALL[f.d] @ table)


def test_bounds_past_the_exact_range_hold_inside_it(monkeypatch):
    f = inner_product(8)
    monkeypatch.setattr(Search, "_enumerable", lambda _, g: g.d < 8)
    v, c = f.variation(), correlation(f)
    assert 3 < v.lower < fmpq(847711, 180211) <= v.upper < 7
    assert c.lower <= 84 < c.upper == 174
    assert_represents(v, f)


@pytest.mark.parametrize("activation", ["signum", "heaviside"])
@pytest.mark.parametrize("f", [inner_product(10), tribes(3, 3), signs(9, 1) * 10**30], ids=str)
def test_bounds_past_the_exact_range_come_with_a_network(f, activation):
    v = sc.variation(f, activation=activation)
    assert f.cube.sup() < v.lower < v.upper
    assert_represents(v, f)
    replayed(v)


def test_large_functions_that_are_solved_exactly():
    weighted = halfspace.table((5, -3, 8, 1, 1, 2, -7, 4, 4, 9, 2, 1, 6, 3, -17), 14)
    assert sc.variation(weighted).lower == sc.variation(weighted).upper == 1
    assert majority(301).variation().exact
    assert len(majority(301).variation().terms) == 1
    assert parity(21).variation().lower == parity(21).variation().upper == fmpq(2**20, 184756)
    assert correlation(majority(101)).lower == 2**101


def test_a_network_too_large_to_write_is_refused():
    with pytest.raises(sc.LimitError, match="units in a network"):
        _ = symmetric_bent(40).variation().terms


def test_an_executor_gives_the_same_certificate():
    f = signs(6, 3)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        shared = sc.variation(f, executor=pool)
    assert shared.certificate.json == f.variation().certificate.json


def test_results_pickle_print_and_compare():
    v = pickle.loads(pickle.dumps(inner_product(4).variation()))
    assert repr(v) == "<variation 11/5>"
    assert (v.quantity <= "11/5").certificate.verdict == "proved"
    assert (v.quantity < "11/5").certificate.verdict == "refuted"
    assert repr(pickle.loads(pickle.dumps(sc.variation([2], [[4]])))) == "<variation 1/2>"


@st.composite
def systems(draw, entry=None):
    entry = st.fractions(-4, 4, max_denominator=3) if entry is None else entry
    m = draw(st.integers(1, 4))
    members = draw(st.lists(st.lists(entry, min_size=m, max_size=m), min_size=1, max_size=7))
    weights = draw(st.lists(entry, min_size=len(members), max_size=len(members)))
    return weights, members, list(np.array(weights, object) @ np.array(members, object))


@given(systems())
def test_finite_sets_and_support_reduction(system):
    weights, members, f = system
    v, reduced = sc.variation(f, members), reduce_support(weights, members)
    assert v.exact
    assert float(v.upper) == pytest.approx(float_optimum(f, members), abs=1e-7)
    assert list(map(str, reduced.f)) == list(map(str, f))
    assert sum(map(bool, reduced.weights)) <= np.linalg.matrix_rank(np.array(members, float))
    assert v.upper <= sum(map(abs, reduced.weights))
    assert (reduced.l1 <= sum(map(abs, weights))).certificate.verdict == "proved"
    replayed(v), replayed(reduced)


@given(systems(st.sampled_from([0, 1, -1, 10**20, 10**20 + 1, Fraction(1, 10**400)])))
def test_finite_sets_on_wild_scales(system):
    assert sc.variation(system[2], system[1]).exact


def test_a_finite_set_of_functions():
    assert sc.variation(inner_product(4), SMALL[4]).upper == fmpq(11, 5)
    assert sc.variation(parity(2) * 3, [parity(2), majority(2)]).weights == (3, 0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sc.variation([1, 2, 3]), "power of two"),
        (lambda: sc.variation([1, 2], activation="relu"), "signum"),
        (lambda: sc.variation([1, 2], executor=4), "executor"),
        (lambda: sc.variation(parity(9), exhaustive=True), "limit is 8"),
        (lambda: sc.variation([0, 1], [[1, 0]]), "not in the span"),
        (lambda: sc.variation([1, "1e-30"], [[1, 0]]), "not in the span"),
        (lambda: sc.variation([0, 1], [[1, 0], [1]]), "member 1 has 1"),
        (lambda: sc.variation([0, 1], [[1]]), "f has 2"),
        (lambda: sc.variation([0, 1], []), "empty"),
        (lambda: sc.variation([0, 1], "heaviside"), "must be a list"),
        (lambda: sc.variation([1], [[1]], activation="heaviside"), "not both"),
        (lambda: reduce_support([1, 2], [[1]]), "2 weights for 1"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(sc.InputError, match=message):
        call()


def test_a_symmetric_function_that_needs_more_than_two_weights():
    f = sc.BooleanFunction.from_levels([3, -7, 2, 9, -4, -4, 6, -9, 1, 5])
    v = f.variation()
    assert v.exact
    assert v.upper < columns.by_two_weights(f.cube, fmpq(1)).claim.upper.rational
    replayed(v)
