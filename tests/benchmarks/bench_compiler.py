"""The compiler, with its certificate. No outside tool does this job.

The baseline is the general sup norm on the finished circuit, which is the other way to certify it.
"""

import random
import subprocess
import sys
from fractions import Fraction
from functools import partial
from itertools import pairwise, product

import symcirc as sc
from symcirc.constructions import parts
from tests.benchmarks.harness import Row, cpu

GATES = ["sigmoid", "x^(1/2)", "1/x", "exp", "ln", "x^(1/3)", "(x^3+1)/(x^2+1)"]
FLAT = "supnorm of the flat circuit"


def network(widths, gate):
    rng, layer = random.Random(7), [sc.variable(f"x{i}") for i in range(widths[0])]
    for depth, (_, width) in enumerate(pairwise(widths), 2):
        sums = [
            sum(Fraction(rng.randint(-(2**23), 2**23), 2**23) * u for u in (*layer, 1))
            for _ in range(width)
        ]
        layer = sums if depth == len(widths) else list(map(gate, sums))
    return layer[0]


def timed(job, build, *arguments):
    return Row(job, "library", cpu(lambda: build(*arguments).certificate, repeat=1))


def pairs():
    families = {"spline": "relu", **{name: name for name in GATES[:1] + GATES[2:6]}}
    x, y = sc.variables("x y")
    for source, target in product(families.values(), families):
        g, shift = sc.gate(source), 0 if source in ("relu", "exp", "sigmoid") else 4
        f = g(shift + g(shift + x - y / 3) / 8 - g(shift + y) / 4)
        yield sc.simulate(f, target, bits=16).certificate


def _measure(found, flat, f):
    found.append(sc.supnorm(flat, f, (-1, 1), 2, cells=2000))


def rows():
    for gate, s in product(GATES, (32, 64)):
        yield timed(f"|x| from {gate}, s = {s}", parts.absolute, gate, s)
        yield timed(f"threshold from {gate}, s = {s}", parts.threshold, gate, s)
    rng = random.Random(3)
    dense = [Fraction(rng.randint(1, 255), 256) for _ in range(65)]
    for gate in GATES:
        yield timed(f"degree 64 from {gate}, s = 64", parts.polynomial, dense, gate, 64)
    yield Row("36 pairs of families, s = 16", "library", cpu(lambda: list(pairs()), repeat=1))
    for widths in ([1, 8, 8, 1], [3, 8, 1], [10, 64, 64, 1]):
        name, f = "-".join(map(str, widths)), network(widths, sc.relu)
        yield timed(f"{name} ReLU to sigmoid, s = 32", sc.simulate, f, "sigmoid", (-1, 1), 32)
        yield timed(f"{name} Lipschitz-bound", sc.lipschitz_bound, f)
    for f, gate, s in (("abs(x)", "exp", 8), ("abs(x)", "1/x", 12), ("sin(20*x)", "ln", 32)):
        row = timed(f"{f} from {gate}, s = {s}", sc.simulate, f, gate, (-1, 1), s)
        flat = sc.simulate(f, gate, bits=s).circuit
        found = []
        theirs = cpu(partial(_measure, found, flat, f), repeat=1)
        yield Row(
            row.job, row.interface, row.ours, FLAT + ", stalls" * bool(found[0].stalled), theirs
        )
    command = [sys.executable, "-m", "symcirc", "simulate", "abs(x)", "--gate", "exp"]
    yield Row(
        "|x| from exp, s = 16",
        "command line",
        cpu(lambda: subprocess.run(command, check=True, capture_output=True)),
    )
