"""Yarotsky's approximation of the square by a ReLU network."""

import symcirc as sc
from symcirc.paper import Paper, figure, instances, prose, step

paper = Paper(
    "Error bounds for approximations with deep ReLU networks",
    authors="Dmitry Yarotsky",
    short="Yarotsky",
)

x = sc.variable("x")
tooth = 2 * sc.relu(x) - 4 * sc.relu(x - "1/2") + 2 * sc.relu(x - 1)


def sawtooth(s):
    """g_s: the tooth, composed with itself s times."""
    return tooth if s == 1 else tooth(sawtooth(s - 1))


def square(m):
    """f_m = x - g_1/4 - ... - g_m/4^m."""
    return x - sum(sawtooth(s) / 4**s for s in range(1, m + 1))


@paper.statement("Sawtooth")
@instances(s=[1, 2, 4, 8])
def teeth(s):
    r"""On $[0, 1]$, $g_s$ is piecewise linear with $2^s - 1$ knots."""
    g = sc.flatten(sawtooth(s), domain=(0, 1))
    yield "knots", g.knot_count == 2**s - 1
    yield "degree", g.max_degree == 1
    if s == 4:
        yield figure("The sawtooth $g_4$.", lambda: sc.plots.spline(g))


@paper.statement("Square", title="Three gates for every two bits", uses=["Sawtooth"])
@instances(m=[1, 2, 3, 4], thorough={"m": [8]})
def error_of_the_square(m):
    r"""On $[0, 1]$, the error of $f_m$ as an approximation of $x^2$ is exactly $2^{-2m-2}$."""
    f, bound, middle = square(m), f"2^-{2 * m + 2}", f"2^-{m + 1}"
    error = f - x**2
    yield "never more", sc.prove(abs(error) <= bound, domain=(0, 1))
    yield "attained", sc.prove(error >= bound, domain=(middle, middle))
    yield "size", sc.size(f) <= 3 * m + 1
    yield "only ReLU gates", sc.uses_only(f, "relu")
    if m == 4:
        yield figure("$f_4 - x^2$.", lambda: sc.plots.error_curve(f, x**2, (0, 1)))


@paper.argument("Square")
def every_chord():
    r"""A chord of $x^2$ over $[a, a + h]$ exceeds it by $h^2 t (1 - t)$ at $a + th$."""
    yield step("the gap", sc.prove("t*(1 - t) <= 1/4", domain={"t": (0, 1)}))
    yield prose("$f_m$ interpolates $x^2$ at the multiples of $h = 2^{-m}$, by induction on $m$.")
