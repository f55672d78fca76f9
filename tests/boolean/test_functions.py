import pickle
from fractions import Fraction

import numpy as np
import pytest
import sympy
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

import symcirc as sc
from symcirc import boolean
from tests.support import cases, damaged, replayed

F = sc.BooleanFunction
numbers = st.one_of(st.fractions(max_denominator=9), st.integers(-2, 2), st.integers())
tables = st.integers(0, 4).flatmap(lambda d: st.lists(numbers, min_size=2**d, max_size=2**d))


def proved(claim):
    return replayed(claim).verdict == "proved"


def test_families_match_the_stored_tables():
    makers = {
        "address": lambda d: boolean.address(d // 3),
        "and": boolean.conjunction,
        "inner_product": boolean.inner_product,
        "majority": boolean.majority,
        "parity": boolean.parity,
        "phi": boolean.symmetric_bent,
    }
    for case in cases("variation"):
        assert makers[case["name"].rpartition("_")[0]](case["d"]) == F(case["table"])
    tribes = F.from_callable(lambda x: all(x[:2]) or all(x[2:]), 4, values=(-1, 1))
    assert boolean.tribes(2, 2) == tribes
    assert boolean.parity(2, of=[1]).table == [1, 1, -1, -1]


def test_every_source_has_the_same_bit_order():
    a, b, c = sympy.symbols("a b c")
    f = F([0, 1, 0, 0, 0, 1, 0, 0])
    assert f(1, 0, 1) == f([1, 0, 0]) == 1
    same = [
        F(np.array([0.0, 1, 0, 0, 0, 1, 0, 0])),
        F.from_hex("0x22", values=(0, 1)),
        F.from_bits([x % 4 == 1 for x in range(8)], values=(0, 1)),
        F.from_callable(lambda x: x[0] * (1 - x[1]), 3),
        F.from_formula(a & ~b, [a, b, c], values=(0, 1)),
        F.from_formula(sympy.ITE(c, ~(a >> b), sympy.Xor(a, b) & a), values=(0, 1)),
        F.from_formula(a > b, [a, b, c], values=(0, 1)),
        F.from_formula(a * (1 - b), [a, b, c]),
        F.from_formula("relu(x2 - x10) + 0*x11", ["x2", "x10", "x11"]),
        F.from_circuit(f.network("euclidean")),
        F(sc.DecisionTree((0, 0, (1, 1, 0)), d=3)),
        pickle.loads(pickle.dumps(f)),
    ]
    assert set(same) == {f}
    assert f.signs() == F.from_hex("22", values=(1, -1))


@given(tables)
def test_formulas_of_circuits(table):
    f = F(table)
    assert F.from_circuit(f.network().circuit) == f
    square = F.from_circuit(f.network().circuit ** 2 * sc.parse("1/(x0 + 2)"), f.inputs or ["x0"])
    assert square.table[0] == f.table[0] ** 2 / 2


@given(tables, st.integers(0, 17))
def test_norms(table, n):
    f, table = F(table), [Fraction(v) for v in table]
    sums = [Fraction(str(w)) for w in f.walsh()]
    assert proved(f.norm(1) == sum(map(abs, table)))
    assert proved(f.norm("inf") == max(map(abs, table)))
    assert proved(f.norm(2) == sc.sqrt(sum(v * v for v in table)))
    assert proved(f.norm(2, "fourier") == f.norm(2))
    assert proved(f.spectral_norm() == sum(map(abs, sums)) / sc.sqrt(len(table)))
    rest = sorted((w * w for w in sums), reverse=True)[n:]
    assert proved(f.distance(n) == sc.sqrt(sum(rest, Fraction()) / len(table)))
    for i, influence in enumerate(f.influences()):
        total = sum(w * w for u, w in enumerate(sums) if u >> i & 1)
        assert Fraction(str(influence)) == total / len(table) ** 2


@given(st.lists(numbers, min_size=1, max_size=8), st.integers(0, 140))
def test_levels_agree_with_tables(levels, n):
    f = F.from_levels(levels)
    g = F(f.table)
    assert (f, g.levels, f.walsh(), f.influences()) == (g, levels, g.walsh(), g.influences())
    assert f.dot(f) == f.dot(g) == g.dot(g)
    for basis in ("fourier", "euclidean"):
        assert f.norm(1, basis).value == g.norm(1, basis).value
        assert f.distance(n, basis).value == g.distance(n, basis).value


def test_hundreds_of_variables():
    assert boolean.symmetric_bent(300).is_bent()
    assert not boolean.symmetric_bent(301).is_bent()
    assert boolean.parity(501).nonlinearity() == 0
    assert proved(boolean.parity(501).spectral_norm() == sc.sqrt(2**501))
    assert boolean.majority(201)([1] * 101 + [0] * 100) == 1


def test_values():
    f = F([1, 2, 3, 4])
    assert f.communication_matrix().tolist() == [[1, 3], [2, 4]]
    assert (2 - f * "1/2" + f).table == ["5/2", 3, "7/2", 4]
    assert (f.levels, f.is_bent(), f.norm(1).value) == (None, False, fmpq(10))
    assert float(f.norm(2)) == pytest.approx(30**0.5)
    assert repr(pickle.loads(pickle.dumps(f.norm(2)))) == "<l2 norm: sqrt(30)>"


@pytest.mark.parametrize(
    ("job", "message"),
    [
        (lambda: F([1, 2, 3]), "3 values, which is not a power of two"),
        (lambda: F([]), "0 values"),
        (lambda: F([True, False]), "from_bits"),
        (lambda: F(np.array([True, False])), "from_bits"),
        (lambda: F(np.ones((2, 2))), "shape"),
        (lambda: F([1, float("nan")]), "entry 1"),
        (lambda: F([1, "sqrt(2)"]), "entry 1"),
        (lambda: F({1, 2}), "in order"),
        (lambda: F(7), "list or an array"),
        (lambda: F("0110"), "from_hex"),
        (lambda: F.from_hex("8"), "false and true"),
        (lambda: F.from_hex("8g", (0, 1)), "place 2"),
        (lambda: F.from_hex("888", (0, 1)), "power of two"),
        (lambda: F.from_bits([0, 2], (0, 1)), "entry 1"),
        (lambda: F.from_levels([]), "at least one"),
        (lambda: F.from_formula("exp(x)"), "not rational"),
        (lambda: F.from_formula("1/x"), "not rational|undefined|zero"),
        (lambda: F.from_formula("x + y", ["x"]), "left out"),
        (lambda: F([0, 1]).nonlinearity(), "signs"),
        (lambda: F([0, 0, 0, 1]).is_bent(), "signs"),
        (lambda: F([1, -1]).signs(), "0 and 1"),
        (lambda: F([1, -1]).communication_matrix(), "even"),
        (lambda: F([1, -1])(0, 1), "1 coordinates"),
        (lambda: F([1, -1]).norm(3), "norm is"),
        (lambda: F([1, -1]) + F([1]), "variables"),
        (lambda: boolean.majority(40).walsh(), "limit is 28"),
        (lambda: boolean.majority(10**9), "limit"),
        (lambda: boolean.address(20), "limit"),
        (lambda: boolean.inner_product(3), "even"),
    ],
)
def test_bad_input(job, message):
    with pytest.raises(sc.InputError, match=message):
        job()


@pytest.mark.parametrize(
    "change",
    [
        {"d": 3},
        {"d": -1},
        {"d": 2**60},
        {"bits": 0},
        {"bits": 7},
        {"denominator": "0"},
        {"data": ""},
    ],
)
def test_a_damaged_table_is_invalid(change):
    with pytest.raises(sc.InvalidCertificate):
        sc.check(damaged(F([1, 2, 3, 4]).norm(1), "spectra.norm", f=lambda f: f | change))


def test_false_claims_are_refuted():
    f = F([1, 2, 3, 4, 5, 6, 7, 9])
    assert replayed(f.spectral_norm() < f.spectral_norm().value).verdict == "refuted"
    claim = f.distance(2) <= f.distance(2).value
    assert sc.check(damaged(claim, "spectra.distance", n=1)).verdict == "refuted"
    with pytest.raises(sc.InvalidCertificate):
        sc.check(damaged(claim, "spectra.distance", n=-1))


def test_coordinates():
    f = boolean.Coordinates(["-sqrt(3)", 1, "sqrt(12)/2", -2, 0])
    assert proved(f.norm(1) == "3 + 2*sqrt(3)")
    assert proved(f.norm("inf") == 2)
    assert proved(f.distance(2) == 2)
    assert proved(f.distance(9) == 0)
    assert sc.check(damaged(f.distance(2) <= 2, "coordinates.tail", n=1)).verdict == "refuted"
    with pytest.raises(sc.InvalidCertificate):
        sc.check(damaged(f.distance(2), "coordinates.tail", n=-1))
    with pytest.raises(sc.InputError):
        boolean.Coordinates(["x"])
