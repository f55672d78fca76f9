"""The kernel's arithmetic at the edge of each machine type, and arguments that no search gives."""

from itertools import product

import numpy as np
import pytest
from flint import fmpq, fmpz

import symcirc as sc
from symcirc.kernel import walsh
from symcirc.kernel.cube import CubeFunction
from symcirc.kernel.errors import Rejected
from symcirc.kernel.gates import Polynomial, TwoPiece
from symcirc.kernel.graph import order, substitute
from symcirc.kernel.interval import Interval
from symcirc.kernel.lattice import Lattice
from symcirc.kernel.rules import coordinates, spectra, trees
from symcirc.kernel.tree import Tree

F = sc.BooleanFunction
EDGES = [2**k + e for k in (6, 7, 15, 23, 24, 31, 52, 53, 62, 63, 127) for e in (-1, 0, 1)]


def node(text):
    return sc.parse(text).node


def value(fact):
    return fact.claim.upper.rational


@pytest.mark.parametrize("n", EDGES)
def test_tables_at_the_edge_of_a_type(n):
    f = F([n, -n])
    assert (f.table, (f + f).table) == ([n, -n], [2 * n, -2 * n])
    assert (F([n - 3, 0]) + F([n - 3, 0])).table == [2 * n - 6, 0]
    assert f.dot(f) == 2 * n * n
    assert F([n] * 4).dot(F([1, 1, 1, 1])) == 4 * n
    assert F([fmpq(n, 3), fmpq(-n, 3)]) * 3 == f


def test_an_inner_product_of_just_two_to_the_63():
    assert walsh.dot(a := np.full(2, 2**31), a) == 2**63


@pytest.mark.parametrize("bits", [8, 16, 32, 64, 128])
def test_the_least_integer_of_a_width(bits):
    least = -(2 ** (bits - 1))
    f = CubeFunction(1, False, bits, least.to_bytes(bits // 8, "little", signed=True) * 2, fmpz(1))
    assert (f.l1(), f.sup(), f.walsh().values()) == (-2 * least, -least, (2 * least, 0))
    assert value(spectra.distance(f, "Euclidean", 1)) == -least


def test_carriers_hold_their_bound():
    for bound in EDGES:
        assert int(np.array([bound], object).astype(walsh.carrier(bound))[0]) == bound


def test_the_name_of_a_table_covers_its_denominator():
    table = 3 * np.arange(32) + 1
    assert str(CubeFunction.of(table, 3)) != str(CubeFunction.of(table))


@pytest.mark.parametrize("n", EDGES)
def test_networks_at_the_edge_of_a_type(n):
    zero = F([0] * 4).cube
    steep = node(f"signum({n - 2}*x0 + {n - 3}*x1 - 1) + 1")
    assert value(spectra.error(zero, steep, "l1")) == 6
    heavy = node(f"{n - 2}*signum(x0 - x1) + signum(x1 - 1)")
    assert value(spectra.error(zero, heavy, "l1")) == 4 * n - 10


def test_a_layer_is_symmetric_only_if_every_unit_is():
    network = node("signum(x0 + x1 - 1) + signum(x0 - x1)")
    assert value(spectra.error(F([0, 2, 0, 2]).cube, network, "maximum")) == 0


def test_more_terms_than_points_leave_no_distance():
    for f in (F([1, 2, 3, 5]), F.from_levels([1, 2, 3])):
        assert value(spectra.distance(f.cube, "Euclidean", 5)) == 0


def test_the_largest_coordinate_that_is_left():
    vector = tuple(map(node, ["3", "-1", "2"]))
    assert [value(coordinates.tail(vector, "maximum", n)) for n in range(5)] == [3, 2, 1, 0, 0]


def tree(d, tests, *leaves):
    return Tree(d, tests, tuple(map(fmpq, leaves)))


@pytest.mark.parametrize(
    "job",
    [
        lambda: tree(1, (-1, 0, -1), 1, 2),
        lambda: tree(1, (-2, -1, -1), 1, 2),
        lambda: tree(-1, (-1,), 1),
        lambda: tree(1, (0, -1), 1),
        lambda: tree(1, (-1,), 1, 2),
        lambda: spectra.error(F([1, 2]).cube, node("relu(x0)"), "l1"),
        lambda: spectra.distance(F([1, 2]).cube, "Euclidean", -1),
        lambda: coordinates.tail((node("0*log(x)"),), "l1", 0),
        lambda: coordinates.tail((node("0*log(-1)"),), "l1", 1),
    ],
)
def test_malformed_arguments_are_rejected(job):
    with pytest.raises(Rejected):
        job()


def test_a_leaf_out_of_reach_is_no_value():
    hidden = tree(1, (0, 0, -1, -1, -1), 1, 9, 2)
    assert value(trees.measure(hidden, "largest size")) == 2


def test_coefficients_of_a_tree_outgrow_its_terms():
    root = leaf = (3, 127, -127)
    for i in range(3):
        root = (i, root, root)
    assert sc.DecisionTree(root).walsh() == {8: 16 * leaf[1]}
    assert sc.DecisionTree((0, (1, 128, -128), (1, 128, -128))).walsh() == {2: 512}


def test_jumps_may_cancel():
    cancelling = tree(2, (0, 1, -1, -1, 1, -1, -1), 1, -1, 1, -1)
    assert trees.jumps(cancelling).claim.lower.rational == 2


def test_long_work_is_refused():
    inner = "erf(" * 25 + "1" + ")" * 25
    near = tuple(node(f"erf({inner} + {17 * k % 31}*exp(-11000))") for k in range(30))
    with pytest.raises(sc.LimitError):
        coordinates.tail(near, "l2", 3)
    long = F.from_levels([3**9000] * 16).cube.by_points()
    with pytest.raises(sc.LimitError):
        long.dot(long)


HALVES = TwoPiece(fmpq(0), [fmpq(1, 2)], [fmpq(1, 3)])
SQUARE = Polynomial([fmpq(0), fmpq(0), fmpq(1, 5)])


@pytest.mark.parametrize(
    "inner",
    [
        node("x/2 + y/3"),
        node("(x + 1/2)*(y + 1/2)"),
        node("(x/3 + 1/2)^2"),
        node("1/(x + 4)"),
        HALVES(node("x")),
        SQUARE(node("x/2 + y")),
    ],
    ids=str,
)
@pytest.mark.parametrize("offset", [fmpq(0), fmpq(-1, 3), fmpq(1, 7)], ids=str)
def test_a_lattice_holds_every_value(inner, offset):
    jump = HALVES(inner + offset)
    lattice = Lattice(order(jump), ["x", "y"])
    parts = lattice.parts(jump, Interval(fmpq(-99), fmpq(99)))
    for x, y in product(range(-3, 4), repeat=2):
        u = substitute(inner, {"x": node(x), "y": node(y)}).rational
        assert (u * lattice.known.get(inner, 0)).q == 1
        assert any(u + offset in part for part in parts)
    assert len(parts) == 1 or parts[0].upper < 0 <= parts[1].lower
    assert len(Lattice(order(jump), []).parts(jump, Interval(fmpq(-9), fmpq(9)))) == (
        2 if inner is HALVES(node("x")) else 1
    )
