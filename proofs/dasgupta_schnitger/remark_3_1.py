"""Remark 3.1: rational approximation of |x|, beside Newman's."""

import symcirc as sc
from proofs.dasgupta_schnitger import paper
from symcirc.constructions.newman import newman
from symcirc.paper import cited, figure, instances, prose, step

x, two = sc.variable("x"), sc.parse(2)


@paper.remark("3.1", title="|x| from reciprocals", uses=["Theorem 3.1", "Lemma 3.1"])
@instances(s=[4, 8, 16], thorough={"s": [32, 64]})
def reciprocals(s):
    r"""A $\{1/x\}$-circuit of constant depth and polynomial size is within $2^{-s}$ of $|x|$ on
    $[-1, 1]$. So is a rational function of degree polynomial in $s$.

    Our constants are a depth of 3 and a size of $(s + 4)^2 / 4$.
    """
    built = sc.simulate(abs(x), gate="1/x", domain=(-1, 1), bits=s)
    yield "size", sc.size(built.circuit) <= (s + 4) ** 2 * two**-2
    yield "depth", sc.depth(built.circuit) <= 3
    yield "error", built
    yield prose(
        """The degree of a sum is at most the sum of the degrees, and 1/x keeps the degree. So in
        depth 3 the degree is at most the square of the size."""
    )


@paper.statement("Newman's approximation", after="Remark 3.1")
@instances(n=[5, 9, 16], thorough={"n": [25, 36]})
def newmans_bound(n):
    r"""Let $p(x) = \prod_{k<n} (x + e^{-k/\sqrt n})$. The rational function
    $x (p(x) - p(-x)) / (p(x) + p(-x))$, of degree at most $n + 1$, is within $3 e^{-\sqrt n}$ of
    $|x|$ on $[-1, 1]$. Degree about $(s \ln 2)^2$ thus gives the error $2^{-s}$."""
    error = sc.supnorm(newman(n), abs(x), (-1, 1), bits=6)
    yield "error", error <= 3 * sc.exp(-sc.sqrt(n))
    yield step("no polynomial comes within 1/(4n)", sc.best_polynomial(abs(x), n) >= f"1/{4 * n}")
    yield cited("The bound for every n >= 5 is Newman's (1964), as the paper cites it.")
    yield figure("The error", lambda: sc.plots.error_curve(newman(n), abs(x), error=error))
