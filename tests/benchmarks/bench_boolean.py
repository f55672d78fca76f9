"""Transforms, spectra, Lindsey's lemma, decision trees and perceptron networks."""

import subprocess
import sys
import tempfile
from fractions import Fraction
from importlib.util import find_spec
from itertools import product
from pathlib import Path

import numpy as np
import sympy

import symcirc as sc
from tests.benchmarks.harness import Row, cpu

BUTTERFLY = "NumPy butterfly"


def butterfly(table):
    a = table
    for i in range(len(a).bit_length() - 1):
        p = a.reshape(-1, 2, 1 << i)
        a = np.stack([p[:, 0] + p[:, 1], p[:, 0] - p[:, 1]], 1).ravel()
    return a


def pyfwht_int32(table):
    import pyfwht

    pyfwht.transform(table.copy(), backend=pyfwht.Backend.CPU)


def row(job, ours, peer="", theirs=None, repeat=5):
    return Row(job, "library", cpu(ours, repeat), peer, theirs and cpu(theirs, repeat))


def transforms(rng, d):
    peer = ("pyfwht, int32", pyfwht_int32) if find_spec("pyfwht") else (BUTTERFLY, butterfly)
    signs = rng.choice(np.array([1, -1], np.int32), 2**d)
    tables = {
        "random signs": signs,
        "majority": np.asarray(sc.boolean.majority(d).table, np.int32),
        "zeros and ones": (signs + 1) // 2,
    }
    for name, table in tables.items():
        job = f"walsh_hadamard, {name}, d = {d}"
        yield row(
            job, lambda t=table: sc.walsh_hadamard(t), peer[0], lambda t=table: peer[1](t), 21
        )
    f = sc.BooleanFunction(signs)
    yield row(f"f.walsh(), random signs, d = {d}", f.walsh, peer[0], lambda: peer[1](signs), 21)


def all_submatrices(m):
    chosen = np.array(list(product((0.0, 1.0), repeat=len(m))))
    sizes = chosen.sum(1)
    return ((chosen @ m @ chosen.T) ** 2 <= len(m) * np.outer(sizes, sizes)).all()


def spectral_norm_by_leaves(tree):
    """Expand the indicator of each leaf, as the paper's proof does."""
    total, pending, leaves = {}, [{0: 1}], iter(tree.tree.leaves)
    for test in tree.tree.tests:
        signs = pending.pop()
        if test >= 0:
            pending += [signs | {u | 1 << test: s * c for u, c in signs.items()} for s in (-1, 1)]
            continue
        share = Fraction(str(next(leaves))) / len(signs)
        for u, c in signs.items():
            total[u] = total.get(u, 0) + (share if c > 0 else -share)
    return sum(map(abs, total.values()))


def error_point_by_point(f, circuit):
    return max(abs(circuit(*x) - f(x)) for x in product((0, 1), repeat=f.d))


def rows():
    rng = np.random.default_rng(7)
    for d in (12, 20, 24):
        yield from transforms(rng, d)
    rational = [Fraction(int(p), int(q)) for p, q in rng.integers(1, 30, (2**12, 2))]
    job = "walsh_hadamard, rationals, d = 12"
    yield row(job, lambda: sc.walsh_hadamard(rational), "SymPy", lambda: sympy.fwht(rational))
    long = rng.integers(-(2**62), 2**62, 2**16)
    job, peer = "walsh_hadamard, 63-bit integers, d = 16", f"{BUTTERFLY} on Python ints"
    yield row(job, lambda: sc.walsh_hadamard(long), peer, lambda: butterfly(long.astype(object)))
    yield row("spectral norm of majority, d = 501", sc.boolean.majority(501).spectral_norm)

    paley, peer = sc.HadamardMatrix.paley, "NumPy, all pairs of sets"
    m = np.asarray(paley(11), float)
    yield row(
        "Lindsey, enumerated, order 12", lambda: sc.lindsey(m), peer, lambda: all_submatrices(m)
    )
    yield row("Lindsey, enumerated, order 16", lambda: sc.lindsey(sc.HadamardMatrix.sylvester(16)))
    yield row("Lindsey, at once, Paley 1020", lambda: sc.lindsey(paley(1019)))

    for leaves, depth, d in ((60, 8, 30), (1000, 12, 200)):
        tree = sc.DecisionTree.random(leaves, depth, d, seed=3)
        yield row(
            f"Theorem 3.4, {leaves} leaves, {d} variables",
            lambda tree=tree: sc.DecisionTree(tree).certificate,
            "expanding each leaf in Fractions",
            lambda tree=tree: spectral_norm_by_leaves(tree),
        )

    small = sc.BooleanFunction(rng.integers(-9, 10, 2**7))
    circuit = small.network().circuit
    job, peer = "error of a Fourier network, d = 7", "evaluating the circuit at each point"
    yield row(job, lambda: small.error(circuit), peer, lambda: error_point_by_point(small, circuit))
    for d, units in ((5, 8), (10, 64), (20, 64)):
        f = sc.BooleanFunction(rng.integers(-9, 10, 2**d))
        job = f"best network of {units} units, d = {d}"
        yield row(job, lambda f=f, units=units: f.best_network(units).certificate)

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        np.savetxt(path, rng.integers(-9, 10, 2**18), "%d")
        job, read = "reading a table, d = 18", sc.BooleanFunction.read
        peer = "csv lines into Fractions"
        yield row(
            job, lambda: read(path), peer, lambda: list(map(Fraction, path.read_text().split()))
        )
        np.savetxt(path, rng.choice([1, -1], 2**5), "%d")
        command = [sys.executable, "-m", "symcirc", "boolean", str(path)]
        seconds = cpu(lambda: subprocess.run(command, check=True, capture_output=True))
        yield Row("symcirc boolean, d = 5", "command line", seconds)
