"""Definition 3.1 and Lemma 3.1: fast converging functions and powerful gates."""

from math import comb, prod

import symcirc as sc
from proofs.dasgupta_schnitger import paper
from symcirc.gate_classes import fast_converging, nontrivially_smooth
from symcirc.integrals import integral
from symcirc.paper import instances, prose, step

x, u, two = sc.variable("x"), sc.variable("u"), sc.parse(2)
USES = ["Definition 2.2", "Definition 3.1"]


@paper.erratum("Definition 3.1", repair="Ask for |g(x)| <= C/x, and check the sign separately.")
def criterion():
    r"""After the definition: the integral property holds once $|g'(x)| = O(1/x)$. But $g = -1/x$
    has a negative integral, and that of $g = 1$ grows without bound."""
    yield step("-1/x meets the criterion", sc.prove(1 / x**2 <= 1 / x, (1, "inf")))
    yield "its integral is positive", fast_converging(-1 / x)
    yield "the integral of 1 stays below 2^64", integral(1, (0, two**65)) <= two**64


@paper.definition("3.1", title="Fast converging functions")
@instances(g=["exp(-x)", "sigmoid(-x)", "1/x", "1/(x+1)", "x^(-3/2)", "x/(x+2)^2"])
def converging(g):
    r"""$g$ is fast converging if $|g(x) - g(x + \varepsilon)| \le C_1 \varepsilon / x^2$ for
    $x \ge 1$, the integral $\int_0^\infty g(1 + u^2) du$ is positive and finite, and its tail from
    $x \ge 0$ on is at most $C_2 / (1 + \ln(1 + x))$. A class of gates is powerful if one of them is
    non-trivially smooth, and its circuits of constant depth, size $\mathrm{poly}(s)$ and
    Lipschitz-bound $2^{\mathrm{poly}(s)}$ are within $2^{-s}$ of such a $g$ on $[1, 2^s]$.

    Each function here is fast converging, with our constants $C_1 = 2$ and $C_2 = 3$.
    """
    found = fast_converging(g)
    yield "x^2 |g'(x)|", found.slope <= 2
    yield "x |g(x)|", found.decay <= "3/2"
    yield "the integral is positive", found.integral > 0
    yield "and finite", found.integral <= 2
    yield prose(
        r"""The mean value theorem gives $C_1$. If $|g(x)| \le C/x$, the tail from $x$ on is at most
        $C (\pi/2 - \arctan x)$, so $C_2 = 2C$ by the next statement."""
    )


@paper.statement("The tail of the integral", after="Definition 3.1")
def tail():
    r"""$\pi/2 - \arctan x \le 2 / (1 + \ln(1 + x))$ for all $x \ge 0$. The constant 2 is ours."""
    yield "the tail", sc.prove(sc.pi / 2 - sc.atan(x) <= 2 / (1 + sc.ln(1 + x)), (0, "inf"))


def powerful(gate, g, circuit, s, *, size, bits):
    """The gate is smooth, g converges fast, and a small circuit of that gate is close to g."""
    domain = (1, two**s)
    yield "error", sc.supnorm(circuit, g, domain, bits=4) <= two**-s
    yield "non-trivially smooth", nontrivially_smooth(gate, last=24)
    yield "fast converging", fast_converging(g, bits=5)
    yield "gates", sc.uses_only(circuit, gate)
    yield "depth", sc.depth(circuit) <= 2
    yield "size", sc.size(circuit) <= size
    yield "Lipschitz-bound", sc.lipschitz_bound(circuit, domain) <= two**bits


@paper.lemma("3.1", "a", title="exp is powerful", uses=USES)
@instances(s=[1, 64])
def exponential(s):
    r"""$\{\exp\}$ is powerful: one gate computes $g(x) = e^{-x}$, with Lipschitz-bound 2."""
    yield from powerful("exp", sc.exp(-x), sc.exp(-x), s, size=2, bits=1)


@paper.erratum("Lemma 3.1(b)", repair="Shift the input by 1, and approximate 1/(x + 1).")
@instances(s=[4])
def margin_of_the_logarithm(s):
    r"""The circuit $(\ln(x + \varepsilon) - \ln x) / \varepsilon$ has a Lipschitz-bound on
    $[1, 2^s]$. But Definition 1.2 needs $\ln$ to have a bounded slope within distance 1 of the
    input $x = 1$."""
    yield "a slope below 2^1000", sc.prove(1 / x <= two**1000, (two**-1001, two**s))
    yield prose("Any other bound fails in the same way, closer to 0.")


@paper.lemma("3.1", "b", title="ln is powerful", uses=USES)
@instances(s=[1, 16], thorough={"s": [64]})
def logarithm(s):
    r"""$\{\ln\}$ is powerful: with $\varepsilon = 2^{-s}$, the difference quotient
    $(\ln(x + 1 + \varepsilon) - \ln(x + 1)) / \varepsilon$ is within $2^{-s}$ of $g(x) = 1/(x+1)$.
    Its Lipschitz-bound is $2^{s+1}$ (our constant)."""
    circuit = two**s * (sc.ln(x + 1 + two**-s) - sc.ln(x + 1))
    yield from powerful("ln", 1 / (x + 1), circuit, s, size=3, bits=s + 1)


