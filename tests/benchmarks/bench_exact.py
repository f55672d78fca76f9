"""Flattening, real roots, exact bounds and linear systems, beside SymPy, FLINT and plain Python."""

from fractions import Fraction
from itertools import pairwise
from math import comb
from random import Random

import numpy as np
import sympy
from flint import fmpq, fmpq_mat, fmpz_poly

import symcirc as sc
from symcirc.splines import real_roots
from tests.benchmarks.harness import Row, cpu


def breakpoints(layers, lower, upper):
    """The baseline: carry each breakpoint, and the values of a layer there, through the network."""
    points = [(Fraction(lower), [Fraction(lower)]), (Fraction(upper), [Fraction(upper)])]
    for depth, (weights, biases) in enumerate(layers, 1):
        rows = [
            ([*map(Fraction, row)], Fraction(b)) for row, b in zip(weights, biases, strict=True)
        ]
        points = [(x, [sum(map(Fraction.__mul__, w, ys), b) for w, b in rows]) for x, ys in points]
        if depth == len(layers):
            return points
        finer = points[:1]
        for (a, us), (b, vs) in pairwise(points):
            pairs = list(zip(us, vs, strict=True))
            for t in sorted({u / (u - v) for u, v in pairs if u * v < 0}):
                finer.append((a + t * (b - a), [u + t * (v - u) for u, v in pairs]))
            finer.append((b, vs))
        points = [(x, [max(y, Fraction(0)) for y in ys]) for x, ys in finer]
    return points


def circuit(layers):
    signals = [sc.variable("x")]
    for weights, biases in layers:
        rows = zip(weights, biases, strict=True)
        sums = [sum((w * y for w, y in zip(row, signals, strict=True)), b) for row, b in rows]
        signals = [sc.relu(total) for total in sums]
    return sums[0].node


def tent(depth):
    fold = [0, Fraction(-1, 2)]
    return [([[1], [1]], fold), *[([[2, -4], [2, -4]], fold)] * (depth - 1), ([[2, -4]], [0])]


def network(*widths):
    random = np.random.default_rng(sum(widths))

    def floats(scale, *shape):
        return random.normal(0, scale, shape).astype(np.float32).tolist()

    return [(floats((2 / m) ** 0.5, n, m), floats(0.3, n)) for m, n in pairwise(widths)]


def flattening():
    for name, layers, domain in (
        ("tent map of depth 6", tent(6), (0, 1)),
        ("tent map of depth 16", tent(16), (0, 1)),
        ("1-16-16-1 ReLU network", network(1, 16, 16, 1), (-1, 1)),
        ("1-64-64-64-1 ReLU network", network(1, 64, 64, 64, 1), (-1, 1)),
        ("1-500-1 ReLU network", network(1, 500, 1), (-1, 1)),
    ):
        f = circuit(layers)
        ours = cpu(lambda f=f, domain=domain: sc.flatten(f, domain).certificate.json)
        theirs = cpu(lambda layers=layers, domain=domain: breakpoints(layers, *domain))
        yield Row(f"flatten the {name}", "library", ours, "breakpoints in Fraction", theirs)
    x = y = sympy.Symbol("x", real=True)
    for _ in range(3):
        y = 1 - abs(2 * y - 1)

    def fold():
        sympy.core.cache.clear_cache()
        return sympy.piecewise_fold(y.rewrite(sympy.Piecewise))

    ours = cpu(lambda: sc.flatten(y, {x: (0, 1)}).certificate.json)
    yield Row("flatten the tent map of depth 3", "library", ours, "SymPy piecewise_fold", cpu(fold))


def roots():
    random = Random(1)
    for name, poly in (
        ("a random polynomial of degree 20", [random.randint(-999, 999) for _ in range(21)]),
        (
            "a random polynomial of degree 200",
            [random.randint(-(2**30), 2**30) for _ in range(201)],
        ),
        ("the Chebyshev polynomial of degree 100", fmpz_poly.chebyshev_t(100).coeffs()),
        ("a quadratic, 2^-800 apart", (2**1600 * fmpz_poly([-1, 3]) ** 2 - 2).coeffs()),
    ):
        ours = cpu(lambda poly=poly: real_roots(poly))
        theirs = cpu(lambda poly=poly: fmpz_poly(poly).complex_roots())
        yield Row(f"real roots of {name}", "library", ours, "FLINT complex_roots", theirs)


def systems():
    random = Random(2)

    def numbers(count):
        return [
            fmpq(random.randint(-(2**24), 2**24), 2 ** random.randint(0, 24)) for _ in range(count)
        ]

    for n in (30, 300):
        p = numbers(n + 1)
        a = fmpq_mat([[comb(n, k) * i ** (n - k) for i in range(1, n + 2)] for k in range(n + 1)])
        ours = cpu(lambda p=p: sc.shifted_powers(p).certificate.json)
        theirs = cpu(lambda a=a, p=p: a.solve(fmpq_mat(len(p), 1, p)))
        yield Row(f"shifted powers of degree {n}", "library", ours, "fmpq_mat.solve", theirs)
    for n in (8, 60):
        rows, b = [numbers(n) for _ in range(n)], numbers(n)
        exact = sympy.Matrix([[sympy.Rational(str(c)) for c in row] for row in [*rows, b]])
        ours = cpu(lambda rows=rows, b=b: sc.solve(rows, b).certificate.json)
        theirs = cpu(lambda m=exact: m[:-1, :].solve(m[-1, :].T))
        yield Row(f"solve {n} equations", "library", ours, "SymPy Matrix.solve", theirs)


def rows():
    yield from flattening()
    yield from roots()
    yield from systems()
