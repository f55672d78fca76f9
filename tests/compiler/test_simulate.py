import json
import pickle
import random
from fractions import Fraction

import pytest
from click.testing import CliRunner
from flint import arb, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

import symcirc as sc
from symcirc.cli import main
from symcirc.constructions import originals, parts
from symcirc.kernel.evaluate import Balls, value_at
from symcirc.kernel.interval import Interval
from symcirc.kernel.numbers import working
from tests.support import replayed

RATIONAL = "(x^3+1)/(x^2+1)"
# Size and logarithmic size that earlier constructions reached, at s = 8, 16 and 32.
THRESHOLD = {
    "sigmoid": [(2, 11), (2, 20), (2, 37)],
    "x^(1/2)": [(5, 82), (5, 145), (5, 274)],
    "1/x": [(24, 128), (53, 216), (153, 387)],
    "exp": [(26, 69), (61, 120), (178, 217)],
    "ln": [(41, 196), (99, 283), (299, 549)],
    "x^(1/3)": [(46, 165), (133, 260), (337, 439)],
    RATIONAL: [(73, 168), (154, 243), (421, 407)],
}
ABSOLUTE = {
    "sigmoid": [(6, 36), (6, 48), (6, 81)],
    "x^(1/2)": [(4, 49), (4, 82), (4, 145)],
    "1/x": [(14, 56), (31, 88), (89, 149)],
    "exp": [(23, 51), (57, 80), (172, 144)],
    "ln": [(25, 89), (59, 116), (175, 211)],
    "x^(1/3)": [(36, 98), (87, 129), (261, 218)],
    RATIONAL: [(39, 107), (123, 147), (348, 228)],
}


def agrees(built, f, points):
    """The flat circuit, evaluated on its own, is within the certified error at the points."""
    with working(4 * built.circuit.log_size + 256):
        for point in points:
            flat = Balls({name: arb(at) for name, at in point.items()}).walk(built.circuit.node)
            value = Interval.around(flat) - value_at(sc.parse(f).node, point)
            assert value.is_bounded and value.radius < fmpq(1, 2**100)
            assert abs(value).lower <= built.error <= fmpq(1, 2**built.bits)


def geometric(last):
    return [{"x": fmpq(m, 3 * 2**k)} for k in range(last) for m in (3, -2)]


@pytest.mark.parametrize("gate", THRESHOLD)
def test_threshold_and_absolute_value_are_small(gate):
    for s, step, kink in zip((8, 16, 32), THRESHOLD[gate], ABSOLUTE[gate], strict=True):
        for built, (size, bits) in (
            (parts.threshold(gate, s), step),
            (parts.absolute(gate, s), kink),
        ):
            assert built.circuit.size <= size and built.circuit.log_size <= bits
            assert built.circuit.gates == sc.gate(gate)("x").gates


@pytest.mark.parametrize(
    "gate",
    [
        *THRESHOLD,
        "tanh",
        "atan",
        "x^(3/2)",
        "x^(-1/2)",
        "x^pi",
        "(x+1)/(x-1)",
        "ln(1+exp(x))",
        "spline",
    ],
)
def test_the_flat_circuits_do_what_is_certified(gate):
    step, kink = parts.threshold(gate, 10), parts.absolute(gate, 10)
    agrees(step, "threshold(x)", [*geometric(10), {"x": fmpq(1, 1024)}])
    agrees(kink, "abs(x)", [*geometric(16), {"x": fmpq(0)}])
    assert replayed(step).verdict == replayed(kink).verdict == "proved"


def test_a_polynomial_written_out_takes_one_gate_for_each_degree():
    f = "+".join(f"{k % 7 + 1}/8*x^{k}" for k in range(65))
    built = sc.simulate(f, "x^(1/3)", bits=64)
    assert (built.circuit.size, built.circuit.depth) == (65, 2)
    agrees(built, f, geometric(2))


formulas = st.recursive(
    st.sampled_from(["x", "y", "(x - y/2)", "1/3", "pi"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            [
                "abs({})",
                "relu({} - {})",
                "{} * {}",
                "sin({})",
                "tanh({} + {})",
                "max({}, {})",
                "ln(2 + ({})^2)",
            ]
        ).map("({})".format),
        inner,
        inner,
    ),
    max_leaves=5,
)


@settings(max_examples=40)
@given(formulas, st.sampled_from(["sigmoid", "exp", "ln", "1/x", "x^(1/2)", "spline"]))
def test_any_circuit(f, gate):
    built = sc.simulate(f, gate, {"x": (-1, 1), "y": (0, 2)}, 10)
    assert "product" not in built.circuit.gates
    rng = random.Random(0)
    inner = [{"x": fmpq(rng.randint(-9, 9), 9), "y": fmpq(rng.randint(0, 14), 7)} for _ in range(4)]
    agrees(built, f, [*inner, {"x": fmpq(-1), "y": fmpq(2)}, {"x": fmpq(0), "y": fmpq(0)}])
    assert replayed(built).verdict == "proved"


