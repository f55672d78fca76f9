"""Definition 2.2: non-trivially smooth gate functions."""

import symcirc as sc
from proofs.dasgupta_schnitger import paper
from symcirc.gate_classes import nontrivially_smooth
from symcirc.paper import instances, prose

x, two = sc.variable("x"), sc.parse(2)


@paper.erratum(
    "Definition 2.2", repair="Bound the derivatives around β, and allow partial functions."
)
@instances(k=[2, 3, 8])
def derivatives_around_zero(k):
    r"""Condition (c) asks for $\|\gamma^{(i)}\| \le 2^{i^k}$ on $[-\alpha, \alpha]$, where
    $\alpha \ge 2^{-k}$. Then $\ln$ would not qualify, though Lemma 3.1 needs it to: its second
    derivative is $-1/x^2$."""
    yield "i = 2", sc.prove(1 / x**2 <= two ** (2**k), (two ** -(2**k), two**-k))
    yield prose("The same goes for 1/x and for roots, and for every k.")


@paper.erratum("Definition 2.2", repair="Enclose the coefficients, and round the weights.")
def irrational_exponents():
    r"""The Taylor coefficients must be rational from the second on. That leaves out $x^\alpha$ for
    irrational $\alpha$, which Theorem 1.1(d) includes."""
    yield prose(
        r"At a rational $\beta > 0$, the ratio $a_3 / a_2 = (\alpha - 2) / 3\beta$ is irrational."
    )


@paper.definition("2.2", title="Non-trivially smooth gates")
@instances(
    gate={
        "exp": ("exp", 0, 2),
        "sigmoid": ("sigmoid", 0, 2),
        "tanh": ("tanh", 0, 2),
        "ln": ("ln", 2, 2),
        "1/x": ("1/x", 2, 2),
        "(x^3+1)/(x^2+1)": ("(x^3+1)/(x^2+1)", 2, 3),
        "x^(1/2)": ("x^(1/2)", 4, 3),
        "x^(1/3)": ("x^(1/3)", 8, 4),
    },
    last=[100],
    thorough={"last": [200]},
)
def smooth(gate, last):
    r"""$\gamma$ is non-trivially smooth with parameter $k$ if there are rationals $\alpha > 0$ and
    $\beta$ of logarithmic size at most $k$ such that, on $[\beta - \alpha, \beta + \alpha]$,
    $\gamma(x) = \sum a_i (x - \beta)^i$, and for each $i > 1$: (a) $a_i$ is rational, of
    logarithmic size at most $i^k$; (b) $a_j \ne 0$ for some $i \le j \le i^k$; (c)
    $|\gamma^{(i)}| \le 2^{i^k}$.

    Each gate here qualifies, with our $\beta$ and $k$ and with $\alpha = 1/4$. Convergence and (c)
    are certified for all $i$, and (a) and (b) up to the last order given.
    """
    formula, beta, k = gate
    found = nontrivially_smooth(formula, beta, last)
    yield "the parameter", sc.parse(found.k) <= k
    yield f"smooth at {beta}", found
