"""Circuits, claims and the command line, beside SymPy."""

import subprocess
import sys
import tempfile
from pathlib import Path

import sympy
from sympy.core.cache import clear_cache

import symcirc as sc
from tests.benchmarks.harness import Row, cpu


def process(*words):
    return lambda: subprocess.run([sys.executable, *words], capture_output=True, check=True)


def fresh(job):
    return lambda: (clear_cache(), job())


def rows():
    x, t = sc.variable("x"), sympy.Symbol("x", real=True)
    folder = Path(tempfile.mkdtemp())

    def wide(n):
        circuit = sum(sc.tanh(k * x + 1) / 7 for k in range(1, n + 1))
        circuit.enclose("1/3")
        circuit.save(folder / "c.json")

    def wide_sympy(n):
        total = sympy.Add(*(sympy.tanh(k * t + 1) / 7 for k in range(1, n + 1)))
        total.evalf(20, subs={t: sympy.Rational(1, 3)})
        sympy.srepr(total)

    def deep(n):
        circuit = x
        for _ in range(n):
            circuit = sc.tanh(circuit + 1)
        circuit.enclose("1/3")
        circuit.save(folder / "c.json")

    for n in (1000, 10_000):
        ours, theirs = cpu(lambda n=n: wide(n)), cpu(fresh(lambda n=n: wide_sympy(n)))
        yield Row(f"Build, evaluate and save {n:,} gates", "library", ours, "SymPy", theirs)
        yield Row(f"Build, evaluate and save {n:,} layers", "library", cpu(lambda n=n: deep(n)))
    text = " + ".join(f"{k}/7*tanh({k}*x + 1/3)" for k in range(500))
    theirs = cpu(fresh(lambda: sympy.parse_expr(text)))
    yield Row("Parse 500 gates", "library", cpu(lambda: sc.parse(text)), "SymPy", theirs)
    for f in (t**5 - 3 * t**2 + t, t**2 * sympy.exp(-t)):
        ours = cpu(lambda f=f: sc.extremes(f, (0, 3)).certificate.json)
        theirs = cpu(fresh(lambda f=f: sympy.maximum(f, t, sympy.Interval(0, 3))))
        yield Row(f"Range of `{f}`", "library", ours, "SymPy, maximum only", theirs)
    for claim, domain in (
        ("cos(x) >= 1 - x^2/2", ("-inf", "inf")),
        ("n^7 <= 3^n", sc.integers(19, "inf")),
    ):
        yield Row(f"Prove `{claim}`", "library", cpu(lambda c=claim, d=domain: sc.prove(c, d)))
    yield Row(
        "Lipschitz constant of `x*sigmoid(x)`",
        "library",
        cpu(lambda: sc.lipschitz_constant("x*sigmoid(x)", (-9, 9))),
    )
    bound, start = str(folder / "bound.json"), cpu(process("-c", "import sympy"))
    for job, words in (
        ("`symcirc prove`", ("prove", "sin(x) <= x", "--on", "x=0:1", "-o", bound)),
        ("`symcirc check`", ("check", bound)),
        ("`symcirc supnorm`", ("supnorm", "tanh(x)", "x - x^3/3", "--on", "x=-1:1", "-o", bound)),
        ("`symcirc check` of that sup norm", ("check", bound)),
    ):
        yield Row(
            job, "command line", cpu(process("-m", "symcirc", *words)), "importing SymPy", start
        )