@pytest.mark.parametrize(
    ("f", "gate", "domain", "points"),
    [
        ("sqrt(x)", "sigmoid", (0, 1), ["0", "1/1000000", "1"]),
        ("sigmoid(100*x)", "1/x", (-1, 1), ["-1", "1/77", "1/3"]),
        ("1/x", "sigmoid", [(-1, "-1/4"), ("1/4", 1)], ["-1/4", "1/3"]),
        ("ln(x)", "ln", ("1/2", 1), ["1/2", "1"]),
        ("sin(x)*exp(x)", "sin", (0, "pi"), ["0", "3"]),
        ("x*threshold(x - 1/2) + x^2", "1/x", [(0, "1/4"), (1, 2)], ["1/4", "1"]),
        (sc.gate("x*abs(x)")("2*x"), "exp", (-1, 1), ["-1", "1/9"]),
        (sc.spline_gate(1, [0, 0, 1], [2, -2, 0, 1])("2*x"), "ln", (-1, 1), ["-1", "1/2", "1"]),
    ],
)
def test_awkward_sources(f, gate, domain, points):
    built = sc.simulate(f, gate, domain, 12)
    agrees(built, f, [{"x": fmpq(x)} for x in points])
    assert replayed(built).verdict == "proved"


@pytest.mark.parametrize("gate", ["sigmoid", "exp", "spline"])
def test_threshold_networks_on_the_cube(gate):
    f = "signum(threshold(x + y - 2) + signum(z - x)/3 - 1/3) + x*threshold(y - 1/2)"
    built = sc.simulate(f, gate, sc.integers(0, 1), 12)
    agrees(built, f, [{n: fmpq(k >> i & 1) for i, n in enumerate("xyz")} for k in range(8)])
    assert "integer x" in str(replayed(built).claim)


def test_many_boolean_inputs_need_no_enumeration():
    f = sc.threshold(sum((i + 1) * sc.variable(f"x{i}") for i in range(200)) - 10_000)
    assert sc.simulate(f, "sigmoid", sc.integers(0, 1), 32).circuit.size == 2


def test_a_relu_network_takes_five_sigmoids_for_each_unit():
    rng, layer = random.Random(1), sc.variables("a b c")
    for width in (8, 8):
        layer = [
            sc.relu(sum(Fraction(rng.randint(-99, 99), 64) * u for u in (*layer, 1)))
            for _ in range(width)
        ]
    built = sc.simulate(sum(layer), "sigmoid", bits=32)
    assert built.circuit.size <= 81 and built.circuit.depth == 5
    agrees(built, sum(layer), [dict.fromkeys("abc", fmpq(k, 3)) for k in range(-3, 4)])


def test_the_smallest_route_is_taken():
    assert sc.simulate("tanh(3*x) + tanh(y)", "sigmoid").error == 0
    assert sc.simulate("exp(x + y)", "exp").circuit == sc.parse("exp(x + y)")
    assert sc.simulate("relu(x - 2) + relu(x + 2)", "exp").circuit == sc.parse("x + 2")
    assert sc.simulate("sin(x)*cos(x)*exp(x)", "exp").circuit.depth == 2


def test_the_papers_constructions():
    agrees(
        originals.two_stage_polynomial([1, 0, -2, 3], "ln", 20), "1 - 2*x^2 + 3*x^3", geometric(3)
    )
    agrees(originals.riemann_threshold("sigmoid", 1), "threshold(x)", geometric(1))
    with pytest.raises(sc.LimitError, match="s\\^10"):
        originals.riemann_threshold("exp", 3)


@pytest.mark.parametrize(
    ("f", "options", "cause"),
    [
        ("abs(x)", {"gate": "x^3 + x"}, r"Proposition 3.1\(a\)"),
        ("abs(x)", {"gate": "(x^3-1)/(x-1)"}, r"Proposition 3.1\(a\)"),
        ("x^2", {"gate": "relu"}, r"Proposition 3.1\(b\)"),
        ("x^2", {"gate": "threshold"}, "Remark 3.2"),
        ("abs(x)", {"gate": "sin"}, "not known to be powerful"),
        ("x^2", {"gate": "asin"}, "margin"),
        ("threshold(x)", {}, "jumps at 0"),
        ("threshold(x + y - 1)", {"domain": (0, 1)}, "jumps at 0"),
        ("ln(x)", {}, "may be undefined"),
        ("sqrt(relu(x))", {}, "no bounded slope"),
        ("x", {"domain": (0, "inf")}, "bounded domain"),
        ("x", {"bits": -1}, "whole number"),
        ("x", {"bits": 10**6}, "too many bits"),
        ("x", {"gate": "y"}, "formula in x"),
    ],
)
def test_refusals(f, options, cause):
    with pytest.raises(sc.InputError, match=cause):
        sc.simulate(f, **options)


def test_results_repeat_and_pickle():
    built = sc.simulate("abs(x - 1/3)", "ln", bits=8)
    assert built.certificate.json == sc.simulate("abs(x - 1/3)", "ln", bits=8).certificate.json
    assert pickle.loads(pickle.dumps(built)).circuit == built.circuit
    assert (built <= "2^-8").certificate.verdict == "proved"
    assert (built <= "2^-30").certificate.verdict == "undecided"
    assert len(repr(built)) < 80


def test_the_command(tmp_path):
    circuit, proof = tmp_path / "circuit.json", tmp_path / "proof.json"
    words = ["simulate", "-abs(x)", "--gate", "1/x", "--circuit", str(circuit), "-o", str(proof)]
    data = json.loads(CliRunner().invoke(main, [*words, "--json"]).stdout)
    assert data["verdict"] == sc.check(proof).verdict == "proved"
    assert sc.load(circuit).size == data["size"]
    assert CliRunner().invoke(main, ["simulate", "x^2", "--gate", "relu"]).exit_code == 2
