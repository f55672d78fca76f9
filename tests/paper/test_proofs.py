"""Every statement in ``proofs/`` can fail."""

from pathlib import Path

import pytest

from symcirc.paper import papers_in

PAPERS = papers_in(Path(__file__).parents[2] / "proofs")
STATEMENTS = [statement for paper in PAPERS for statement in paper.statements]


@pytest.mark.parametrize("statement", STATEMENTS, ids=lambda s: f"{s.paper.key[:3]}-{s.key}")
def test_a_tighter_claim_fails(statement):
    outcome = statement.run(tighten=True)
    assert not outcome.passed or outcome.verdict in ("argued", "cited")
