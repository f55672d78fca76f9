"""Proposition 2.4: polynomials and products from any smooth gate."""

import symcirc as sc
from proofs.dasgupta_schnitger import paper
from proofs.dasgupta_schnitger.simulations import RATIONAL, two, x
from symcirc.constructions import originals, parts
from symcirc.paper import instances, prose, step

GATES = ["exp", "ln", "1/x", RATIONAL, "x^(1/3)", "sigmoid", "sin"]


def dense(n):
    """Coefficients of logarithmic size at most 8, none of them 0."""
    return [f"{(-1) ** (k // 2) * (1 + (97 * k + 41) % 255)}/256" for k in range(n + 1)]


@paper.erratum(
    "Proposition 2.4", repair="Expand at a point more than 1 away from every singularity."
)
@instances(bound=[2**4, 2**64])
def margin(bound):
    r"""The Lipschitz-bound is said to follow because $\gamma$ is Lipschitz near $\beta$. But
    Definition 1.2 looks a whole unit further. $\ln$ is smooth at $\beta = 1$, a gate there
    receives 1 when its variable is 0, and the slope of $\ln$ on $(0, 2]$ has no bound."""
    yield "the slope of ln", sc.prove(1 / x <= bound, (two**-128, 2))


@paper.erratum(
    "Proposition 2.4",
    repair="Fact 2.1 holds for exponents ≥ 0; the sum has up to N + 1 terms.",
)
def constant_term():
    r"""The proof applies Fact 2.1, which allows only positive exponents, to a Taylor polynomial
    with a constant term. It also counts $N$ terms in that polynomial."""
    yield prose(r"For $\exp$, $T_N$ has $N + 1$ terms, and the first has exponent 0.")
    yield prose(r"Its equation is needed: without it, $N = 2$ leaves a constant error of $4L^2$.")


@paper.proposition("2.4", title="Polynomials from a smooth gate", uses=["Definition 2.2"])
@instances(gate=GATES, n=[2, 8, 64], s=[64], reach=[1, 8], thorough={"n": [128]})
def polynomials(gate, n, s, reach):
    r"""A polynomial of degree $n$, with coefficients of logarithmic size at most $\max$, is
    approximated within $\varepsilon = 2^{-s}$ on $[-D, D]$ by a $\{\gamma\}$-circuit of depth 2,
    for any non-trivially smooth $\gamma$.

    The paper allows $O(n^{2k})$ gates; ours has $n$. Its Lipschitz-bound is at most
    $(2^{\max} (2 + D) / \varepsilon)^{n^2}$, where the exponent is ours.
    """
    built = parts.polynomial(dense(n), gate, s, (-reach, reach))
    yield "size", sc.size(built.circuit) <= n + 1
    yield "depth", sc.depth(built.circuit) <= 2
    yield "error", built <= two**-s
    yield "gates", sc.uses_only(built.circuit, gate)
    yield "Lipschitz-bound", sc.log2(built.lipschitz_bound) <= n**2 * (8 + sc.log2(2 + reach) + s)


@paper.proposition("2.4", title="The paper's construction", uses=["Proposition 2.3", "Fact 2.1"])
@instances(gate=["exp", "ln", "1/x", "sigmoid"], n=[4, 8], s=[16], thorough={"n": [16], "s": [64]})
def two_stages(gate, n, s):
    r"""The paper first builds $x^n$ from $n + 1$ gates, and then $p(x) = \sum \alpha_i (x + i)^n$
    from $n + 1$ copies. It works, with $(n + 1)^2$ gates where one linear system needs $n$."""
    theirs = originals.two_stage_polynomial(dense(n), gate, s)
    ours = parts.polynomial(dense(n), gate, s)
    yield "size", sc.size(theirs.circuit) <= (n + 1) ** 2 + 1
    yield "error", theirs
    yield step("ours is smaller", n * sc.size(ours.circuit) <= sc.size(theirs.circuit))
    yield step("and has shorter weights", sc.log_size(ours.circuit) < sc.log_size(theirs.circuit))


@paper.statement("Products", after="Proposition 2.4", uses=["Proposition 2.4"])
@instances(gate=GATES, s=[8, 64], thorough={"s": [512]})
def products(gate, s):
    r"""Four smooth gates multiply: $xy = ((x + y)^2 - (x - y)^2) / 4$, and a square takes two. On
    $[-1, 1]^2$ with error $2^{-s}$, the Lipschitz-bound is at most our $2^{2s + 16}$."""
    built = parts.product(gate, s)
    yield "size", sc.size(built.circuit) <= 5
    yield "error", built
    yield "Lipschitz-bound", built.lipschitz_bound <= two ** (2 * s + 16)
