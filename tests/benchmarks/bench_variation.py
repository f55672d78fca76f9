"""Exact variation, beside SciPy's float linear program over a ready list of half-spaces."""

import numpy as np
from flint import fmpq
from scipy.optimize import linprog

import symcirc as sc
from symcirc.boolean import correlation, inner_product, reduce_support, symmetric_bent
from tests.benchmarks.harness import Row, cpu
from tests.support import cases
from tests.variation.counting import A000609, all_tables, count_by_orbits

SCIPY = "SciPy linprog, in floats, list of half-spaces not timed"


def _solved(f, value=None, **options):
    v = sc.variation(f, **options)
    assert v.exact and (value is None or v.upper == fmpq(value))
    return v


def _row(job, call, peer="", theirs=None):
    return Row(job, "library", cpu(call), peer, theirs and cpu(theirs))


def _full_program(f, columns):
    return lambda: linprog(np.ones(columns.shape[1]), A_eq=columns, b_eq=f)


def _known(selected):
    for case in selected:
        _solved(case["table"], case["variation"])
        c = correlation(case["table"])
        assert c.lower == c.upper == fmpq(case["max_correlation"])


def _counted():
    assert count_by_orbits(8) == A000609[8]


def rows():
    random = np.random.default_rng(2027)
    for d in (4, 5):
        columns = all_tables(d).T.astype(float)
        assert columns.shape[1] == A000609[d]
        for kind, values in (("signs", [-1, 1]), ("integers", range(-99, 100))):
            f = random.choice(values, 1 << d)
            job = f"variation, random {kind}, d = {d}"
            yield _row(job, lambda f=f: _solved(f), SCIPY, _full_program(f, columns))
    for d in (6, 7):
        f = random.choice([-1, 1], 1 << d)
        yield _row(f"variation, random signs, d = {d}", lambda f=f: _solved(f))
        yield _row(f"correlation, random signs, d = {d}", lambda f=f: correlation(f))
    f = random.choice([-1, 1], 64)
    yield _row("Heaviside variation, d = 6", lambda: _solved(f, activation="heaviside"))
    for d in (10, 12):
        g = sc.BooleanFunction.from_levels(random.choice([-1, 1], d + 1))
        yield _row(f"variation, random symmetric, d = {d}", lambda g=g: sc.variation(g))
    slow = [case for case in cases("variation") if case["name"] == "inner_product_8"]
    rest = [case for case in cases("variation") if case not in slow]
    yield _row("variation and correlation, inner product, d = 8", lambda: _known(slow))
    yield _row(f"variation and correlation, {len(rest)} other known values", lambda: _known(rest))
    yield _row("variation bounds, inner product, d = 20", inner_product(20).variation)
    yield _row("variation bounds, symmetric bent, d = 64", symmetric_bent(64).variation)
    members, weights = random.integers(-9, 10, (400, 40)), random.integers(-9, 10, 400)
    target, signed = weights @ members, np.c_[members.T, -members.T].astype(float)
    yield _row(
        "variation, 400 vectors in dimension 40",
        lambda: sc.variation(target, members),
        "SciPy linprog, in floats",
        _full_program(target, signed),
    )
    yield _row(
        "support reduction, 400 vectors in dimension 40", lambda: reduce_support(weights, members)
    )
    yield _row("counting all half-spaces of 8 variables", _counted)
