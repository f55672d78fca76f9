import pickle
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import symcirc as sc
from proofs.kurkova_savicky_hlavackova import lemma_3_5
from symcirc.kernel.errors import Rejected
from symcirc.kernel.rules import lindsey as rules
from symcirc.kernel.rules.cite import cite
from symcirc.kernel.signs import SignMatrix
from tests.support import damaged, replayed

H = sc.HadamardMatrix


@pytest.mark.parametrize("q", [3, 5, 7, 9, 13, 25, 27, 49, 81, 243])
def test_paley(q):
    m = np.asarray(H.paley(q))
    assert len(m) == (q + 1 if q % 4 == 3 else 2 * q + 2)
    assert (m @ m.T == len(m) * np.eye(len(m))).all()


def test_every_order_up_to_88():
    assert all(H.of_order(n).order == n for n in (1, 2, *range(4, 92, 4)))
    assert H(sc.boolean.inner_product(6).communication_matrix()) == H.sylvester(8)
    assert H(str(H.paley(7))) == H(str(H.paley(7)).split()) == H.paley(7)


@pytest.mark.parametrize(
    "matrix", [H.sylvester(1), H.sylvester(4), H.paley(7), H([[-1, 1], [1, 1]]), H([[-1]])]
)
def test_equalities_against_brute_force(matrix):
    m, n = np.asarray(matrix), matrix.order
    sets = [s for k in range(1, n + 1) for s in combinations(range(n), k)]
    chosen = np.array([[i in s for i in range(n)] for s in sets], int)
    room = n * np.outer(chosen.sum(1), chosen.sum(1)) - (chosen @ m @ chosen.T) ** 2
    result = pickle.loads(pickle.dumps(sc.lindsey(matrix)))
    assert room.min() >= 0
    assert set(result.equalities) == {(sets[a], sets[b]) for a, b in np.argwhere(room == 0)}
    assert sum(result.equality_counts.values()) == len(result.equalities)
    assert (replayed(result).scope, result.certificate.cited) == ("exhaustive", ())


def test_order_16_counts_subspaces():
    counts = sc.lindsey(H.sylvester(16)).equality_counts
    assert counts == {(1, 16): 1, (2, 8): 15, (4, 4): 35, (8, 2): 15, (16, 1): 1}


def test_large_orders_cite_cauchy_schwarz():
    certificate = replayed(sc.lindsey(H.sylvester(1024)))
    assert certificate.verdict == "proved"
    assert certificate.cited[0].startswith("Cauchy-Schwarz")


@given(st.sets(st.integers(0, 11)), st.sets(st.integers(0, 11)))
def test_given_sets(rows, columns):
    m = np.asarray(H.paley(11))
    result = sc.lindsey(m, rows, columns)
    assert result.sum == sum(int(m[a, b]) for a in rows for b in columns)
    assert result.equality == (result.sum**2 == 12 * len(rows) * len(columns))
    assert replayed(result).verdict == "proved"
    assert (result.quantity < abs(result.sum)).certificate.verdict == "refuted"


@pytest.mark.parametrize(
    ("job", "message"),
    [
        (lambda: H([[1, 1], [1, 1]]), "not Hadamard: rows 0 and 1"),
        (lambda: H([[1, 1], [1, 0]]), "row 1.*column 1 holds 0"),
        (lambda: H([[1, 1], [1]]), "row 1.*1 entries"),
        (lambda: H([]), "empty"),
        (lambda: H(4), "list or an array"),
        (lambda: H.sylvester(12), "power of two"),
        (lambda: H.sylvester(2**40), "limit"),
        (lambda: H.paley(15), "prime power"),
        (lambda: H.of_order(6), "multiple of 4"),
        (lambda: H.of_order(92), "give the rows"),
        (lambda: sc.lindsey(H.sylvester(4), [4], [0]), "no row 4"),
        (lambda: sc.lindsey(H.sylvester(4), [0], [1, 1]), "column 1 is listed twice"),
        (lambda: sc.lindsey(H.sylvester(4), [-1], [0]), "row number"),
        (lambda: sc.lindsey(H.sylvester(4), [0]), "both"),
        (lambda: sc.lindsey(H.sylvester(32), exhaustive=True), "limit is 20"),
        (lambda: sc.lindsey(H.sylvester(32)).equalities, "exhaustive"),
    ],
)
def test_bad_input(job, message):
    with pytest.raises(sc.InputError, match=message):
        job()


def test_rules_refuse_other_matrices_and_citations():
    ones, cited = SignMatrix.of(np.ones((4, 4))), cite("Cauchy-Schwarz")
    for job in (
        lambda: rules.enumerated(ones),
        lambda: rules.orthogonal(ones, cited),
        lambda: rules.submatrix(ones, (0,), (0,)),
        lambda: rules.orthogonal(H.sylvester(4).signs, cite("Taylor's remainder")),
    ):
        with pytest.raises(Rejected):
            job()


@pytest.mark.parametrize(
    "change",
    [
        {"rows": [0, 0]},
        {"rows": [-1]},
        {"columns": [4]},
        {"matrix": lambda m: m | {"order": 5}},
        {"matrix": lambda m: m | {"order": -4}},
        {"matrix": lambda m: m | {"data": "AAA="}},
    ],
)
def test_damage(change):
    with pytest.raises(sc.InvalidCertificate):
        sc.check(damaged(sc.lindsey(H.sylvester(4), [0], [1]), "lindsey.submatrix", **change))


def test_the_statement_fails_for_a_spoiled_matrix(monkeypatch):
    spoiled = H.sylvester(4)
    spoiled.signs = SignMatrix.of(np.ones((4, 4)))
    monkeypatch.setitem(lemma_3_5.SMALL, "Sylvester 1", spoiled)
    with pytest.raises(sc.InputError, match="not Hadamard"):
        list(lemma_3_5.lindsey())
