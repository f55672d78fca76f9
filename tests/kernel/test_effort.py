"""A small input buys little work, and a large one is allowed more."""

import json
import threading

import pytest
from flint import fmpq

import symcirc as sc
from symcirc.formats.text import formula as f
from symcirc.kernel import claims, effort
from symcirc.kernel.errors import LimitError
from symcirc.kernel.gates import FACTORIAL, SIN, Formula, Polynomial
from symcirc.kernel.graph import X, constant
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.limits import Limit
from symcirc.kernel.rules import calculus, compare, count, enclose
from symcirc.kernel.rules.tail import dominance
from symcirc.kernel.rules.taylor import taylor

CELL, TAIL = (Box({"x": Interval.restore(side)}) for side in ("[1/3, 1/2]", "[3, inf)"))
THIRD, MOST = (("x", f("1/3")),), 1 << 18


def doubled(times):
    """The sine, applied 2^times times by nested formula gates."""
    gate = SIN
    for _ in range(times):
        gate = Formula(gate(gate(X)))
    return gate(X)


COSTLY = {
    "a precise factorial": lambda: enclose.value(f("factorial(x)"), THIRD, MOST),
    "nested gates": lambda: enclose.intervals(doubled(12), CELL, 64),
    "unfolding": lambda: calculus.unfolded(doubled(12), CELL),
    "a long series": lambda: taylor(f("sin(x)"), CELL, fmpq(2), 1024, 4096, 8),
    "a precise monomial": lambda: taylor(f("x^256"), CELL, fmpq(2), 1, 1 << 14, 8),
    "a precise polynomial": lambda: enclose.intervals(
        Polynomial([fmpq(1, 3)] * 300)(X), CELL, 1 << 14
    ),
    "long fractions": lambda: enclose.exact_value(f("x^900000"), THIRD, 64),
    "derivatives": lambda: calculus.limit(f("sin(sin(x))^40/tan(tan(x))^40"), CELL, fmpq(0)),
    "a precise tail": lambda: dominance(f("factorial(x)"), TAIL, "inf", 8, 1 << 13),
}


@pytest.fixture
def thrifty(monkeypatch):
    monkeypatch.setattr(effort, "EFFORT", Limit("units of graph work", 1 << 15))


@pytest.mark.usefixtures("thrifty")
@pytest.mark.parametrize("name", COSTLY)
def test_a_small_step_cannot_ask_for_much(name):
    with pytest.raises(LimitError, match="graph work"):
        COSTLY[name]()


def test_the_stated_limit_stops_a_precise_factorial():
    with pytest.raises(LimitError, match="graph work"):
        COSTLY["a precise factorial"]()


@pytest.mark.parametrize(("count", "precision"), [(1024, 256), (32, 30_000), (4, 60_000)])
def test_the_stated_limit_stops_a_costly_series_of_the_factorial(count, precision):
    with pytest.raises(LimitError, match="graph work"):
        taylor(FACTORIAL(X + 9), CELL, fmpq(2), count, precision, 20)


@pytest.mark.usefixtures("thrifty")
def test_a_large_graph_is_allowed_more():
    g = X
    for _ in range(3000):
        g = SIN(g)
    assert sc.check(sc.Certificate(enclose.intervals(g, CELL, 64)).json).verdict == "proved"


def test_a_table_cannot_square_its_way_to_a_long_number():
    rows = [{"node": "sum", "offset": "3/7"}]
    rows += [{"node": "product", "of": [k, k]} for k in range(15)]
    document = {"format": "symcirc-certificate", "version": 1, "nodes": rows, "steps": []}
    with pytest.raises(sc.InvalidCertificate, match="to be computed"):
        sc.check(json.dumps(document).encode())


def test_nested_gates_and_repeated_claims_print_quickly(monkeypatch):
    g = SIN(X)
    for _ in range(24):
        g = Formula(g)(X) + 1
    assert "sin(x)" in repr(g)
    monkeypatch.setattr(claims, "_LONGEST", 1000)
    text = str(compare.both((count.count(g, "size"),) * 1000).claim)
    assert len(text) < 1100 and "cut short" in text


def test_threads_build_the_same_nodes():
    built = [[], []]

    def build(nodes):
        nodes += [SIN(X + constant(fmpq(k, 7919))) for k in range(3000)]

    threads = [threading.Thread(target=build, args=(nodes,)) for nodes in built]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert built[0] == built[1]
