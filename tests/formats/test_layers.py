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


def from_text(folder, content):
    (folder / "w.csv").write_text(content, "utf-8")
    return sc.from_layers([(folder / "w.csv", None)], output=0)


@pytest.mark.parametrize(
    "content",
    [
        "Layer 1\n3 4\n5 6\n",
        "3, 4\n5, 6\n",
        "a,b,\n3,4,\n5,6,\n",
        ",a,b\n0,3,4\n1,5,6\n",
        "| w1 | w2 |\n|----|----|\n| 3 | 4 |\n| 5 | 6 |\n",
    ],
)
def test_forms_of_a_weight_file(tmp_path, content):
    assert from_text(tmp_path, content) == sc.parse("3*x0 + 4*x1")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("nan,0.5\n3,4\n", "line 1: 'nan' is not a number"),
        ("nan\n3\n", "line 1: 'nan'"),
        ("abc 0.5\n3 4\n", "line 1: 'abc'"),
        ("?,?\n3,4\n", "line 1: '\\?'"),
        ("3;\u2014\n5;6\n", "line 1: '-' may be a gap"),
        ("3,4,\n5,6,\n", "line 1: the last column is empty"),
        ("a,b,c\n3,4,\n5,6,\n", "line 1 has a column 'c' with no entries"),
        ("0,5\n-1,25\n", "one number or two"),
        ("1\u00a0000.5 2\n1\u00a0000 3\n", "line 2: '000' starts with 0"),
        ("0,1\n0.5,0.25\n", "first row .* may only number"),
        ("unit,a\n1,0.5\n2,0.25\n", "first column .* may only number"),
        ("x1,x0\n3,4\n", "put them in order"),
    ],
)
def test_a_weight_file_in_doubt_is_refused(tmp_path, content, cause):
    with pytest.raises(sc.InputError, match=f"w.csv.*{cause}"):
        from_text(tmp_path, content)
