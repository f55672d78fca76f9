"""Proposition 2.2: splines approximate the five families of gate functions."""

from math import factorial

import symcirc as sc
from proofs.dasgupta_schnitger import paper
from symcirc.constructions.spline_approximants import (
    exp_spline,
    ln_spline,
    rational_spline,
    root_spline,
    sigmoid_spline,
)
from symcirc.paper import figure, instances, prose, step

x, two = sc.variable("x"), sc.parse(2)


def small(approximant, domain, *, size, degree, weight):
    """The error, and the resources of a spline circuit in the sense of Definition 1.5."""
    circuit = approximant.circuit
    yield "error", approximant.error <= two**-approximant.bits
    yield "depth", sc.depth(circuit) <= 2
    yield "size", sc.size(circuit) <= size
    yield "degree", sc.flatten(circuit).max_degree <= degree
    yield "weight", sc.lipschitz_bound(circuit, domain) <= two**weight


@paper.proposition("2.2", "a", title="Splines for exp")
@instances(s=[1, 4, 16], thorough={"s": [32, 48]})
def exponential(s):
    r"""For every $s \ge 1$, one 1-spline gate of degree $5s$ is within $2^{-s}$ of $e^x$ on
    $(-\infty, s]$. The circuit has weight at most $8s^2$.

    The degree, which is $s^2$ in the paper, and the weight are our constants.
    """
    yield from small(exp_spline(s), ("-inf", s), size=2, degree=5 * s, weight=8 * s**2)


def printed_error(s):
    taylor = [sc.parse(1) / factorial(k) for k in range(s * s + 1)]
    spline = sc.spline_gate(-s, [sc.polynomial_gate(taylor)(-s)], taylor)
    return sc.supnorm(spline(x), sc.exp(x), domain=("-inf", s), bits=8)


@paper.statement("The printed spline for exp", after="Proposition 2.2")
def exponential_as_printed():
    r"""The paper's own spline, with the Taylor polynomial of degree $s^2$, misses $2^{-s}$ at
    $s = 2$ and meets it at $s = 3, 4, 5, 6$."""
    for s in range(3, 7):
        yield f"it succeeds at {s}", printed_error(s) <= two**-s
    yield "it fails at 2", printed_error(2) > two**-2


@paper.statement("Sufficiently large s", after="Proposition 2.2")
@instances(
    estimate={
        "(a), the remainder": ("s^(s^2 + 1) * exp(s) / factorial(s^2 + 1) <= 2^(-2*s)", 4),
        "(a), the constant piece": ("exp(-s) + 2^(-2*s) <= 2^-s", 2),
        "(b), the bridges": ("2 * 2^(-3*s) / (2^-s - 2^(-3*s)) + 2^(-3*s) <= 2^-s", 2),
        "(e), the constant pieces": ("exp(-2*s) + 2^(-s - 1) < 2^-s", 1),
    }
)
def thresholds(estimate):
    r"""The estimates in the printed proof hold for all $s \ge S$, and for no smaller $S \ge 1$,
    with $S = 4$ in part (a), $S = 2$ in part (b) and $S = 1$ in part (e)."""
    inequality, start = estimate
    yield f"from {start} on", sc.prove(inequality, {"s": sc.integers(start, "inf")})
    if start > 1:
        left, right = (sc.parse(side)(sc.parse(start - 1)) for side in inequality.split("<="))
        yield f"but not at {start - 1}", left > right


@paper.erratum(
    "Proposition 2.2(b)", repair="Shift each piece by a multiple of P(1/2): no bridges are needed."
)
@instances(s=[2, 4])
def bridges(s):
    r"""Linear bridges join the pieces for $\ln$. Their half-width is given as $2^{-s^2}$ and then
    used as $2^{-3s}$. The two agree only at $s = 3$."""
    yield "one half-width", sc.equal(two ** -(s * s), two ** (-3 * s))
    yield prose("Rounding the coefficients afterwards, as the proof does, also breaks continuity.")


@paper.proposition("2.2", "b", title="Splines for ln", uses=["Remark 2.1"])
@instances(s=[1, 4, 12], thorough={"s": [32]})
def logarithm(s):
    r"""Let $P(u) = -\sum_{k=1}^s (1-u)^k / k$. The spline that is $P(x/2^i) - i P(1/2)$ on
    $[2^{i-1}, 2^i]$ is continuous and within $2^{-s}$ of $\ln x$ on $[2^{-s}, 2^s]$, for every
    $s \ge 1$. Its circuit has size at most $2s + 1$ and weight at most $4s^2$ (our constants).
    """
    ln, domain = ln_spline(s), (two**-s, two**s)
    yield from small(ln, domain, size=2 * s + 1, degree=s, weight=4 * s**2)
    yield figure("The error", lambda: sc.plots.error_curve(ln.circuit, sc.ln(x), domain))


