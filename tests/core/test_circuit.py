import os
import pickle
import subprocess
import sys

import pytest
from flint import fmpq

import symcirc as sc

x, y = sc.variables("x y")


def test_size_depth_and_logarithmic_size_are_the_papers():
    c = sc.parse("3*sigmoid(2*x - 1/5) - relu(x)")
    assert (c.inputs, c.size, c.depth, c.log_size) == (("x",), 3, 2, 3)
    assert c.gates == {"sigmoid", "relu"}
    assert ((2 * x + 1).size, (2 * x + 1).depth) == (1, 1)
    assert (sc.tanh(c + y).size, sc.tanh(c + y).depth) == (4, 3)
    assert (x * y).gates == {"product"}


def test_a_formula_gate_is_one_gate():
    c = sc.gate("(x^3 + 1)/(x^2 + 1)")(2 * y)
    assert (c.size, c.depth, c(1)) == (2, 2, fmpq(9, 5))
    assert sc.supnorm(c, "(8*y^3 + 1)/(4*y^2 + 1)", (0, 1)).upper == 0


def test_a_spline_gate_is_continuous():
    assert sc.spline_gate(1, [0, 1], [0, 0, 1])(x)(3) == 9
    with pytest.raises(sc.InputError, match="agree"):
        sc.spline_gate(1, [0, 1], [2])


def test_operators_match_text():
    built = 3 * sc.sigmoid(2 * x - "1/2") - abs(x) / (1 + y**2) + 2**x
    assert built == sc.parse("3*sigmoid(2*x - 1/2) - abs(x)/(1 + y^2) + 2^x")
    assert (x**2)(sc.sin(y)) == sc.sin(y) ** 2


def test_evaluation_is_exact_where_it_can_be():
    assert sc.parse("relu(x)^2/(1 + y) + sqrt(x)")("4/9", y="1/3") == fmpq(22, 27)
    assert sc.parse("sqrt(x)^2 - x")(2) == 0
    e = sc.parse("exp(x) - 1").enclose("2^-100", bits=80)
    assert fmpq(1, 2**100) < e.upper <= e.lower * (1 + fmpq(1, 2**80))


def test_enclosure_over_a_box():
    e = sc.parse("sqrt(x^2 - x + 1)").enclose({"x": (0, 3)})
    assert fmpq(86, 100) < e.lower < fmpq(867, 1000) and fmpq(2645, 1000) < e.upper < 3


@pytest.mark.parametrize(
    "text", ["x/x", "0*ln(x)", "ln(x) - ln(x)", "exp(ln(x))", "1/(1/x)", "ln(x)^0"]
)
def test_building_keeps_every_singularity(text):
    with pytest.raises(sc.InputError, match="no value at x = 0"):
        sc.parse(text)(0)


def test_a_claim_is_no_boolean():
    for claim in (x <= 1, sc.size(x) == 1, sc.prove("1 <= 2")):
        with pytest.raises(sc.InputError):
            bool(claim)


def test_wide_and_deep_circuits(tmp_path):
    wide, deep, doubled = sum(sc.relu(x - k) for k in range(10_000)), x, x
    for _ in range(2000):
        deep, doubled = sc.tanh(deep + 1), doubled + doubled
    assert (wide.size, wide(3), deep.depth, doubled(1)) == (10_001, 6, 2001, 2**2000)
    assert deep(0).within(sc.parse("x").enclose({"x": ("0.96", "0.97")}))
    assert sc.parse("relu(" * 2000 + "x" + ")" * 2000).depth == 2001
    for c in (wide, deep):
        c.save(tmp_path / "c.json")
        assert sc.load(tmp_path / "c.json") == pickle.loads(pickle.dumps(c)) == c


def test_unused_inputs_and_their_order_are_stored(tmp_path):
    sc.Circuit("a - b", inputs=["b", "c", "a"]).save(tmp_path / "c.json")
    assert sc.load(tmp_path / "c.json")(1, 2, 5) == 4


def test_a_failed_write_leaves_the_earlier_file(tmp_path, monkeypatch):
    x.save(tmp_path / "c.json")

    def killed(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", killed)
    with pytest.raises(KeyboardInterrupt):
        y.save(tmp_path / "c.json")
    assert sc.load(tmp_path / "c.json") == x and len(list(tmp_path.iterdir())) == 1


def test_importing_loads_no_heavy_library():
    code = "import symcirc as sc, sys; sc.prove('sin(x) <= x', (0, 1)); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "flint" in loaded and not {"sympy", "highspy", "scipy", "matplotlib"} & set(loaded)


def test_every_public_name_loads():
    assert all(getattr(sc, name) is not None for name in sc.__all__)
