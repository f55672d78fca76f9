"""Proposition 3.1: polynomials and linear splines are weaker than splines."""

import symcirc as sc
from proofs.dasgupta_schnitger import paper
from symcirc.paper import figure, instances, prose, step

x, one = sc.variable("x"), sc.parse(1)


@paper.erratum("Proposition 3.1", repair="Ask for s >= 2, or allow a constant factor.")
def size_one():
    r"""The error is at least $s^{-O(d)}$. At $s = 1$ that is 1, whatever the constant. But the sink
    alone can output $1/2$."""
    yield "|x|", sc.supnorm("1/2", abs(x), (-1, 1)) >= 1
    yield "x^2", sc.supnorm("1/2", x**2, (-1, 1)) >= 1


@paper.erratum("Proposition 3.1(a)", repair="Read Ω(1/δ).")
def direction_of_the_bound():
    r"""The proof says that degree $\delta$ leaves an error of "at least $O(1/\delta)$"."""
    yield prose("An O is an upper bound, and being at least one of those says nothing.")


@paper.proposition("3.1", "a", title="Polynomial circuits miss |x|", uses=["Definition 1.5"])
@instances(
    shape={
        "s = 2, d = 2": (2, 2),
        "s = 3, d = 3": (3, 3),
        "s = 7, d = 2": (7, 2),
        "s = 5, d = 3": (5, 3),
        "s = 4, d = 4": (4, 4),
    },
    thorough={"shape": {"s = 5, d = 4": (5, 4)}},
)
def polynomials(shape):
    r"""Every polynomial circuit of size $s$ and depth $d \ge 2$ misses $|x|$ on $[-1, 1]$ by at
    least $1 / (4 s^{d-1})$. The constant is ours, and is attained at $s = d = 2$.

    The certificate is an alternation, so it covers all polynomials of degree $s^{d-1}$ at once.
    """
    s, d = shape
    best = sc.best_polynomial(abs(x), s ** (d - 1), bits=8)
    yield "every polynomial of that degree", best >= one / (4 * s ** (d - 1))
    yield prose("Each of the d - 1 layers of gates multiplies the degree by at most s.")
    yield figure("The best polynomial", lambda: sc.plots.error_curve(best.polynomial, abs(x)))


def interpolant(folds):
    """The deep relu circuit that interpolates x² at the multiples of 2^-folds."""
    total = tooth = abs(x)
    for k in range(1, folds + 1):
        tooth = 1 - abs(2 * tooth - 1)
        total -= tooth / 4**k
    return total - one / 4**folds / 8


@paper.proposition("3.1", "b", title="Linear splines miss x²")
@instances(folds=[0, 1, 3])
def linear_splines(folds):
    r"""A circuit of linear 1-splines, of size $s$ and depth $d$, misses $x^2$ on $[-1, 1]$ by at
    least $s^{-2(d-1)} / 2$. The constants are ours.
    """
    circuit = interpolant(folds)
    bound = sc.size(circuit) ** (-2 * (sc.depth(circuit) - 1)) / 2
    yield "error", sc.supnorm(circuit, x**2, (-1, 1)) >= bound


@paper.statement("The pieces of a linear spline", after="Proposition 3.1", uses=["Remark 2.1"])
@instances(folds=[0, 1, 3, 6], thorough={"folds": [10]})
def pieces_of_linear_splines(folds):
    r"""The paper's proof of part (b) counts pieces: the circuit has $P \le s^{d-1}$ of them, and
    misses $x^2$ by at least $1 / (2 P^2)$. The constant is ours.

    The circuits here fold their input again and again, and meet the bound $1 / (2P^2)$ exactly.
    """
    circuit = interpolant(folds)
    spline = sc.flatten(circuit, (-1, 1))
    pieces = spline.knot_count + 1
    yield "this circuit", sc.supnorm(circuit, x**2, (-1, 1)) >= 1 / (2 * pieces**2)
    yield "pieces", pieces <= sc.size(circuit) ** (sc.depth(circuit) - 1)
    length = 2 * one / len(spline.pieces)
    best = sc.best_polynomial(x**2, 1, (0, length))
    yield step("every line, on an interval of length 2/P", best >= length**2 / 8)
