"""Certified sup norms beside Sollya with the best settings found for each case.

Both sides are CPU time with parsing included and start-up left out. Ours includes writing the
certificate's bytes. A Sollya run that times out counts as its 40 s.
"""

import json
import random
import shutil
import statistics
import subprocess
import sys
from fractions import Fraction

import symcirc as sc
from symcirc.kernel.rules.taylor import expansion
from symcirc.search.obstacles import anatomy
from tests.benchmarks import time_sollya
from tests.benchmarks.harness import Row, cpu
from tests.support import cases


def forget():
    """Nothing that was learnt about a function is kept for the next repetition."""
    expansion.cache_clear()
    anatomy.cache_clear()


def certify(f, g, domain):
    forget()
    result = sc.supnorm(f, g, domain)
    assert result.stalled is None
    return result.certificate.json


def recheck(data):
    forget()
    sc.check(data)


def megabytes(problem):
    """The peak resident memory of a fresh process that solves a problem, as Linux reports it."""
    code = (
        "import json, sys, symcirc; symcirc.supnorm(*json.load(sys.stdin)).certificate.json; "
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", code], input=json.dumps(problem).encode()
    )
    return int(printed) >> 10


def network(gate, width, rng):
    def weight(size):
        return Fraction(rng.randint(-size << 20, size << 20), 1 << 20)

    units = (f"({weight(1) / width})*{gate}(({weight(6)})*x+({weight(3)}))" for _ in range(width))
    return "+".join(units)


def fresh_cases(rng):
    """Problems drawn anew for each run, with Sollya's best of a few settings."""
    for f in ("exp(x)", "atan(x)", "erf(x)", "log(2+x)"):
        degree = rng.randint(6, 24)
        best = sc.best_polynomial(f, degree, ("-1/2", "3/4"), bits=8)
        g = "+".join(f"({c})*x**{k}" for k, c in enumerate(best.coefficients))
        yield {
            "name": f"{f}, degree {degree}",
            "kind": "poly",
            "f": f,
            "g": g,
            "domain": ["-1/2", "3/4"],
        }
    for gate, width in (("tanh", 4), ("tanh", 24), ("sin", 16)):
        g = network(gate, width, rng)
        yield {"name": f"{width} {gate} gates", "f": "cos(x)/9", "g": g, "domain": ["-1", "1"]}


def sollya(case):
    if "sollya" in case:
        return time_sollya.run(case)["seconds"]
    methods = ("supnorm",) if case.get("kind") else ("supnorm_zero", "infnorm")
    runs = [time_sollya.run(case, cap=10, method=m, prec=p) for m in methods for p in (64, 165)]
    return min(10 if "failure" in run else run["seconds"] for run in runs)


def rows():
    certify("sin(x)", "abs(x)", (-1, 1))  # start-up: imports
    have_sollya = shutil.which("sollya")
    for title, problems in (
        ("reference", cases("supnorm")),
        ("fresh", fresh_cases(random.Random())),
    ):
        ours, theirs, checks = [], [], []
        for case in problems:
            problem = case["f"], case["g"], case["domain"]
            data = certify(*problem)
            ours.append(cpu(lambda problem=problem: certify(*problem)))
            checks.append(cpu(lambda data=data: recheck(data)))
            theirs.append(max(sollya(case), 1e-4) if have_sollya else None)
            yield Row(case["name"], "library", ours[-1], "Sollya", theirs[-1])
        mean = statistics.geometric_mean
        yield Row(
            f"**Geometric mean, {title} cases**",
            "library",
            mean(ours),
            "Sollya",
            have_sollya and mean(theirs),
        )
        yield Row(
            "Checking these certificates", "library", mean(checks), "finding them", mean(ours)
        )
    for width in (128, 1280):
        problem = network("sigmoid", width, random.Random(width)), "sin(x)/50", (-1, 1)
        job = f"{width} sigmoid gates, in a process of {megabytes(problem)} MB"
        yield Row(job, "library", cpu(lambda p=problem: certify(*p)))
