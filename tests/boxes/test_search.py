import random
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest
from flint import fmpq

import symcirc as sc
from symcirc.kernel.interval import Box, Interval
from symcirc.search import batches, boxes, split_tree
from symcirc.search.budget import Budget
from symcirc.search.goals import Norm
from tests.boxes.circuits import circuit
from tests.support import cases, replayed

UNIT = (-1, 1)
PRODUCT = "x*y - 2^{0}*(exp((x+y)/2^{1}) + exp(-(x+y)/2^{1}) - exp((x-y)/2^{1}) - exp((y-x)/2^{1}))"


def network(gate, *widths):
    draw = np.random.default_rng(len(widths))
    shapes = zip(widths[1:], widths, strict=False)
    layers = [(draw.normal(size=s) * 1.5 / s[1] ** 0.5, draw.normal(size=s[0]) / 3) for s in shapes]
    return sc.from_layers([(w.astype("f4"), b.astype("f4")) for w, b in layers], gate)


def is_sharp(result, bits=20):
    return result.stalled is None and result.upper <= result.lower * (1 + fmpq(1, 2**bits))


@pytest.mark.parametrize(
    ("formula", "domain", "bits", "answer"),
    [
        ("x*(1 - x)*y*(1 - y)", (0, 1), 70, "1/16"),
        ("(x^2 + y^2)*exp(-2*x^2 - 2*y^2)", UNIT, 20, "exp(-1)/2"),  # on a circle
        ("1 - abs(x - y/3)/2 - (x + y - 0.1)^2/9", UNIT, 30, "1"),  # on a kink
        ("2 + cos(x + z) - abs(x - y/3 + z/7)/2 - (y - 0.1)^2/9", UNIT, 20, "3"),
        ("threshold(x - y/3)*threshold(y + x/7 - 1/9)*(3 - x - y)", UNIT, 20, "283/99"),
        ("threshold(x - y)*cos(x) + (1 - threshold(x - y))*cos(y + 1/3)/2", UNIT, 20, "1"),
        ("1/(1 + 10^12*((x - 1/3)^2 + (y - 1/7)^2))", UNIT, 20, "1"),
        ("relu(1 - 10^6*(abs(x - 1/3) + abs(y - 1/7)))", UNIT, 20, "1"),
        ("sqrt(x)*(1 - x)*cos(y - 1/3)", (0, 1), 20, "2/sqrt(27)"),
        ("exp(x + y) + x", (400, 401), 20, "exp(802) + 401"),
        ("2^50*(exp(x + y + 2^-50) - exp(x + y)) - x", UNIT, 20, "2^50*(exp(2 + 2^-50) - e^2) - 1"),
        ("threshold(x + y) - sigmoid(2^40*(x + y))", UNIT, 20, "1/2"),
        ("sin(3*x + 2*y + z)", UNIT, 20, "1"),
        ("x*sin(3*y)", {"x": (2, 2), "y": UNIT, "z": (0, "inf")}, 20, "2"),
        ("x*y*sin(3*z)", {"x": (2, 2), "y": UNIT, "z": UNIT}, 20, "2"),
        ("x*y*ln(x)", {"x": ("1e-30", 1), "y": "(0, 1)"}, 20, "1/e"),
        ("exp(-x^2 - y^2)*(2 + x*threshold(1 - x^2))", ("-inf", "inf"), 8, None),
        ("factorial(x)*y", (0, 3), 20, "18"),
        (f"({PRODUCT.format(198, 100)})*(1 - x^2)*cos(2*y)", UNIT, 20, None),
    ],
)
def test_sup_norms(formula, domain, bits, answer):
    result = sc.supnorm(formula, domain=domain, bits=bits)
    assert is_sharp(result, bits)
    if answer:
        true = sc.parse(answer).enclose(bits=200)
        assert result.lower <= true.upper and true.lower <= result.upper
    replayed(result)


