"""Definition 3.2, Proposition 3.2 and Remark 3.3: what oscillation costs."""

import symcirc as sc
from proofs.dasgupta_schnitger import paper
from symcirc.constructions.folding import bit_extractor, folded_sine
from symcirc.oscillation import oscillations, sign_changes
from symcirc.paper import figure, instances, prose, step

x, i, one, two = sc.variable("x"), sc.variable("i"), sc.parse(1), sc.parse(2)


@paper.definition("3.2", title="Oscillations")
@instances(A=[10, 100], thorough={"A": [1000]})
def oscillating(A):
    r"""$f$ $\varepsilon$-oscillates $t$ times if it takes one value at $t + 1$ points that are
    $\varepsilon$ or more apart, and gets $\varepsilon$ or more from that value between each two.

    On $[-1, 1]$, $\sin(Ax)$ oscillates $2 \lfloor A/\pi \rfloor$ times with $\varepsilon = 2/A$.
    """
    zeros = (A / sc.pi).enclose().lower.floor()
    yield "oscillations", oscillations(sc.sin(A * x), two / A) >= 2 * zeros


def large_enough(circuit, changes):
    """The size that a spline circuit needs in order to change sign so often."""
    s, d = sc.size(circuit), circuit.depth
    yield "size", s ** ((d - 1) * (d + 2) // 2) >= changes
    yield prose(
        r"""A circuit of size $s$ has at most $s^{d(d-1)/2}$ pieces, of degree at most $s^{d-1}$, by
        the repaired Remark 2.1. So it changes sign at most $s^{(d-1)(d+2)/2}$ times."""
    )


@paper.erratum("Proposition 3.2(a)", repair="Count sign changes, and ask for ε >= 2^(3 - s).")
@instances(alpha=["1", "1/2"], thorough={"alpha": ["2/5"]})
def tiny_oscillations(alpha):
    r"""If $\Gamma \le$ splines and a $\Gamma$-circuit is within $\varepsilon/4$ of a function that
    $\varepsilon$-oscillates $t$ times, then $s \ge t^{\alpha/d}$. But the one gate
    $e^{-1/x} \sin(1/x)$ oscillates as often as we like, if $\varepsilon$ may be tiny."""
    circuit = sc.gate("exp(-1/x)*sin(1/x)")(x)
    t = 2 * int((two ** (2 / sc.parse(alpha))).enclose().upper.ceil())
    points = [one / k for k in range(1, 4 * t + 8)]
    count = oscillations(circuit, two ** (-6 * t - 12), (points[-1], 1), points=points)
    yield "size", sc.size(circuit) >= count.quantity ** (sc.parse(alpha) / sc.depth(circuit))
    yield prose(
        """Extended by 0, this gate is smooth, and is below 2^-s up to x = 1/s, so splines simulate
        it. The proof also takes its exponent 1/d from the false count of knots in Remark 2.1."""
    )


def chebyshev(layers):
    """The Chebyshev polynomial of degree 2^layers, from squaring gates."""
    value = x
    for _ in range(layers):
        value = sc.polynomial_gate([-1, 0, 2])(value)
    return value


@paper.proposition(
    "3.2", "a", title="Sign changes need size", uses=["Remark 2.1", "Definition 3.2"]
)
@instances(
    example={
        "Chebyshev polynomial": (chebyshev(5), 32),
        "zigzag": (2 * bit_extractor(27, 4)(abs(x)) - 1, 54),
    }
)
def sign_changes_need_size(example):
    r"""Let $f$ pass $t$ times between $\ge \varepsilon$ and $\le -\varepsilon$ on $[-1, 1]$. A
    spline circuit of size $s$ and depth $d \ge 2$ whose error is below $\varepsilon$ has
    $s \ge t^{2/((d-1)(d+2))}$. The exponent is ours, and is weaker than the printed $\alpha/d$.

    For another $\Gamma \le$ splines, this bounds the size of the simulating spline circuit, if the
    error is at most $\varepsilon/4$ and $\varepsilon \ge 2^{3-s}$.
    """
    circuit, t = example
    f = circuit + sc.sin(x) / 8
    yield "f changes sign", sign_changes(f, margin="1/2") >= t
    yield "the circuit is close", sc.supnorm(circuit, f, (-1, 1), bits=2) < "1/2"
    yield from large_enough(circuit, t)


@paper.erratum("Proposition 3.2(b)", repair="Count sign changes, with no condition on the spacing.")
@instances(A=[10, 1000])
def spacing(A):
    r"""Part (b) follows at once from (a). But an error of $1/2$ needs $\varepsilon = 2$ there, and
    with that spacing no function oscillates twice on $[-1, 1]$."""
    yield "two oscillations", oscillations(sc.sin(A * x), 2) >= 2


@paper.proposition("3.2", "b", title="The sine needs size", uses=["Proposition 3.2(a)"])
@instances(A=[10, 50], d=[3, 5], thorough={"A": [1000]})
def sine(A, d):
    r"""$\sin(Ax)$ passes $t \ge 2A/\pi - 2$ times between $\pm 3/4$ on $[-1, 1]$. So a spline
    circuit of depth $d$ within $1/2$ of it has size $s \ge t^{2/((d-1)(d+2))}$. The constants are
    ours."""
    changes, circuit = sign_changes(sc.sin(A * x), margin="3/4"), folded_sine(A, d, 2)
    yield "sign changes", changes >= 2 * A / sc.pi - 2
    yield "a circuit that is close", sc.supnorm(circuit, sc.sin(A * x), (-1, 1), bits=2) <= "1/2"
    yield from large_enough(circuit, changes.lower)
    if A <= 50 and d == 3:
        best = sc.best_polynomial(sc.sin(A * x), changes.lower - 1, bits=4)
        yield step("no polynomial of degree below t is close", best > "1/2")


@paper.erratum("Proposition 3.2(c)", repair="Ask for an error of at most 1/4.")
@instances(A=[16, 256])
def error_one_half(A):
    r"""A circuit within $1/2$ of a function $f_A$ that takes the last bit of $i$ at $i/A$ has size
    $A^{\Omega(1/d)}$. But $f_A$ may stay in $[0, 1]$, and then the constant $1/2$ will do."""
    constant, f = one / 2, bit_extractor(A, 4)(abs(x))
    yield step("the constant is within 1/2", sc.supnorm(constant, f, (-1, 1)) <= "1/2")
    yield "size, even with the exponent 1/1000", sc.size(constant) >= A ** (one / 1000)


@paper.proposition("3.2", "c", title="Bit extraction needs size", uses=["Proposition 3.2(a)"])
@instances(A=[16, 100], d=[2, 4], thorough={"A": [400]})
def bits(A, d):
    r"""If $f_A(i/A)$ is the last bit of $i$ for $1 \le i \le A$, then $f_A - 1/2$ passes $A - 1$
    times between $\pm 1/2$. So a spline circuit of depth $d$ within $1/4$ of $f_A$ has size
    $s \ge (A-1)^{2/((d-1)(d+2))}$, and $s \ge (A-1)^{1/(d-1)}$ if its gates are linear splines.
    The constants are ours."""
    circuit, points = bit_extractor(A, d), [k * one / A for k in range(1, A + 1)]
    yield "sign changes", sign_changes(circuit - "1/2", margin="1/2", points=points) >= A - 1
    yield from large_enough(circuit, A - 1)
    yield "size, with linear gates", sc.size(circuit) ** (d - 1) >= A - 1


@paper.erratum("Remark 3.3", repair="Fold the input: no binary digits of it are needed.")
@instances(A=[64], d=[3])
def digits(A, d):
    r"""In depth $O(d)$ and size $A^{O(1/d)}$, find $x$ in binary with error $A^{-d}$. But $d$
    stages that each choose among $A^{1/d}$ cells tell only $A$ cells apart, not $A^d$."""
    cells = sc.flatten(bit_extractor(A, d + 1), (0, 1)).knot_count + 1
    yield step("cells", cells <= A)
    yield prose(r"Other constants in the $O$ give $A^{O(1)}$ cells: still too few for large $d$.")


@paper.remark("3.3", title="Bit extraction and the sine, built", uses=["Proposition 3.2"])
@instances(A=[10, 100], d=[1, 3], thorough={"A": [300]})
def folding(A, d):
    r"""With $d$ layers that fold the input, and so size at most $d A^{1/d} + 2$:

    a circuit of linear splines, of depth $d + 1$, takes the last bit of $i$ at each $i/A$; and a
    spline circuit of depth $d + 2$ is within $A^{-d}$ of $\sin(Ax)$ on $[-1, 1]$. The degree of its
    last gate is at most $d \log_2 A + 8$. The constants are ours.
    """
    size = d * A ** (one / d) + 2
    extractor, wave = bit_extractor(A, d + 1), folded_sine(A, d + 2, (A**d).bit_length())
    yield "the sine", sc.supnorm(wave, sc.sin(A * x), (-1, 1), bits=2) <= one / A**d
    yield "its size", sc.size(wave) <= size
    yield "its depth", sc.depth(wave) <= d + 2
    yield "its degree", sc.flatten(wave, (-1, 1)).max_degree <= d * sc.log2(A) + 8
    for bit in (0, 1):
        halves = sc.integers(0, (A - bit) // 2)
        yield f"the bit {bit}", sc.prove(sc.equal(extractor((2 * i + bit) / A), bit), halves)
    yield "the extractor's size", sc.size(extractor) <= size
    yield "the extractor's depth", sc.depth(extractor) <= d + 1
    yield figure("The last bit", lambda: sc.plots.functions({"extractor": extractor}, (0, 1)))


@paper.statement("Bit extraction with sigmoids", after="Remark 3.3", uses=["Theorem 1.1"])
@instances(A=[9], s=[4], thorough={"A": [64], "s": [16]})
def folding_with_sigmoids(A, s):
    r"""The construction carries over to any gate that is equivalent to splines. With sigmoids, two
    folding layers take depth at most 5 and size at most $12 \sqrt A$ (our constants)."""
    built = sc.simulate(bit_extractor(A, 3), gate="sigmoid", domain=(0, 1), bits=s)
    yield "size", sc.size(built.circuit) <= 12 * sc.sqrt(A)
    yield "depth", sc.depth(built.circuit) <= 5
    yield "error", built
