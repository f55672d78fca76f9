"""A paper's statements as Python functions, which ``pytest`` certifies and Sphinx publishes."""

from symcirc.paper.cases import instances
from symcirc.paper.outcome import Outcome
from symcirc.paper.paper import Paper, papers_in
from symcirc.paper.parts import against, cited, figure, prose, step
from symcirc.paper.statement import Statement

__all__ = [
    "Outcome",
    "Paper",
    "Statement",
    "against",
    "cited",
    "figure",
    "instances",
    "papers_in",
    "prose",
    "step",
]
