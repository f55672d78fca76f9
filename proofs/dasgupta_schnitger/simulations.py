"""Circuits of each family, and what Definition 1.4 asks of a simulation."""

import symcirc as sc
from symcirc.paper import step

x, y = sc.variables("x y")
two = sc.parse(2)
CUBE = (-1, 1)
RATIONAL = "(x^3+1)/(x^2+1)"


def two_layers(gate, shift=0, weight="1/4"):
    """Three gates in two hidden layers, on two inputs. `shift` keeps the inputs off a pole."""
    g = sc.gate(gate) if isinstance(gate, str) else gate
    return g(shift + (g(shift + x + y / 2) - g(shift + x / 2 - y)) * weight + x / 4)


SPLINES = {
    "ReLU": two_layers("relu"),
    "quadratic": two_layers(sc.spline_gate(0, [0, "1/2"], [0, -1, 1])),
}
SMOOTH = {
    "exp": two_layers("exp"),
    "ln": two_layers("ln", 3),
    "1/x": two_layers("1/x", 3),
    RATIONAL: two_layers(RATIONAL),
    "x^(1/2)": two_layers("x^(1/2)", 3),
    "x^(1/3)": two_layers("x^(1/3)", 3),
    "x^(-1/2)": two_layers("x^(-1/2)", 3),
    "x^pi": two_layers("x^pi", 3, "1/128"),
    "sigmoid": two_layers("sigmoid"),
}


def admissible(circuit, s):
    """The hypotheses of Definition 1.4."""
    yield step("the given size", sc.size(circuit) <= s)
    yield step("the given Lipschitz-bound", sc.lipschitz_bound(circuit, CUBE) <= two**s)


def within(built, s, k, depth):
    """The right gates, with error 2^-s, size (s+1)^k and Lipschitz-bound 2^((s+1)^k)."""
    yield "size", sc.size(built.circuit) <= (s + 1) ** k
    yield "depth", sc.depth(built.circuit) <= depth
    yield "Lipschitz-bound", sc.log2(built.lipschitz_bound) <= (s + 1) ** k
    yield "error", built <= two**-s
    if built.gate is None:
        yield "degree", built.degree <= (s + 1) ** k
    else:
        yield "gates", sc.uses_only(built.circuit, built.gate)


def simulates(gate, circuit, s, k=3):
    """One instance of Definition 1.4, with our k."""
    yield from admissible(circuit, s)
    built = sc.simulate(circuit, gate, CUBE, s)
    yield from within(built, s, k, k * (sc.depth(circuit) + 1))
