"""Certificates of statements."""

import symcirc as sc
from symcirc.kernel.rules.statement import Part, statement


def certificates():
    small, false = (sc.size("sin(x)") <= bound for bound in (2, 1))
    proof = sc.prove("x^2 >= 0", domain=(-1, 1))
    parts = (
        Part("claim", "size", "n = 1", trivial=sc.parse(5).node),
        Part("prose", "By induction."),
        Part("claim", "in general", argument=True),
        Part("cited", "Euclid.", argument=True),
    )
    facts = small.certificate.fact, proof.certificate.fact
    yield "statement", sc.Certificate(statement("Lemma 1", "Words.", False, "", parts, facts))
    refuted = statement("Lemma 1", "Words.", True, "", parts[:1], (false.certificate.fact,))
    yield "erratum", sc.Certificate(refuted)
