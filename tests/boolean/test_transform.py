import json
from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

import symcirc as sc
from symcirc.kernel import butterflies, walsh


def plain(a):
    """The transform by butterflies in one wide type."""
    a = np.array(a, object if max(map(abs, (int(min(a)), int(max(a))))) >> 40 else np.int64)
    for i in range(len(a).bit_length() - 1):
        p = a.reshape(-1, 2, 1 << i)
        a = np.stack([p[:, 0] + p[:, 1], p[:, 0] - p[:, 1]], 1).ravel()
    return a


@given(st.integers(0, 4).flatmap(lambda d: st.lists(st.fractions(), min_size=2**d, max_size=2**d)))
def test_definition(table):
    expected = [
        sum(v * (-1) ** (u & x).bit_count() for x, v in enumerate(table)) for u in range(len(table))
    ]
    assert sc.walsh_hadamard(table) == expected
    assert sc.BooleanFunction(table).walsh() == expected


@pytest.mark.parametrize("d", [0, 3, 5, 10, 15])
@pytest.mark.parametrize(
    "bits", [0, 3, 7, 9, 14, 15, 19, 20, 21, 24, 31, 43, 48, 49, 53, 62, 63, 90]
)
def test_no_width_wraps_or_rounds(d, bits):
    for value in (2**bits - 1, 2**bits, -(2**bits), 2**bits + 1):
        table = np.full(2**d, value, object)
        table[-1] = 1  # The first sum is then odd or even just at the edge of a type.
        result = sc.walsh_hadamard(table.astype(walsh.narrowest(max(abs(value), 1)))).numerators
        assert int(result[0]) == value * (2**d - 1) + 1
        signs = 1 - 2 * (walsh.weights(d)[1:] % 2).astype(object)
        assert (result[1:] == (1 - value) * signs).all()


@pytest.mark.parametrize("panel", [1 << 13, 1 << 21])
@pytest.mark.parametrize("top", [1, 100, 2**20, 2**48])
@pytest.mark.parametrize("shape", ["random", "constant", "threshold"])
def test_panels(monkeypatch, panel, top, shape):
    monkeypatch.setattr(butterflies, "PANEL", panel)
    d, size = 17 if top < 2**40 else 15, np.getbufsize()
    ones = {
        "random": np.random.default_rng(0).integers(0, 2, 2**d),
        "constant": np.ones(2**d, int),
        "threshold": walsh.weights(d) > d // 2,
    }[shape]
    table = np.where(ones, top, -top)
    before = table.copy()
    assert (sc.walsh_hadamard(table).numerators == plain(table)).all()
    assert (sc.BooleanFunction(table).walsh().numerators == plain(table)).all()
    assert (table == before).all()
    assert np.getbufsize() == size


@pytest.mark.parametrize("kind", ["u1", "i1", ">i4", "u8", "i8"])
def test_extremes_of_numpy_types(kind):
    low, high = np.iinfo(kind).min, np.iinfo(kind).max
    assert sc.walsh_hadamard(np.array([high, low], kind)) == [high + low, high - low]
    assert sc.BooleanFunction(np.array([high, low], kind)).norm(1).value == high - low


def test_floats_are_exact_and_results_do_not_wrap():
    assert sc.walsh_hadamard(np.array([0.1, 1.0]))[0] == fmpq(
        *(Fraction(0.1) + 1).as_integer_ratio()
    )
    assert sc.walsh_hadamard(np.array([1e30, 1.0]))[0] == int(1e30) + 1
    assert (np.asarray(sc.walsh_hadamard(np.ones(2**16, np.int8))) ** 2).max() == 2**32


def test_sagemath(outside_data):
    functions = json.loads((outside_data / "boolean/sagemath.json").read_text())["functions"]
    assert len(functions) == 303
    for case in functions:
        f, sage = sc.BooleanFunction(case["truth_table"]).signs(), case["sage"]
        assert f.walsh() == sage["walsh_hadamard_transform"]
        assert (f.nonlinearity(), f.is_bent()) == (sage["nonlinearity"], sage["is_bent"])


@pytest.mark.parametrize(("name", "expected"), [("aes", 112), ("present", 4)])
def test_sboxes(outside_data, name, expected):
    box = np.array(json.loads((outside_data / "boolean/sboxes.json").read_text())[name]["table"])
    components = (np.bitwise_count(box & mask) % 2 for mask in range(1, len(box)))
    assert min(sc.BooleanFunction(c).signs().nonlinearity() for c in components) == expected
