import io
import zipfile

import numpy as np
import pytest
from flint import fmpq

import symcirc as sc

RANDOM = np.random.default_rng(0)
W1, B1, W2, B2 = (RANDOM.normal(size=s).astype("f4") for s in ((3, 2), 3, (2, 3), 2))
LAYERS = [(W1, B1), (W2, B2)]
NET = sc.from_layers(LAYERS, "tanh", output=1)


def test_a_network_computes_w_x_plus_b():
    point = np.array([0.5, -0.25])
    assert (NET.inputs, NET.size, NET.depth) == (("x0", "x1"), 4, 2)
    assert float(NET(*point).lower) == pytest.approx((W2 @ np.tanh(W1 @ point + B1) + B2)[1])
    turned = [(w.T, b) for w, b in LAYERS]
    assert sc.from_layers(turned, sc.tanh, output=1, orientation="columns") == NET


def test_numbers_are_exact():
    net = sc.from_layers([(np.array([[0.1]], "f4"), ["1/3"], "relu"), ([[3]], None)])
    assert net.inputs == ("x",)
    assert net(1) == 3 * fmpq(13421773, 2**27) + 1


@pytest.mark.parametrize(
    ("layers", "options", "cause"),
    [
        (LAYERS, {"gate": "relu"}, "2 outputs: choose one"),
        (LAYERS, {"gate": "relu", "output": 2}, "no output 2"),
        (LAYERS, {"output": 0}, "layer 1: name the gate"),
        ([(W1.T, B1)], {}, "layer 1: 2 neurons have 3 biases"),
        ([(W1, B1), (W1, B1)], {"gate": "relu"}, "layer 2: 2 weights meet 3 signals"),
        ([([[1, 2], [3]], None)], {}, "rows of one length"),
        ([([[np.nan]], None)], {}, "row 1 of the weights: nan is not a finite"),
        ([([1, 2], None)], {}, "must be a list"),
        ([W1], {}, "a layer is"),
        ([], {}, "at least one layer"),
        ([(W1, B1)], {"inputs": "a"}, "2 inputs"),
    ],
)
def test_refusals(layers, options, cause):
    with pytest.raises(sc.InputError, match=cause):
        sc.from_layers(layers, **options)


@pytest.mark.parametrize(
    "arrays",
    [
        {"arr_0": W1, "arr_1": B1, "arr_2": W2, "arr_3": B2},
        {"W10": W2, "W2": W1, "b2": B1[:, None], "b10": B2},
        {"hidden.weight": W1, "final.bias": B2, "final.weight": W2, "hidden.bias": B1},
    ],
)
def test_npz(tmp_path, arrays):
    np.savez_compressed(tmp_path / "net.npz", gate="tanh", **arrays)
    assert sc.load(tmp_path / "net.npz", output=1) == NET


def test_bad_npz_files(tmp_path):
    path = tmp_path / "net.npz"
    np.savez(path, w=np.array([[{}]], dtype=object))
    with pytest.raises(sc.InputError, match="not real numbers"):
        sc.load(path)
    np.savez(path, w=W1, b=B1, scale=B1)
    with pytest.raises(sc.InputError, match="cannot pair"):
        sc.load(path)
    with pytest.raises(sc.InputError, match="unknown option"):
        sc.load(path, activation="relu")
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(sc.InputError, match="not a whole"):
        sc.load(path)
    header = io.BytesIO()
    huge = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)}
    np.lib.format.write_array_header_1_0(header, huge)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("w.npy", header.getvalue())
    with pytest.raises(sc.LimitError):
        sc.load(path)


def test_weights_in_text_files(tmp_path):
    (tmp_path / "w.csv").write_bytes("\ufeffWeights\r\n0,5;\u22122\r\n\r\n1e-1;3\r\n".encode())
    (tmp_path / "b.txt").write_text("1\n2\n")
    net = sc.from_layers([(tmp_path / "w.csv", tmp_path / "b.txt")], output=1)
    assert net == sc.parse("x0/10 + 3*x1 + 2")
    with pytest.raises(sc.InputError, match="one row or one column"):
        sc.from_layers([(tmp_path / "w.csv", tmp_path / "w.csv")], output=1)
