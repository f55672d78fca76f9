import pickle

import numpy as np
import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

import symcirc as sc
from symcirc import boolean
from tests.support import damaged, replayed

F = sc.BooleanFunction
numbers = st.one_of(st.fractions(-9, 9, max_denominator=5), st.integers(-1, 1), st.integers())
tables = st.integers(0, 3).flatmap(lambda d: st.lists(numbers, min_size=2**d, max_size=2**d))
units = st.tuples(numbers, numbers, st.lists(numbers, min_size=3, max_size=3))


def proved(result):
    return replayed(result).verdict == "proved"


@given(st.lists(units, max_size=4), numbers, st.booleans())
def test_the_kernel_evaluates_the_circuit_itself(layer, offset, symmetric):
    x, circuit = sc.variables("x0 x1 x2"), sc.parse(offset)
    for output, bias, weights in layer:
        weights = weights[:1] * 3 if symmetric else weights
        circuit += sc.signum(sum(v * w for v, w in zip(x, weights, strict=True)) + bias) * output
    f = F.from_callable(lambda p: circuit.evaluate({f"x{i}": b for i, b in enumerate(p)}), 3)
    assert f.error(circuit, "inf").value == 0
    assert boolean.parity(3).error(circuit, 1).value == (f - boolean.parity(3)).norm(1).value


@given(tables, st.integers(1, 9))
def test_largest_terms(table, n):
    f = F(table)
    for basis, most in (("fourier", f.d * n + 1), ("euclidean", n + 1)):
        assert f.network(basis).max_error.value == 0
        network = boolean.largest_terms(f, n, basis)
        assert proved(network)
        assert proved(network.l2_error == f.distance(n, basis))
        assert network.units.value <= most


@settings(max_examples=30)
@given(tables, st.integers(0, 9), st.sampled_from([2, "inf"]))
def test_best_network_for_a_budget(table, n, norm):
    f = F(table)
    best, others = f.best_network(n, norm=norm), boolean.networks_within(f, n)
    assert proved(best)
    for other in others:
        assert other.certificate.verdict == "proved"
        assert other.units.value <= n
        assert float(f.error(best, norm)) <= float(f.error(other, norm)) + 1e-9 * float(f.norm(2))


@settings(max_examples=30)
@given(
    tables, st.sampled_from(["0", "2^-80", "1", "sqrt(5)", "10^400"]), st.sampled_from([2, "inf"])
)
def test_best_network_for_an_error(table, error, norm):
    network = F(table).best_network(error=error, norm=norm)
    assert proved(network)
    assert proved(F(table).error(network, norm) <= error)


@pytest.mark.parametrize("n", [1, 7, 300])
@pytest.mark.parametrize("method", [boolean.jones_barron, boolean.uniform])
def test_greedy_bounds(method, n):
    rough = F(np.random.default_rng(1).integers(-3, 4, 128))
    for f in (rough, boolean.symmetric_bent(40), F([0, 0]), F([2**2000, 1])):
        network = method(f, n)
        assert network.certificate.verdict == "proved"
        assert network.units.value <= n
    assert proved(method(rough, n, rough.network("fourier")))


def test_symmetric_functions_need_no_table():
    f = boolean.symmetric_bent(120)
    network = pickle.loads(pickle.dumps(f.network("symmetric")))
    assert (network.units.value, network.max_error.value) == (61, 0)
    assert f.best_network(error="1/2", norm="inf").method == "symmetric"
    assert f.best_network(0).units.value == 0


def test_sigmoid_networks():
    f = boolean.parity(3)
    result = sc.simulate(f.network().circuit, gate="sigmoid", domain=sc.integers(0, 1), bits=20)
    assert (result.certificate.verdict, result.circuit.gates) == ("proved", {"sigmoid"})
    assert abs(result.circuit.enclose((1, 0, 1)).upper - 1) <= fmpq(1, 2**19)


@pytest.mark.parametrize(
    ("job", "message"),
    [
        (lambda f: f.error("relu(x0)"), "signum"),
        (lambda f: f.error("x0"), "signum"),
        (lambda f: f.error("signum(signum(x0) - x1)"), "other than"),
        (lambda f: f.error("signum(x2)"), "other than"),
        (lambda f: f.network("symmetric"), "not symmetric"),
        (lambda f: f.network("best"), "method"),
        (lambda f: f.best_network(), "either"),
        (lambda f: f.best_network(3, error=1), "either"),
        (lambda f: f.best_network(error=-1), "negative"),
        (lambda f: boolean.jones_barron(f, 3, "signum(x0)"), "not equal"),
        (lambda f: boolean.uniform(f, 10**12), "limit"),
        (lambda f: boolean.parity(28).error("signum(x0 - x1)"), "limit"),
    ],
)
def test_bad_input(job, message):
    with pytest.raises(sc.InputError, match=message):
        job(F([1, 2, 3, 5]))


def test_false_claims_and_damage():
    network = F([1, 2, 3, 5]).network()
    wrong = boolean.Network(network.f, network.circuit + "2^-200")
    assert replayed(wrong).verdict == "refuted"
    assert replayed(network.units < network.units.value).verdict == "refuted"
    swapped = damaged(network.l2_error == 0, "spectra.error", f=lambda f: f | {"denominator": "2"})
    assert sc.check(swapped).verdict == "refuted"
    for d in (1, -1, 2**60):
        with pytest.raises(sc.InvalidCertificate):
            sc.check(damaged(network.weight, "spectra.layer", d=d))
