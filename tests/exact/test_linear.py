import pickle

import numpy as np
import pytest
import sympy
from flint import fmpq, fmpq_mat, fmpq_poly
from hypothesis import given
from hypothesis import strategies as st

import symcirc as sc
from symcirc.linear import nonsingular, power_matrix
from tests.support import damaged, replayed

numbers = st.builds(fmpq, st.integers(-3, 3), st.integers(1, 4))


@given(st.lists(numbers, min_size=1, max_size=12), st.integers(0, 2))
def test_shifted_powers_multiply_out(p, extra):
    n = len(p) - 1 + extra
    alpha = sc.shifted_powers(p, degree=n)
    assert sum(a * fmpq_poly([i, 1]) ** n for i, a in enumerate(alpha, 1)) == fmpq_poly(p)


def test_the_weights_are_a_sequence():
    alpha = sc.shifted_powers([1, 0, 3])
    assert alpha == ["19/2", -10, "7/2"] == sc.shifted_powers("3*t^2 + 1")
    assert repr(alpha) == "[19/2, -10, 7/2]" and pickle.loads(pickle.dumps(alpha)) == alpha
    assert replayed(sc.equal(alpha.log_size, "log2(19)")).verdict == "proved"
    assert replayed(alpha.coefficient_size < "log2(3)").verdict == "refuted"


@given(st.integers(1, 4), st.data())
def test_a_system_is_solved_unless_singular(n, data):
    rows = st.lists(numbers, min_size=n, max_size=n)
    a, b = [data.draw(rows) for _ in range(n)], data.draw(rows)
    if fmpq_mat(a).det():
        assert (fmpq_mat(a) * fmpq_mat(n, 1, list(sc.solve(a, b)))).entries() == b
    else:
        with pytest.raises(sc.InputError, match="singular: row"):
            sc.solve(a, b)


@pytest.mark.parametrize("kind", [np.array, sympy.Matrix, list])
def test_matrices_of_other_libraries(kind):
    assert sc.solve(kind([[2, 1], [1, 3]]), kind([1, 2])) == ["1/5", "3/5"]


def test_an_unlucky_prime_is_passed_over():
    prime = sympy.nextprime(1 << 30)
    assert sc.solve([[prime, 0], [0, 1]], [1, 1]) == [fmpq(1, prime), 1]
    assert sc.solve([[fmpq(1, prime)]], [1]) == [prime]


def test_sizes():
    x = sc.solve([[1, -1], [0, 2]], ["1/4", "2/3"])
    assert x == ["7/12", "1/3"]
    for size, most in ((x.log_size, 12), (x.matrix_size, 2), (x.right_size, 4)):
        assert replayed(sc.equal(size, sc.log2(most))).verdict == "proved"


@pytest.mark.parametrize(
    ("rule", "change"),
    [
        ("linear.nonsingular", {"matrix": [["1", "2"], ["1/2", "1"]]}),
        ("linear.nonsingular", {"matrix": [["1", "2"], ["3"]]}),
        ("linear.nonsingular", {"matrix": []}),
        ("linear.nonsingular", {"prime": 15}),
        ("linear.nonsingular", {"prime": 3}),
        ("linear.nonsingular", {"prime": 2**89 - 1}),
        ("linear.solution", {"solution": lambda x: x[::-1]}),
        ("linear.solution", {"right": lambda b: b[:1]}),
        ("linear.entry_size", {"part": "weights"}),
    ],
)
def test_a_damaged_solution(rule, change):
    claim = sc.solve([[1, "1/3"], [0, 1]], [1, 2]).log_size <= 9
    with pytest.raises(sc.InvalidCertificate):
        sc.check(damaged(claim, rule, **change))


@pytest.mark.parametrize(
    "change",
    [
        {"weights": lambda a: a[::-1]},
        {"weights": [], "coefficients": []},
        {"coefficients": ["2", "0", "3"]},
        {"coefficients": ["0", "3"]},
    ],
)
def test_damaged_weights(change):
    with pytest.raises(sc.InvalidCertificate):
        sc.check(damaged(sc.shifted_powers([1, 0, 3]), "linear.shifted_powers", **change))


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: sc.solve([[1, 2], [2, 4]], [1, 1]), "row 2 is a combination"),
        (lambda: sc.solve([[0, 0], [2, 4]], [1, 1]), "row 1 is zero"),
        (lambda: sc.solve([[1, 2], [2]], [1, 1]), "row 2 has 1 entries"),
        (lambda: sc.solve([[1, 2], [2, "pi"]], [1, 1]), "entry 2 of row 2"),
        (lambda: sc.solve([[1]], [1, 1]), "right side has 2"),
        (lambda: sc.solve([], []), "one or more rows"),
        (lambda: nonsingular(power_matrix([1, -1], [2, 4])), "singular"),
        (lambda: power_matrix([3], ["2^60"]), "too many bits"),
        (lambda: sc.shifted_powers([]), "nothing in the coefficients"),
        (lambda: sc.shifted_powers("abs(x)"), "knot at 0"),
        (lambda: sc.shifted_powers("exp(x)"), "not a polynomial"),
        (lambda: sc.shifted_powers([1, 2], degree=0), "at least 1"),
        (lambda: sc.shifted_powers([1], degree=10**9), "too many rows"),
    ],
)
def test_bad_input(attempt, message):
    with pytest.raises(sc.InputError, match=message):
        attempt()


def test_a_solution_has_an_entry_for_each_column():
    with pytest.raises(sc.InvalidCertificate):
        sc.check(damaged(sc.solve([[1, 0], [0, 1]], [1, 0]), "linear.solution", solution=["1"]))
