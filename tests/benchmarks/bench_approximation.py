"""Best polynomials beside Sollya's remez and supnorm; spline approximants; integrals and counts.

Sollya is asked for the same 20 bits and its start-up is subtracted. Its supnorm certifies only the
upper bound. A run that reaches the cap counts as the cap; one that fails sooner has no time.
"""

import re
import shutil

import mpmath

import symcirc as sc
from symcirc.constructions import spline_approximants as splines
from symcirc.gate_classes import fast_converging, nontrivially_smooth
from symcirc.integrals import integral
from symcirc.oscillation import sign_changes
from tests.benchmarks import time_sollya
from tests.benchmarks.harness import Row, cpu

CAP = 10
# The function, the degree, the ends, and the precision that Sollya needs.
BEST = [
    ("exp(x)", 5, "-1", "1", 165),
    ("log(1+x)", 12, "0", "1", 165),
    ("atan(x)", 21, "0", "2", 165),
    ("erf(x)", 16, "0", "4", 165),
    ("1/(1+25*x^2)", 31, "-1", "3/4", 165),
    ("exp(x)", 40, "-1", "1", 500),
    ("tanh(8*x)", 60, "-1/2", "1", 400),
    ("sqrt(x)", 16, "1/1024", "1", 165),
    ("abs(x)", 16, "-1", "1", 165),
]


def _sollya(f, degree, lower, upper, precision):
    script = (
        f"prec={precision}!; f={f}; I=[{lower};{upper}]; p=remez(f,{degree},I,1,2^-21);"
        'write("RESULT ",supnorm(p,f,I,absolute,2^-21),"\\n"); quit;'
    )
    start = min(time_sollya.cpu("quit;", CAP)[0] for _ in range(3))
    seconds, output = time_sollya.cpu(script, CAP)
    if re.search(r"RESULT \[[0-9]", output or ""):
        return "Sollya", max(seconds - start, 0)
    return ("Sollya, out of time", CAP) if seconds > 0.95 * CAP else ("Sollya, no bound", None)


def rows():
    for f, degree, lower, upper, precision in BEST:
        ours = cpu(lambda: sc.best_polynomial(f, degree, (lower, upper)).certificate.json)  # noqa: B023
        peer = _sollya(f, degree, lower, upper, precision) if shutil.which("sollya") else ()
        yield Row(f"best polynomial: {f}, degree {degree}", "library", ours, *peer)
    for name, build in {
        "exp, s = 32": lambda: splines.exp_spline(32),
        "ln, s = 8": lambda: splines.ln_spline(8),
        "ln, s = 32": lambda: splines.ln_spline(32),
        "1/(x^2 - 2), s = 16": lambda: splines.rational_spline("1/(x^2 - 2)", 16),
        "x^(1/3), s = 32": lambda: splines.root_spline("1/3", 32),
        "sigmoid, s = 64": lambda: splines.sigmoid_spline(64),
    }.items():
        yield Row(f"spline approximant: {name}", "library", cpu(build))
    for bits in (20, 200):
        with mpmath.workprec(bits + 10):
            theirs = cpu(lambda: mpmath.quad(lambda x: mpmath.exp(-x * x) / (1 + x), [0, 4]))
        ours = cpu(lambda bits=bits: integral("exp(-x^2)/(1 + x)", (0, 4), bits))
        yield Row(f"integral to {bits} bits", "library", ours, "mpmath.quad, uncertified", theirs)
    yield Row("sign changes of sin(1000x)", "library", cpu(lambda: sign_changes("sin(1000*x)")))
    yield Row("smoothness of x^(1/3)", "library", cpu(lambda: nontrivially_smooth("x^(1/3)")))
    yield Row("fast convergence of x^(-3/2)", "library", cpu(lambda: fast_converging("x^(-3/2)")))
