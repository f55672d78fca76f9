"""Theorem 3.1 and Claim 1: a powerful gate builds the threshold, and every 1-spline."""

import symcirc as sc
from proofs.dasgupta_schnitger import paper
from proofs.dasgupta_schnitger.simulations import RATIONAL, two, within
from symcirc.constructions import originals, parts
from symcirc.paper import figure, instances, step

POWERFUL = ["exp", "ln", "1/x", RATIONAL, "x^(1/2)", "x^(1/3)", "sigmoid"]


@paper.theorem(
    "3.1",
    title="Powerful gates simulate splines",
    uses=["Definition 3.1", "Proposition 2.1", "Proposition 2.4", "Claim 1"],
)
@instances(gate=POWERFUL, s=[2, 3], thorough={"s": [4]})
def any_spline(gate, s):
    r"""If $\Gamma$ is powerful, then splines $\le \Gamma$. By Proposition 2.1 it is enough to
    approximate a 1-spline of degree $s$, with coefficients of logarithmic size $s$, within $2^{-s}$
    on $[-2^{3s+1}, 2^{3s+1}]$, with size $(s+1)^k$, depth $k$ and Lipschitz-bound $2^{(s+1)^k}$.

    The constant $k = 6$ is ours, and so is the route, which has depth 4 and needs no threshold:
    the spline is $p(\min(x, 0)) + q(\max(x, 0)) - p(0)$. The paper's route calls Claim 1 at $s^3$,
    which takes over $10^9$ gates at $s = 2$.
    """
    left = [1, *((-1) ** k * (2**s - k) for k in range(s))]
    right = [1, *(f"{k + 1}/{2**s - 1}" for k in range(s))]
    reach = 2 ** (3 * s + 1)
    yield from within(parts.spline(0, left, right, gate, s, (-reach, reach)), s, 6, 4)


@paper.claim("1", title="The threshold", uses=["Definition 3.1", "Proposition 2.4"])
@instances(gate=POWERFUL, s=[1, 2, 3, 4], thorough={"s": [5]})
def threshold(gate, s):
    r"""A circuit of depth $k$, size $(s+1)^k$ and Lipschitz-bound $2^{(s+1)^k}$ on $[-1, 1]$ is
    within $2^{-s}$ of the binary threshold wherever $|x| \ge 2^{-s^3}$, and is at most $2^{O(s^2)}$
    in the gap.

    The constants are ours: $k = 7$, with depth 4, and $2^{s^2}$ in the gap. They hold from
    $s = 1$ on.
    """
    built = parts.threshold(gate, s, gap=two ** -(s**3))
    yield from within(built, s, 7, 4)
    yield "in the gap", built.in_gap <= two ** (s**2)


@paper.claim("1", title="The paper's own circuit", uses=["Definition 3.1", "Proposition 2.4"])
@instances(
    case={"exp, s = 1": ("exp", 1), "1/x, s = 1": ("1/x", 1), "1/x, s = 2": ("1/x", 2)},
    thorough={"case": {"exp, s = 2": ("exp", 2)}},
)
def riemann_sum(case):
    r"""The paper's circuit forms a Riemann sum $z$ of $s^{10} + 1$ terms for
    $\alpha = \int_0^\infty g(1 + u^2)\,du$, and puts out $(1 - ((\alpha - z)/2\alpha)^s)^s$. It
    meets the error bound already at $s = 1$ and $s = 2$. At $s = 3$ its weights would fill 4 GB.

    We round $\alpha$, and for $1/x$ take $g(x) = 1/(x + 1)$, which keeps the margin of Definition
    1.2.
    """
    gate, s = case
    theirs = originals.riemann_threshold(gate, s)
    yield "error", theirs <= two**-s
    yield "size", sc.size(theirs.circuit) <= s**10 + 12
    yield "depth", sc.depth(theirs.circuit) <= 6
    yield "gates", sc.uses_only(theirs.circuit, gate)
    if s == 2:
        ours = parts.threshold(gate, s, gap=two ** -(s**3))
        yield step(
            "ours is 40 times smaller", 40 * sc.size(ours.circuit) <= sc.size(theirs.circuit)
        )


@paper.statement("The threshold and |x| in practice", after="Claim 1", uses=["Claim 1"])
@instances(gate=POWERFUL, s=[8, 16, 32], thorough={"s": [64]})
def ladders(gate, s):
    r"""With error $2^{-s}$, each of these gates builds $|x|$ on $[-1, 1]$ in depth 3, and the
    threshold for $2^{-s} \le |x| \le 1$ in depth 4. Our bounds are $s^2/8 + 16$ on the size, and
    $2^{12 s + 64}$ on the Lipschitz-bound."""
    for built, depth in ((parts.absolute(gate, s), 3), (parts.threshold(gate, s), 4)):
        yield "size", sc.size(built.circuit) <= s**2 // 8 + 16
        yield "depth", sc.depth(built.circuit) <= depth
        yield "error", built <= two**-s
        yield "Lipschitz-bound", sc.log2(built.lipschitz_bound) <= 12 * s + 64
    if gate == "exp":
        yield figure(
            "|x| from exp gates.",
            lambda: sc.plots.growth({n: parts.absolute(gate, n) for n in (4, 8, 12, 16, 24, 32)}),
        )