@paper.erratum("Proposition 2.2(c)", repair="Approximate up to a distance of 2^-s from each pole.")
def distance_from_the_poles():
    r"""The domain stays $1/2$ away from each pole. Lemma 2.1 takes this to cover all inputs at
    which the gate has slope at most $2^s$. For $1/x$ and $s = 4$ it does not."""
    yield step("the slope on [1/4, 1]", sc.prove(1 / x**2 <= 2**4, ("1/4", 1)))
    yield "these inputs are far from the pole", sc.prove(x >= "1/2", ("1/4", 1))


@paper.proposition("2.2", "c", title="Splines for rational functions", uses=["Remark 2.1"])
@instances(
    r={
        "1/x": ("1/x", [0]),
        "(x^3+1)/(x^2+1)": ("(x^3+1)/(x^2+1)", []),
        "x/(x^2-2)": ("x/(x^2-2)", ["-sqrt(2)", "sqrt(2)"]),
    },
    s=[2, 8],
    thorough={"s": [16]},
)
def rational(r, s):
    r"""A spline circuit of depth 2 is within $2^{-s}$ of a rational function $r$ at all points of
    $[-2^s, 2^s]$ that are $2^{-s}$ or more from its poles.

    For the functions here, with $p$ real poles, our constants are a size of $2(p+1)(s+1)$, a
    degree of $2s + 8$ and a weight of $8(s+2)^2$.
    """
    formula, poles = r
    ends = [-(two**s)]
    for pole in poles:  # An irrational end is rounded towards its pole.
        ends += [(pole - two**-s).enclose().upper, (pole + two**-s).enclose().lower]
    ends.append(two**s)
    domain = list(zip(ends[::2], ends[1::2], strict=True))
    spline = rational_spline(formula, s)
    yield "the whole domain", sc.supnorm(spline.circuit, formula, domain, bits=4) <= two**-s
    size = 2 * (len(poles) + 1) * (s + 1)
    yield from small(
        spline, (ends[0], ends[-1]), size=size, degree=2 * s + 8, weight=8 * (s + 2) ** 2
    )


@paper.erratum("Proposition 2.2(d)", repair="For a negative exponent, start the domain at 2^-s.")
@instances(s=[4])
def roots_near_zero(s):
    r"""Splines approximate $x^\alpha$ on all of $[0, 2^s]$. But $x^{-1}$ is unbounded there."""
    spline, near_zero = root_spline(-1, s).circuit, sc.interval(0, 1, ends="(]")
    yield "our spline", sc.prove(abs(spline - 1 / x) <= two**-s, near_zero)
    yield "a spline below 2^1000", sc.prove(1 / x <= two**1000 + 1, (two**-1001, 1))
    yield prose("Every spline is bounded on [0, 1], so every spline fails in the same way.")


@paper.proposition("2.2", "d", title="Splines for roots", uses=["Remark 2.1"])
@instances(alpha=["1/2", "1/3", "3/2", "-1/2", "-3", "sqrt(2)"], s=[2, 8], thorough={"s": [16, 24]})
def roots(alpha, s):
    r"""A spline circuit of depth 2 is within $2^{-s}$ of $x^\alpha$ on $[0, 2^s]$ if $\alpha > 0$,
    and on $[2^{-s}, 2^s]$ if $\alpha < 0$.

    For the exponents here, our constants are a size of $2s + 2$, a degree of $4s + 8$ and a weight
    of $8(s+2)^2$.
    """
    domain = (two**-s if alpha.startswith("-") else 0, two**s)
    spline = root_spline(alpha, s)
    yield from small(spline, domain, size=2 * s + 2, degree=4 * s + 8, weight=8 * (s + 2) ** 2)


@paper.erratum("Proposition 2.2(e)", repair="Ask for the weight on [-2^s, 2^s] only.")
def weight_on_the_whole_line():
    r"""A spline circuit of depth 2 and finite weight on the whole line is within $2^{-s}$ of the
    sigmoid. But no such circuit is within $1/4$."""
    yield prose(
        """Finite weight bounds the output of every gate. A 1-spline that is bounded on the line is
        constant, so the circuit computes an affine function."""
    )
    yield "the best affine function", sc.best_polynomial(sc.sigmoid(x), 1, (-32, 32)) <= "1/4"


@paper.proposition("2.2", "e", title="Splines for the sigmoid", uses=["Remark 2.1"])
@instances(s=[1, 8, 24], thorough={"s": [64]})
def sigmoid(s):
    r"""A spline circuit of depth 2 is within $2^{-s}$ of the sigmoid on the whole line.

    Our constants are a size of 12, a degree of $s + 8$, and a weight of $2(s+2)^2$ on
    $[-2^s, 2^s]$.
    """
    spline = sigmoid_spline(s)
    yield from small(spline, (-(two**s), two**s), size=12, degree=s + 8, weight=2 * (s + 2) ** 2)
    yield step(
        "the values stay near [0, 1]", sc.supnorm(spline.circuit, "1/2", ("-inf", "inf")) <= 1
    )
    yield figure("The error", lambda: sc.plots.error_curve(spline.circuit, sc.sigmoid(x), (-s, s)))
