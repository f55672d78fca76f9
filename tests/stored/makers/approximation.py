"""Small certificates for the rules about alternation, oscillation, integrals and smoothness."""

import symcirc as sc
from symcirc.gate_classes import nontrivially_smooth
from symcirc.integrals import integral
from symcirc.oscillation import oscillations, sign_changes


def certificates():
    yield "best-polynomial", sc.best_polynomial("exp(x)", 3, bits=10)
    yield "best-polynomial-exact", sc.best_polynomial("abs(x)", 2)
    yield "sign-changes", sign_changes("sin(9*x)", margin="1/2")
    yield "oscillations", oscillations("sin(9*x)", "1/4")
    yield "integral", integral("1/(1 + x^2)", (0, "inf"), bits=3)
    yield "smooth-gate", nontrivially_smooth("sigmoid(x) + sqrt(1 + x/4)", last=8)
