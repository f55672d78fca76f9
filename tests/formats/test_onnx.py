import numpy as np
import onnx
import onnxruntime
import pytest
from flint import arb, fmpq
from onnx import helper, numpy_helper

import symcirc as sc
from symcirc.formats.onnx import Model
from symcirc.formats.onnx_operators import OPERATORS
from symcirc.kernel.errors import Rejected
from symcirc.kernel.evaluate import Balls
from symcirc.kernel.interval import Box, Interval
from symcirc.kernel.numbers import working
from symcirc.kernel.rules import rounding
from symcirc.kernel.survey import Region
from tests.support import damaged, replayed

RANDOM = np.random.default_rng(0)
onnxruntime.set_default_logger_severity(3)


def floats(*shape):
    return RANDOM.normal(size=shape).astype("f4")


def model(steps, shape=("batch", 3), opset=20, **stored):
    """Each step is (operator, inputs, attributes), and writes t0, t1, ... The input is x."""
    nodes = [
        helper.make_node(op, [n.strip("_") for n in inputs.split()], [f"t{k}"], **attributes)
        for k, (op, inputs, attributes) in enumerate(steps)
    ]
    graph = helper.make_graph(
        nodes,
        "test",
        [helper.make_tensor_value_info("x", onnx.TensorProto.FLOAT, shape)],
        [helper.make_tensor_value_info(nodes[-1].output[0], onnx.TensorProto.FLOAT, None)],
        [numpy_helper.from_array(np.asarray(value), name) for name, value in stored.items()],
    )
    return helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", opset)])


def agrees(data, points=3):
    ours, session = Model(data), onnxruntime.InferenceSession(data)
    [first] = session.get_inputs()
    shape = [n if isinstance(n, int) else 1 for n in first.shape]
    for _ in range(points):
        x = 2 * floats(*shape)
        with working(64):
            balls, known = (
                Balls(dict(zip(ours.inputs, map(arb, x.ravel().tolist()), strict=True))),
                {},
            )
            got = [float(balls.walk(node, known)) for node in ours.outputs]
        expected = session.run(None, {first.name: x})[0].ravel()
        assert got == pytest.approx(expected.tolist(), rel=2e-4, abs=2e-5)


def case(*steps, **rest):
    steps = [(*step, {})[:3] for step in steps]
    return pytest.param(model(steps, **rest), id="-".join(step[0] for step in steps))


V, W, SHIFT = floats(3), floats(3, 3), np.float32(0.3)
PLAIN = (
    "Relu Sigmoid Tanh Erf Exp Abs Sin Cos Tan Atan Sinh Cosh Sign Softplus Neg Reciprocal "
    "LeakyRelu Elu Selu Celu HardSigmoid HardSwish Softsign Mish ThresholdedRelu Gelu Softmax "
    "LogSoftmax Identity Dropout Flatten Transpose Squeeze ReduceSum ReduceMean"
)
CASES = [
    *(case((op, "x")) for op in PLAIN.split()),
    *(case(("Sigmoid", "x"), (op, "t0")) for op in ("Log", "Sqrt", "Asin", "Acos")),
    *(case((op, "x w"), w=W) for op in ("Add", "Sub", "Mul", "Div", "Max", "Min", "Sum", "MatMul")),
    *(
        case((op, "x v"), ("Where", "t0 x v"), v=V)
        for op in ("Greater", "Less", "GreaterOrEqual", "LessOrEqual")
    ),
    *(case((op, "x", {"alpha": 0.3})) for op in ("LeakyRelu", "Elu", "Selu", "Celu")),
    *(
        case(
            ("Gemm", "x w c", {"alpha": 0.3, "beta": -2.5, "transA": a, "transB": b}),
            shape=(3, 2) if a else (2, 3),
            w=floats(4, 3) if b else floats(3, 4),
            c=floats(*c),
        )
        for a, b, c in ((0, 0, (4,)), (0, 1, (2, 1)), (1, 0, ()), (1, 1, (2, 4)))
    ),
    case(("Gemm", "x w"), w=W),
    case(("Swish", "x", {"alpha": 1.5}), opset=24),
    case(("MatMul", "w x"), shape=(3,), w=floats(2, 4, 3)),
    case(("MatMul", "x x"), shape=(2, 2)),
    case(("MatMul", "x x"), shape=(3,)),
    case(("Pow", "x n"), n=np.int64(3)),
    case(("PRelu", "x v"), v=V),
    case(("Gelu", "x", {"approximate": "tanh"})),
    case(("Clip", "x _ c"), c=SHIFT),
    case(("Clip", "x c d"), c=SHIFT, d=-SHIFT),
    case(("Clip", "x c d"), c=SHIFT, d=np.float32("inf")),
    case(("Clip", "x", {"min": 0.0}), opset=9),
    case(("Softmax", "x"), shape=(2, 2, 2), opset=11),
    case(("Softmax", "x", {"axis": 1}), shape=(2, 2, 2)),
    case(("BatchNormalization", "x v v v s", {"epsilon": 0.1}), shape=(2, 3, 2), v=V, s=V * V),
    case(("LayerNormalization", "x v v"), shape=(2, 3), v=V),
    case(("ReduceMean", "x", {"axes": [-1], "keepdims": 0}), shape=(2, 3), opset=13),
    case(("Constant", "", {"value_floats": [0.1, 2.0, 3.0]}), ("Mul", "x t0")),
    case(("Cast", "v", {"to": 10}), ("Cast", "t0", {"to": 1}), ("Mul", "x t1"), v=V * 0 + 2049),
    case(("Slice", "x a b c d"), shape=(2, 4), a=[-1], b=[-9], c=[1], d=[-2]),
    case(("Gather", "x i", {"axis": 1}), ("Concat", "t0 w", {"axis": 0}), i=[2, 0, -1], w=W),
    case(("Reshape", "x s"), ("MatMul", "t0 w"), shape=(2, 1, 3), s=[0, -1], w=W),
    case(  # x.view(x.size(0), -1)
        ("Shape", "x"),
        ("Gather", "t0 zero"),
        ("Unsqueeze", "t1 axes"),
        ("Concat", "t2 rest", {"axis": 0}),
        ("Reshape", "x t3"),
        ("MatMul", "t4 w"),
        shape=("batch", 3, 1),
        zero=0,
        axes=[0],
        rest=[-1],
        w=W,
    ),
]


