"""A statement goes red when the construction under it is spoilt."""

import importlib

import pytest

import symcirc as sc
from symcirc.constructions.folding import bit_extractor, folded_sine
from symcirc.constructions.newman import newman
from symcirc.constructions.spline_approximants import rational_spline

x = sc.variable("x")


@pytest.mark.parametrize(
    ("module", "statement", "name", "spoilt"),
    [
        ("proposition_2_2", "rational", "rational_spline", lambda r, s: rational_spline(r, s, 1)),
        ("remark_3_1", "newmans_bound", "newman", lambda n: newman(n) + 1),
        ("proposition_3_1", "linear_splines", "interpolant", lambda folds: x**2 - x**4 / 100),
        ("proposition_3_2", "folding", "folded_sine", lambda A, d, s: folded_sine(A + 1, d, s)),
        ("proposition_3_2", "folding", "bit_extractor", lambda A, d: 1 - bit_extractor(A, d)),
        ("proposition_3_2", "bits", "bit_extractor", lambda A, d: bit_extractor(A - 1, d)),
    ],
)
def test_a_spoilt_construction_fails(monkeypatch, module, statement, name, spoilt):
    module = importlib.import_module(f"proofs.dasgupta_schnitger.{module}")
    monkeypatch.setattr(module, name, spoilt)
    assert getattr(module, statement).run().certificate.verdict != "proved"