@pytest.mark.parametrize(
    ("claim", "domain", "verdict"),
    [
        *((c["claim"], c["domain"], c["expect"]) for c in cases("claims") if len(c["domain"]) > 1),
        ("x*y <= 1", UNIT, "proved"),
        ("x*y < 1", UNIT, "refuted"),
        ("sin(x) <= x + y*exp(x)", (0, 1), "proved"),
        ("exp(x) + exp(y) >= 2 + x + y", UNIT, "proved"),
        ("cosh(x - 1/3) + cosh(y) + sin(x - 1/3)*y/2 >= 2", UNIT, "proved"),
        ("cosh(x - 1/3) + cosh(y) + sin(x - 1/3)*y/2 >= 2 + 2^-200", UNIT, "refuted"),
        ("exp(-x)*sin(y) <= 1", (0, "inf"), "proved"),
        ("ln(x*y) <= 0", "(0, 1]", "proved"),
        ("1/(x*y + y) <= 10", UNIT, "refuted"),
        ("sqrt(x*y + 1 - 10^-30) <= 5", UNIT, "undecided"),
    ],
)
def test_claims(claim, domain, verdict):
    result = sc.prove(claim, domain=domain)
    assert result.verdict == verdict
    replayed(result)


@pytest.mark.parametrize("gate", ["tanh", "relu"])
@pytest.mark.parametrize("inputs", [2, 3, 4])
def test_networks(gate, inputs):
    result = sc.supnorm(network(gate, inputs, 16, 16, 1), "cos(2*x0)*cos(x1) + 1", UNIT, cells=2000)
    assert is_sharp(result) and len(replayed(result).json) < 100_000


@pytest.mark.parametrize("seed", range(24))
def test_random_circuits(seed):
    """No sample is outside the certified range, and each end is attained."""
    f, draw = circuit(seed, 2 + seed % 3), random.Random(seed)
    found = sc.extremes(f, domain=UNIT, bits=14, cells=300)
    low, high = found.minimum, found.maximum
    assert isinstance(low.lower, fmpq) and isinstance(high.upper, fmpq)
    assert f.enclose(high.at, 100).lower >= high.lower and f.enclose(low.at, 100).upper <= low.upper
    for k in range(24):
        near, step = (low.at, high.at)[k % 2], fmpq(1, 1000 << k // 2 * 2)
        point = {n: max(-1, min(1, x + draw.randint(-2000, 2000) * step)) for n, x in near.items()}
        assert f.enclose(point, 100).within(Interval(low.lower, high.upper))
    replayed(found)


@pytest.mark.parametrize(
    ("formula", "domain", "why"),
    [
        ("ln(x + x*y)", UNIT, "undefined"),
        ("sin(x + y) - sin(x)*cos(y) - cos(x)*sin(y)", UNIT, "budget|zero"),
        ("sqrt(x^2 + y^2 - 1/100) + x*y", UNIT, "undefined"),
        ("x*y", (0, "inf"), "interval arithmetic"),
    ],
)
def test_stalls_say_why(formula, domain, why):
    result = sc.supnorm(formula, domain=domain, cells=150 if domain == UNIT else None)
    assert any(word in result.stalled.why for word in why.split("|"))
    replayed(result)


def test_a_short_budget_or_an_interrupt_gives_the_best_so_far():
    f = network("tanh", 4, 16, 16, 1) - "cos(2*x0)*cos(x1)"
    full, short = (sc.supnorm(f, domain=UNIT, cells=cells) for cells in (None, 12))
    assert "budget" in short.stalled.why and short.lower <= full.upper < short.upper < 100
    replayed(short)
    budget = Budget(10**6)
    budget.watch = lambda _: setattr(budget, "interrupted", budget.cells < 10**6 - 10)
    box = Box(dict.fromkeys(f.inputs, Interval(fmpq(-1), fmpq(1))))
    outcome = boxes.explore(f.node, box, Norm(20), budget)
    assert outcome.stall.why == "interrupted" and outcome.enclosure.claim.values.is_bounded


def test_workers_give_the_same_certificate(monkeypatch):
    for module in (batches, split_tree):
        monkeypatch.setattr(module, "SHARE", 1 << 21)
    f = network("tanh", 3, 16, 16, 1) - "cos(2*x0)*cos(x1)"
    alone = sc.supnorm(f, domain=UNIT)
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        shared = sc.supnorm(f, domain=UNIT, executor=pool)
    assert is_sharp(alone) and alone.certificate.json == shared.certificate.json
    assert replayed(shared).json.count(b"boxes.split") > 2