@pytest.mark.parametrize("network", CASES)
def test_operators_agree_with_onnxruntime(network):
    agrees(network.SerializeToString())


def test_every_operator_is_compared():
    assert {step.op_type for c in CASES for step in c.values[0].graph.node} == set(OPERATORS)


def test_other_peoples_networks(outside_data):
    paths = sorted((outside_data / "onnx").glob("*.onnx"))
    assert paths
    for path in paths:
        agrees(path.read_bytes())
    acas = sc.load(outside_data / "onnx" / "test_sat_vnncomp.onnx", output=0)
    assert isinstance(acas(0, 0, "1/2", 0, 0), fmpq)


def test_loading(tmp_path):
    path = tmp_path / "net.onnx"
    onnx.save(model([("Gemm", "x w", {"alpha": 0.1})], w=W), path)
    net = sc.load(path, output=2, inputs="a b c")
    assert net(a=0, b=1, c=0) == fmpq(13421773, 2**27) * fmpq(*W[1, 2].as_integer_ratio())
    with pytest.raises(sc.InputError, match="3 outputs"):
        sc.load(path)


def elsewhere():
    network = model([("Add", "x v", {})], v=V)
    onnx.external_data_helper.set_external_data(network.graph.initializer[0], "weights.bin")
    return network


@pytest.mark.parametrize(
    ("network", "cause"),
    [
        (model([("Floor", "x", {})]), r"Floor \(node 0\): this operator is not supported"),
        (model([("Relu", "x", {"domain": "other"})]), "not supported"),
        (model([("Relu", "x", {"alpha": 1.0})]), "attribute 'alpha'"),
        (model([("Relu", "y", {})]), "tensor 'y'"),
        (model([("Relu", "x", {})], opset=6), "opset 6"),
        (model([("Gelu", "x", {})], opset=13), "no such operator"),
        (model([("MatMul", "x w", {})], w=floats(2, 2)), "do not fit"),
        (model([("Add", "x w", {})], w=floats(2)), "malformed"),
        (model([("Add", "x w", {})], w=V * np.nan), "not a finite number"),
        (model([("Cast", "x", {"to": 7})]), "floating-point"),
        (model([("Dropout", "x r t", {})], r=SHIFT, t=True), "training"),
        (model([("BatchNormalization", "x v v v v", {"training_mode": 1})], v=V), "inference"),
        (model([("Relu", "x", {})], shape=(10**9, 10**9)), "too many"),
        (model([("Add", "a b", {})], a=floats(999, 1), b=floats(999)), "too many"),
        (model([("ReduceMean", "n", {})], n=[1, 2]), "integer tensors"),
        (model([("MatMul", "n n", {})], n=[1, 2]), "integer tensors"),
        (model([("Greater", "x v", {}), ("Where", "t0 n n", {})], v=V, n=3), "integer tensors"),
        (model([("Div", "n n", {})], n=3), "integer tensors"),
        (model([("Identity", "_", {})]), "left out"),
        (model([("Constant", "", {"value_string": "1"})]), "not supported"),
        (model([("Relu", "x", {})], shape=(0, 3)), "empty"),
        (model([("Reshape", "e s", {"allowzero": 1})], e=V[:0], s=[0, 1 << 40]), "too many"),
        (elsewhere(), "another file"),
    ],
)
def test_refusals(network, cause):
    with pytest.raises(sc.InputError, match=cause):
        Model(network.SerializeToString())


