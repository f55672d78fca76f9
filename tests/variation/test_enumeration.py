import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from symcirc.boolean import inner_product
from symcirc.kernel import enumeration, halfspace, walsh
from symcirc.search.separate import separate
from tests.variation.counting import A000609, all_tables, by_small_weights, count_by_orbits

SMALL = {d: by_small_weights(d) for d in range(5)}


def units(least, most, size=40):
    weight = st.integers(-size, size)
    return st.lists(weight, min_size=least + 1, max_size=most + 1).map(tuple)


@pytest.mark.parametrize("d", range(8))
def test_counts_match_the_oeis(d):
    assert count_by_orbits(d) == A000609[d]


@pytest.mark.parametrize("d", range(5))
def test_the_tables_are_those_of_small_weights(d):
    assert len(SMALL[d]) == A000609[d]
    assert np.array_equal(all_tables(d), SMALL[d])


def test_the_diagram_for_eight_variables_has_every_regular_self_dual_function():
    paths = [1]
    for _, low, high in enumeration.diagram(8).nodes[1:]:
        paths.append(paths[low] + paths[high])
    assert paths[-1] == 319_124


@given(units(5, 8))
def test_any_half_space_is_met_under_the_ordering_of_its_weights(unit):
    d = len(unit) - 1
    g = halfspace.table(unit, d).astype(int)
    signed = [*unit[:-1], 2 * unit[-1] + sum(unit[:-1]) + 1]
    order = np.argsort(-np.abs(signed), kind="stable")[None]
    found = list(enumeration.exceeding(g, 2**d - 1, order, 28))
    assert np.array_equal(np.concatenate(found), [g])


@given(st.data(), st.integers(0, 4), st.sampled_from([1, 10, 2**20, 2**40, 2**62, 2**200]))
def test_exactly_the_tables_above_a_bound_are_found(data, d, size):
    entry = st.builds(lambda a, b: a * size + b, st.integers(-3, 3), st.integers(-1, 1))
    h = np.array(data.draw(st.lists(entry, min_size=1 << d, max_size=1 << d)), object)
    bits = data.draw(st.sampled_from([8, 28, 59, 300]))
    best, orders = max(SMALL[d] @ h), enumeration.orderings(h)
    assert not list(enumeration.exceeding(h, best, orders, bits))
    if best:
        found = np.concatenate(list(enumeration.exceeding(h, best - 1, orders, bits)))
        assert set(found @ h) == {best}


def test_symmetries_leave_one_ordering_of_each_coset():
    assert len(enumeration.orderings(inner_product(8).cube.table())) == 945
    assert len(enumeration.orderings(walsh.weights(6))) == 7
    cycle = halfspace.points(5)
    edges = (cycle * np.roll(cycle, 1, axis=1)).sum(axis=1)
    assert len(enumeration.orderings(edges)) == 720 // 10


@given(units(0, 9))
def test_a_half_space_has_no_crossings_and_gets_weights(unit):
    d = len(unit) - 1
    g = halfspace.table(unit, d)
    assert not len(halfspace.crossings(g > 0))
    assert np.array_equal(halfspace.table(separate(g), d), g)
    assert np.array_equal(halfspace.table(halfspace.negated(unit), d), -g)
    sums = halfspace.orbit_sums(g[None], walsh.weights(d))[0]
    assert halfspace.level_sums(unit, d).tolist() == sums.tolist()


def test_other_tables_have_crossings_and_get_no_weights():
    x = halfspace.points(4).T
    for true in (x[0] ^ x[1], x[0] & x[1] | x[2] & x[3]):
        assert len(halfspace.crossings(true > 0))
        assert separate(2 * true - 1) is None
