"""Lemma 2.1: splines simulate the five kinds of gate function."""

import symcirc as sc
from proofs.dasgupta_schnitger import paper
from proofs.dasgupta_schnitger.simulations import RATIONAL, simulates, x, y
from symcirc.paper import instances

USES = ["Proposition 2.1", "Proposition 2.2"]


def stretched(gate, s, far):
    """A circuit whose first gate receives all of [2, 2 + far], so that one piece will not do."""
    g = sc.gate(gate)
    first = g(2 + far * (x + 1) / 2)
    return g(4 + y + first / 2 ** (s // 2))


@paper.lemma("2.1", "a", title="Splines simulate exp", uses=USES)
@instances(s=[8, 16], thorough={"s": [32]})
def exponential(s):
    r"""$\{\exp\} \le$ splines.

    In each part the first gate receives a range that grows exponentially with $s$, as Definition
    1.4 allows. The constant $k = 3$ is ours.
    """
    yield from simulates("spline", sc.exp(y - sc.exp(2 ** (s // 2) * (x - 1))), s)


@paper.lemma("2.1", "b", title="Splines simulate ln", uses=USES)
@instances(s=[8, 16], thorough={"s": [32]})
def logarithm(s):
    r"""$\{\ln\} \le$ splines, with our $k = 3$."""
    yield from simulates("spline", stretched("ln", s, 2**s), s)


@paper.lemma("2.1", "c", title="Splines simulate rational functions", uses=USES)
@instances(gate=["1/x", RATIONAL], s=[8, 16], thorough={"s": [32]})
def rational_functions(gate, s):
    r"""$\{r\} \le$ splines for a rational function $r$, with our $k = 3$."""
    yield from simulates("spline", stretched(gate, s, 2 ** (s // 2)), s)


@paper.lemma("2.1", "d", title="Splines simulate roots", uses=USES)
@instances(gate=["x^(1/2)", "x^(-1/3)"], s=[8, 16], thorough={"s": [32]})
def roots(gate, s):
    r"""$\{x^\alpha\} \le$ splines, with our $k = 3$."""
    yield from simulates("spline", stretched(gate, s, 2**s), s)


@paper.lemma("2.1", "e", title="Splines simulate the sigmoid", uses=USES)
@instances(s=[8, 16], thorough={"s": [32]})
def sigmoid(s):
    r"""$\{\sigma\} \le$ splines on $n \le 2^s$ inputs, with our $k = 3$. The erratum to Theorem
    1.1(e) shows that $n$ must be limited."""
    yield from simulates("spline", sc.sigmoid(y - 4 * sc.sigmoid(2**s * x)), s)