@paper.erratum(
    "Lemma 3.1(c)", repair="Shift past the zeros of the proper part too, and then fix its sign."
)
def sign_of_the_proper_part():
    r"""If $r$ has no pole beyond $L$, the proper part of $r(x + L)$ is fast converging. But for
    $r = -1/x$ and $L = 0$ the integral is negative. A change of sign does not always help: for
    $r = (x - 2)/x^2$ it is 0."""
    yield "-1/x", fast_converging(-1 / x)
    vanishing = integral((u**2 - 1) / (1 + u**2) ** 2, (0, "inf"), bits=24)
    yield step("(x - 2)/x^2, to 24 bits", abs(vanishing.quantity) <= two**-24)
    yield prose(r"It is exactly 0, since $-u / (1 + u^2)$ is an antiderivative.")


@paper.lemma("3.1", "c", title="Rational functions are powerful", uses=[*USES, "Proposition 2.4"])
@instances(
    r={  # the polynomial part, the proper part, its sign beyond L, and L
        "1/x": (0, "1/x", 1, 1),
        "-1/x": (0, "-1/x", -1, 1),
        "(x-2)/x^2": (0, "(x-2)/x^2", 1, 3),
        "(x^3+1)/(x^2+1)": ("x", "(1-x)/(x^2+1)", -1, 2),
        "x^2+1/x": ("x^2", "1/x", 1, 1),
    },
    s=[8],
    thorough={"s": [1, 32]},
)
def rational(r, s):
    r"""$\{r\}$ is powerful for a rational function $r$ that is not a polynomial. Let $L$ be at
    least 1 beyond all real poles, and all real zeros of the proper part of $r$. That part, at
    $x + L$ and with the right sign, is fast converging. It is one gate, less a polynomial.

    Our constants for the functions here are a size of 8 and a Lipschitz-bound of $2^{16(s+2)}$.
    """
    whole, proper, sign, shift = sc.parse(r[0]), sc.parse(r[1]), r[2], r[3]
    gate, moved = whole + proper, {"x": x + shift}
    polynomial = whole.substitute(moved)
    if polynomial.gates:
        polynomial = sc.simulate(polynomial, gate=gate, domain=(1, two**s), bits=s + 1).circuit
    circuit = sign * (sc.gate(gate)(x + shift) - polynomial)
    yield from powerful(
        gate, sign * proper.substitute(moved), circuit, s, size=8, bits=16 * (s + 2)
    )


@paper.erratum("Lemma 3.1(d)", repair="Divide by the leading constant, and leave out α = 0.")
def derivatives_of_roots():
    r"""The derivative of $x^\alpha$ of order $\lceil \alpha \rceil + 1$ is fast converging. But for
    $\alpha = 1/2$ it is $-x^{-3/2} / 4$, whose integral is negative. And unless 0 counts as a
    natural number, the lemma covers $x^0$, whose circuits are affine and so far from $|x|$."""
    yield "α = 1/2", fast_converging(-(x ** "-3/2") / 4)
    yield "α = 0", sc.best_polynomial(abs(x), 1) < "1/2"


@paper.lemma("3.1", "d", title="Roots are powerful", uses=USES)
@instances(alpha=["1/2", "1/3", "5/2", "-1/2", "-2"], s=[8], thorough={"s": [1, 32]})
def roots(alpha, s):
    r"""$\{x^\alpha\}$ is powerful for rational $\alpha \notin \{0, 1, 2, \dots\}$. Let
    $m = \max(0, \lceil \alpha \rceil + 1)$. The $m$-th difference quotient at $x + 1$, with step
    $2^{-s-1}$ and divided by $\alpha (\alpha - 1) \cdots (\alpha - m + 1)$, is within $2^{-s}$ of
    $g(x) = (x + 1)^{\alpha - m}$.

    The size is $m + 2$, and our Lipschitz-bound is $2^{(m+1)(s+4)}$.
    """
    alpha, h = sc.parse(alpha).evaluate(), two ** -(s + 1)
    m = max(0, int(alpha.ceil()) + 1)
    difference = sum((-1) ** (m - j) * comb(m, j) * (x + 1 + j * h) ** alpha for j in range(m + 1))
    circuit = difference / (h**m * prod(alpha - j for j in range(m)))
    g = (x + 1) ** (alpha - m)
    yield from powerful(x**alpha, g, circuit, s, size=m + 2, bits=(m + 1) * (s + 4))


@paper.lemma("3.1", "e", title="The sigmoid is powerful", uses=USES)
@instances(s=[1, 64])
def sigmoid(s):
    r"""$\{\sigma\}$ is powerful: one gate computes $g(x) = \sigma(-x)$, with Lipschitz-bound 2."""
    yield from powerful("sigmoid", sc.sigmoid(-x), sc.sigmoid(-x), s, size=2, bits=1)
