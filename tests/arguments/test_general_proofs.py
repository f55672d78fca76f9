"""Each general proof breaks when its bound is made too strong, or a hypothesis too weak.

Were its assumptions contradictory in a way that the steps exploit, it would not.
"""

from pathlib import Path
from types import SimpleNamespace

import pytest

import proofs
from symcirc.arguments import Gap

DS, KSH = "dasgupta_schnitger/all_", "kurkova_savicky_hlavackova/all_"
CHANGES = [
    (KSH + "orthonormal", "best_terms", "(2 * sqrt(self.n))", "(3 * sqrt(self.n))"),
    (KSH + "orthonormal", "both_norms", "b / (2 * sqrt(n - 1))", "b / (2 * sqrt(n))"),
    (KSH + "sharpness", "sharp", "b / (2 * sqrt(n)), f.error", "b / sqrt(n), f.error"),
    (KSH + "sharpness", "extremal", "sqrt(k - n) / k", "sqrt(k - n + 1) / k"),
    (KSH + "sharpness", "sharp_for_both_norms", 'n = A.integer("n", 2)', 'n = A.integer("n", 1)'),
    (KSH + "greedy", "jones_barron", "sqrt(variance), bound))", "sqrt(variance) / 2, bound))"),
    (KSH + "greedy", "variation_bound", "V / sqrt(f.n) *", "V / f.n *"),
    (KSH + "greedy", "uniform_bound", "sqrt(2 * ln(2 * f.m) / f.m)", "sqrt(ln(2 * f.m) / f.m)"),
    (KSH + "greedy", "half_spaces", "V * sqrt(m) / sqrt(n), bound", "V / sqrt(n), bound"),
    (KSH + "networks", "symmetric", "(c(d) + c(0)) / 2", "(c(d) - c(0)) / 2"),
    (KSH + "networks", "parity", "(1 + alternating(d)) / 2", "(1 - alternating(d)) / 2"),
    (KSH + "networks", "indicators", "+ HALF - sum_of", "- HALF - sum_of"),
    (
        KSH + "networks",
        "euclidean_network",
        "f.kept(i) * (1 + perceptron",
        "f.kept(i) * (2 + perceptron",
    ),
    (KSH + "networks", "fourier_network", "m * delta(i, j)", "m * delta(i, j) + 1"),
    (KSH + "hadamard", "lindsey", "room = H.N *", "room = (H.N - 1) *"),
    (KSH + "hadamard", "correlation", "3 * 2^(2/3)", "4.762"),
    (KSH + "hadamard", "variation", "A.have(2 ** (H.d / 6) / C", "A.have(2 ** (H.d / 6)"),
    (KSH + "duality", "duality", "A.assume(dot(g0, g0) > 0)", "A.assume(dot(g0, g0) >= 0)"),
    (KSH + "representations", "few_terms", "A.have(used(n) <= m,", "A.have(used(n) < m,"),
    (KSH + "representations", "least_weight", "abs(r(t)) <= a)", "r(t) <= a)"),
    (KSH + "representations", "least_weight", "cost(near) <= a + eps", "cost(near) <= a + 1"),
    (KSH + "representations", "least_weight", "A.assume(V > 0)", "A.assume(V >= 0)"),
    (KSH + "trees", "trees", "one(j, t) >= 1)", "one(j, t) >= 0)"),
    (DS + "simulation", "equivalence", "k = 3 * k1 * k2", "k = k1 * k2"),
    (DS + "simulation", "error_recurrence", "2 ** (-5 * s**2)", "2 ** (-2 * s**2)"),
    (DS + "splines", "exponential", 's = A.integer("s", 4)', 's = A.integer("s", 3)'),
    (DS + "splines", "logarithm", "A.suppose(s >= 2)", "A.suppose(s >= 1)"),
    (
        DS + "splines",
        "sigmoid",
        'A.integer("s", 1), A.function("a")',
        'A.integer("s", 0), A.function("a")',
    ),
    (DS + "splines", "pieces", "s ** (d * (d - 1) / 2)", "s ** (d - 1)"),
    (
        DS + "linear_systems",
        "solution_size",
        "2 ** (n * l2 + n**2 * l1) * n",
        "2 ** (l2 + n**2 * l1) * n",
    ),
    (DS + "linear_systems", "shifted_powers", "factorial(n + 2))", "factorial(n + 1))"),
    (DS + "lower_bound", "linear_splines", "gates = 1, s - 1", "gates = 1, s"),
    (DS + "threshold", "closing_estimates", '2^(-s)", 7', '2^(-s)", 6'),
    (DS + "threshold", "geometric_knots", "A.suppose(s >= 2,", "A.suppose(s >= 1,"),
]


@pytest.mark.parametrize(("file", "name", "old", "new"), CHANGES, ids=[row[1] for row in CHANGES])
def test_a_changed_proof_fails(file, name, old, new):
    source = (Path(proofs.__file__).parent / f"{file}.py").read_text(encoding="utf-8")
    assert old in source
    source = source.replace(old, new).replace("@paper.", "@unlisted.")
    scope = {"unlisted": SimpleNamespace(argument=lambda name: lambda function: function)}
    exec(compile(source, file, "exec"), scope)
    try:
        verdicts = [getattr(part, "certificate", None) for part in scope[f"{name}_in_general"]()]
    except Gap:
        return
    assert any(certificate and certificate.verdict == "refuted" for certificate in verdicts)
