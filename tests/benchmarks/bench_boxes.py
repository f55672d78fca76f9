"""Several inputs, and the formats in which networks and formulas arrive."""

from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnxruntime
import sympy
from scipy import optimize

import symcirc as sc
from symcirc.kernel.models import arithmetic, forms
from tests.benchmarks.harness import Row, cpu

UNIT = (-1, 1)
GATES = {"tanh": np.tanh, "relu": lambda u: np.maximum(u, 0)}


def trained(gate, widths, seed=1):
    """A perceptron whose hidden layers are random, and whose last layer is fitted to `target`."""
    draw = np.random.default_rng(seed)
    shapes = [(b, a) for a, b in pairwise(widths[:-1])]
    layers = [(draw.normal(size=s) / s[1] ** 0.5, draw.normal(size=s[0]) / 2) for s in shapes]
    x = h = draw.uniform(-1, 1, (widths[0], 2000))
    for w, b in layers:
        h = GATES[gate](w @ h + b[:, None])
    h = np.vstack([h, np.ones(2000)])
    fit = np.linalg.solve(h @ h.T + 0.1 * np.eye(len(h)), h @ target(x))
    return [(w.astype("f4"), b.astype("f4")) for w, b in [*layers, (fit[None, :-1], fit[-1:])]]


def target(x):
    return np.sin(x[0] + 2 * x[-1]) * np.cos(x[1])


def output(layers, gate, x):
    for w, b in layers[:-1]:
        x = GATES[gate](w @ x + b[:, None])
    return (layers[-1][0] @ x + layers[-1][1])[0]


def cold(job):
    """CPU seconds, with no table of gates left from an earlier run."""

    def run():
        arithmetic._entry.cache_clear()
        forms._form.cache_clear()
        job()

    return cpu(run, repeat=3)


def evolve(error, inputs):
    """An estimate from below, which certifies nothing."""
    options = {"vectorized": True, "updating": "deferred", "polish": False, "tol": 2.0**-20}
    optimize.differential_evolution(lambda x: -abs(error(x)), [UNIT] * inputs, seed=0, **options)


def mixed_integer_range(layers):
    """The usual big-M programme for a ReLU network, in floats, with bounds from intervals."""
    n = layers[0][0].shape[1]
    size = n + 2 * sum(len(b) for _, b in layers[:-1])
    low, high, whole, unit = np.zeros(size), np.ones(size), np.zeros(size), np.eye(size)
    low[:n], previous, rows = -1, np.arange(n), []
    for w, b in layers[:-1]:
        on = previous[-1] + 1 + (0 if previous[-1] < n else len(previous)) + np.arange(len(b))
        switch, u = on + len(b), w @ unit[previous]
        middle = w @ (high + low)[previous] / 2 + b
        reach = abs(w) @ (high - low)[previous] / 2
        least, high[on], whole[switch] = middle - reach, np.maximum(middle + reach, 0), 1
        rows += [
            (unit[on] - u, b, np.inf),
            (unit[on] - u - least[:, None] * unit[switch], -np.inf, b - least),
            (unit[on] - high[on, None] * unit[switch], -np.inf, 0),
        ]
        previous = on
    for sign in (1, -1):
        cost, options = (
            sign * layers[-1][0][0] @ unit[previous],
            {"mip_rel_gap": 2.0**-20, "time_limit": 15},
        )
        optimize.milp(
            cost, constraints=rows, integrality=whole, bounds=(low, high), options=options
        )


def _errors(gate, widths):
    layers, n = trained(gate, widths), widths[0]
    net, goal = sc.from_layers(layers, gate), f"sin(x0 + 2*x{n - 1})*cos(x1)"
    name, result = f"{'-'.join(map(str, widths))} {gate} network", sc.supnorm(net, goal, UNIT)
    assert result.stalled is None
    finding = cold(lambda: sc.supnorm(net, goal, UNIT).certificate.json)
    theirs = cpu(lambda: evolve(lambda x: output(layers, gate, x) - target(x), n))
    peer = "SciPy differential evolution (a guess, no bound)"
    yield Row(f"error of a {name}, 20 bits", "library", finding, peer, theirs)
    checking = cold(lambda: sc.check(result.certificate.json))
    yield Row(f"check it for the {name}", "library", checking, "finding it", finding)


def _ranges(widths):
    layers = trained("relu", widths)
    net = sc.from_layers(layers, "relu")
    ours = cold(lambda: sc.extremes(net, UNIT).certificate.json)
    theirs = cpu(lambda: mixed_integer_range(layers))
    job = f"range of a {'-'.join(map(str, widths))} ReLU network"
    yield Row(job, "library", ours, "HiGHS mixed-integer programme (floats, 30 s at most)", theirs)


def _files(widths):
    layers, name = trained("relu", widths), "-".join(map(str, widths))
    yield Row(f"from_layers, {name}", "library", cpu(lambda: sc.from_layers(layers, "relu")))
    with TemporaryDirectory() as folder:
        path, net = Path(folder, "net.onnx"), sc.from_layers(layers, "relu")
        export = cpu(lambda: sc.to_onnx(net, path, UNIT, dtype="float16"))
        yield Row(f"to_onnx with a bound, {name}", "library", export)
        theirs = cpu(lambda: onnxruntime.InferenceSession(path))
        ours = cpu(lambda: sc.load(path))
        yield Row(f"load ONNX exactly, {name}", "library", ours, "onnxruntime (floats)", theirs)


def _formulas(terms):
    formula = "+".join(f"tanh({k}*x/7 - y)*sin(x + {k})/{k}" for k in range(1, terms + 1))
    circuit = sc.parse(formula)
    expression = circuit.to_sympy()

    def parsed():
        sympy.core.cache.clear_cache()
        return sympy.parse_expr(formula)

    def exported():
        sympy.core.cache.clear_cache()
        return circuit.to_sympy()

    text = "through text"
    yield Row(f"to SymPy, {terms} terms", "library", cpu(exported), text, cpu(parsed))
    ours, theirs = cpu(lambda: sc.parse(expression)), cpu(lambda: sc.parse(str(expression)))
    yield Row(f"from SymPy, {terms} terms", "library", ours, text, theirs)
    theirs = cpu(lambda: sympy.latex(expression))
    yield Row(f"LaTeX, {terms} terms", "library", cpu(circuit.to_latex), "sympy.latex", theirs)


def rows():
    for gate in GATES:
        for widths in ((2, 16, 16, 1), (3, 16, 16, 1), (4, 16, 16, 1), (2, 64, 64, 64, 1)):
            yield from _errors(gate, widths)
    for widths in ((2, 16, 16, 1), (4, 32, 32, 1)):
        yield from _ranges(widths)
    for widths in ((2, 16, 16, 1), (5, 128, 128, 128, 1)):
        yield from _files(widths)
    for terms in (5, 300):
        yield from _formulas(terms)