def test_damaged_files_load_or_are_refused_in_one_line():
    data = CASES[-1].values[0].SerializeToString()
    random = np.random.default_rng(1)
    for k in range(1500):
        changed = bytearray(data[: k if k < len(data) else None])
        if k >= len(data):
            changed[random.integers(len(data))] = random.integers(256)
        try:
            Model(bytes(changed))
        except sc.InputError as error:
            assert "\n" not in str(error)


@pytest.mark.parametrize(
    "formula",
    [
        "sigmoid(x/3 + y/7)/5 - tanh(0.1*x - relu(y - 0.3))",
        "abs(x - y/3)^3 + x*y*sin(pi*x)/3 + max(x, 0.1)",
        "sqrt(2.1 + x)/(3.3 + y) + ln(3 + y/3) + (x + 2)^(-3/2) + log2(x + 3)",
        "threshold(x - y) + erf(x/3) + exp(y/9)",
    ],
)
def test_export(tmp_path, formula):
    path, circuit = tmp_path / "out.onnx", sc.parse(formula)
    export = sc.to_onnx(circuit, path, domain=(-1, 1))
    onnx.checker.check_model(path, full_check=True)
    assert sc.load(path) == export.circuit and 0 < float(export.error) < 3e-6
    replayed(export)
    points = RANDOM.uniform(-1, 1, (8, 2)).astype("f4")
    [outputs] = onnxruntime.InferenceSession(path).run(None, {"input": points})
    for point, [output] in zip(points, outputs, strict=True):
        assert output == pytest.approx(float(circuit.enclose(point).lower), abs=1e-5)
        assert abs((export.circuit - circuit).enclose(point)).upper <= export.error


def test_a_float32_network_is_exported_unchanged(tmp_path):
    net = sc.from_layers([(W, V), (W, V), (W[:1], None)], "relu")
    export = sc.to_onnx(net, tmp_path / "out.onnx", domain=("-inf", "inf"))
    assert export.circuit == net and export.error == 0
    steps = onnx.load(tmp_path / "out.onnx").graph.node
    assert [step.op_type for step in steps] == ["Gemm", "Relu", "Gemm", "Relu", "Gemm"]
    half = sc.to_onnx(net, tmp_path / "out.onnx", domain=(-1, 1), dtype="float16")
    seen = sc.supnorm(half.circuit, net, domain=(-1, 1), bits=1, cells=50).lower
    assert seen <= half.error <= 50 * seen


def test_a_moved_jump_is_not_hidden(tmp_path):
    assert sc.to_onnx("threshold(x - 1/3)", tmp_path / "out.onnx", domain=(0, 1)).error >= 1


@pytest.mark.parametrize(
    ("formula", "domain", "cause"),
    [
        ("2^200*x", (0, 1), "too large for float32"),
        ("x^(1/3)", (0, 1), "cannot hold the gate"),
        ("x/3", (0, "inf"), "no bound"),
        ("ln(x)", (0, 1), "no bound"),
        ("x", None, "give a domain"),
    ],
)
def test_refused_exports_write_nothing(tmp_path, formula, domain, cause):
    with pytest.raises(sc.InputError, match=cause):
        sc.to_onnx(formula, tmp_path / "out.onnx", domain)
    assert not list(tmp_path.iterdir())


def test_wrong_twins_prove_nothing_false(tmp_path):
    region = Region((Box({"x": Interval(fmpq(0), fmpq(1))}),))
    f, g, h = (sc.parse(t).node for t in ("tanh(x)", "sigmoid(x)", "tanh(x + 1/2)"))
    with pytest.raises(Rejected):
        rounding.perturbed(g, f, region, ((f, g),), 64)
    for twins in ((), ((f, h),), ((f, f),), ((h, f),)):
        assert rounding.perturbed(h, f, region, twins, 64).claim.error > fmpq(462, 1000)
    export = sc.to_onnx("tanh(x/3)", tmp_path / "out.onnx", (0, 1))
    with pytest.raises(sc.InvalidCertificate):
        sc.check(damaged(export, "rounding.perturbed", twins=lambda twins: twins * 2))


def test_weights_in_the_file_that_pytorch_puts_beside_the_network(tmp_path):
    path, sidecar = tmp_path / "net.onnx", tmp_path / "net.onnx.data"
    onnx.save(model([("Add", "x v", {})], v=V), path)
    whole = sc.load(path, output=0)
    apart = {"save_as_external_data": True, "location": sidecar.name, "size_threshold": 0}
    onnx.save(model([("Add", "x v", {})], v=V), path, **apart)
    assert sc.load(path, output=0) == whole
    sidecar.write_bytes(sidecar.read_bytes()[:-1])
    with pytest.raises(sc.InputError, match="cut off"):
        sc.load(path, output=0)
    sidecar.unlink()
    with pytest.raises(sc.InputError, match="missing"):
        sc.load(path, output=0)
