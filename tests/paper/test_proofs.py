"""Every statement in ``proofs/`` can fail."""

import re
from itertools import chain, islice
from pathlib import Path

import pytest

import symcirc as sc
from symcirc.paper import papers_in
from symcirc.paper.tighten import tightened

PAPERS = papers_in(Path(__file__).parents[2] / "proofs")
STATEMENTS = [statement for paper in PAPERS for statement in paper.statements]


def nudged(data):
    """The certificate with a rational or an order changed, for each of them from the last."""
    for match in reversed(list(re.finditer(rb'(?:"|"order":)(-?[0-9]+)(/[0-9]+)?[",]', data))):
        for other in (b"0", match[1] + b"7"):
            yield data[: match.start(1)] + other + data[match.end(1) :]


def is_turned_away(data):
    try:
        sc.check(data)
    except sc.InvalidCertificate:
        return True
    return False


@pytest.mark.parametrize("statement", STATEMENTS, ids=lambda s: f"{s.paper.key[:3]}-{s.key}")
def test_a_tighter_bound_or_a_broken_witness_fails(statement):
    outcome = statement.run(tighten=True)
    if not outcome.passed or outcome.verdict in ("argued", "cited"):
        return
    fact = outcome.certificate.fact
    checked = zip(outcome.claim.checks, fact.arguments["facts"], strict=True)
    claims = [premise for (part, _), premise in checked if part.role == "claim"]
    assert not any(map(tightened, claims))
    broken = chain.from_iterable(islice(nudged(sc.Certificate(c).json), 60) for c in claims)
    assert any(map(is_turned_away, broken))
