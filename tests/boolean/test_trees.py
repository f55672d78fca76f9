import pickle

import numpy as np
import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

import symcirc as sc
from symcirc.kernel import tree as kernel
from symcirc.kernel.rules import trees as rules
from symcirc.quantity import Quantity
from tests.support import damaged, replayed

T = sc.DecisionTree
leaves = st.one_of(st.fractions(-9, 9, max_denominator=7), st.integers())
roots = st.recursive(leaves, lambda t: st.tuples(st.integers(0, 4), t, t), max_leaves=25)


def walk(root, x):
    while isinstance(root, tuple):
        root = root[1 + x[root[0]]]
    return root


def proved(claim):
    return claim.certificate.verdict == "proved"


@given(roots)
def test_against_the_truth_table(root):
    tree, f = T(root, d=5), sc.BooleanFunction.from_callable(lambda x: walk(root, x), 5)
    assert sc.BooleanFunction(tree) == f
    assert [tree([x >> i & 1 for i in range(5)]) for x in range(32)] == list(f.table)
    assert tree.walsh() == {u: w for u, w in enumerate(f.walsh()) if w}
    assert proved(tree.spectral_norm() == f.spectral_norm())
    assert proved(tree.norm(2) == f.norm(2))
    assert tree.norm("inf").value == f.norm("inf").value
    assert tree.least_size().value == min(map(abs, f.table))
    bounds = rules.jumps(tree.tree).claim
    assert proved(f.spectral_norm() <= bounds.upper)
    assert proved(f.spectral_norm() >= bounds.lower)
    assert replayed(tree.sharper_bound()).verdict == "proved"
    if tree.least_size().value:
        assert replayed(tree).verdict == "proved"


def test_many_variables_against_the_leaves():
    tree, expected = T.random(150, depth=9, d=200, seed=1), {}
    pending, values = [{0: fmpq(2**200)}], iter(tree.tree.leaves)
    for test in tree.tree.tests:
        indicator = pending.pop()
        if test == kernel.LEAF:
            value = next(values)
            for u, c in indicator.items():
                expected[u] = expected.get(u, 0) + c * value
            continue
        halves = {u: c / 2 for u, c in indicator.items()}
        pending += [halves | {u | 1 << test: s * c for u, c in halves.items()} for s in (-1, 1)]
    assert tree.walsh() == {u: c for u, c in expected.items() if c}
    assert tree.spectral_norm().value == sum(map(abs, expected.values())) / 2**100


def test_a_thousand_leaves():
    tree = pickle.loads(pickle.dumps(T.random(1000, depth=12, d=200)))
    assert (tree.size, tree.depth, replayed(tree).verdict) == (1000, 12, "proved")
    assert isinstance(tree.spectral_norm().value, fmpq)


def test_a_deep_tree_gets_bounds():
    root = 1
    for i in range(1000):
        root = (i + 1, root, (0, 2, i + 1))
    tree = T(root)
    assert replayed(tree).verdict == "proved"
    with pytest.raises(sc.InputError, match="only bounds"):
        float(tree.spectral_norm())
    with pytest.raises(sc.LimitError):
        tree.walsh()


def test_rows_with_one_hash_are_kept_apart():
    def mixed(word):
        for _ in range(2):
            word = word * 0x9E3779B97F4A7C15 % 2**64
            word ^= word >> 32
        return word

    sets = np.array([[1, 0], [2, mixed(1) ^ mixed(2)], [1, 0]], np.uint64)
    order, starts = kernel._grouped(sets)
    assert sorted(sorted(run) for run in np.split(order, starts[1:])) == [[0, 2], [1]]


@pytest.mark.parametrize(
    ("job", "message"),
    [
        (lambda: T((0, 1)), "2 parts"),
        (lambda: T((-1, 1, 2)), "number of a variable"),
        (lambda: T((3, 1, 2), d=3), "at least 4"),
        (lambda: T((0, 1, "x")), "not a rational"),
        (lambda: T((10**9, 1, 2)), "limit"),
        (lambda: T((0, 0, 1)).spectral_bound(), "value 0"),
        (lambda: T.random(9, 3, 5), "cannot have 9"),
        (lambda: sc.BooleanFunction(T((99, 1, 2))), "limit"),
    ],
)
def test_bad_input(job, message):
    with pytest.raises(sc.InputError, match=message):
        job()


@pytest.mark.parametrize("rule", ["trees.measure", "trees.jumps"])
def test_damage_and_false_claims(rule):
    tree = T((0, (1, 1, 2), (1, 4, -3))) if rule == "trees.measure" else T((0, (1, 1, 2), 4))
    claim = tree.spectral_norm() <= Quantity.of(tree.spectral_norm().value)
    larger = damaged(claim, rule, tree=lambda t: t | {"leaves": ["9", *t["leaves"][1:]]})
    assert sc.check(larger).verdict == "refuted"
    for change in ({"d": 1}, {"d": 2**60}, {"tests": []}, {"tests": [-1] * 3}, {"leaves": ["1"]}):
        with pytest.raises(sc.InvalidCertificate):
            sc.check(damaged(claim, rule, tree=lambda t, change=change: t | change))
