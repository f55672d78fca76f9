"""Theorem 1.1: five kinds of gate function are equivalent to splines."""

import symcirc as sc
from proofs.dasgupta_schnitger import paper
from proofs.dasgupta_schnitger.simulations import RATIONAL, SMOOTH, SPLINES, simulates
from symcirc.paper import figure, instances, prose

USES = ["Lemma 2.1", "Lemma 3.1", "Theorem 3.1"]
FAMILIES = ["exp", "ln", "1/x", "x^(1/3)", "sigmoid"]


def equivalent(gate, s):
    yield from simulates("spline", SMOOTH[gate], s)
    for circuit in SPLINES.values():
        yield from simulates(gate, circuit, s)


@paper.theorem("1.1", "a", title="exp is equivalent to splines", uses=USES)
@instances(s=[8, 16], thorough={"s": [32, 64]})
def exponential(s):
    r"""Splines and the exponential function simulate each other in the sense of Definition 1.4.

    Both directions are built for circuits with two inputs and two hidden layers, here and in the
    other parts. The constant $k = 3$ is ours.
    """
    yield from equivalent("exp", s)


@paper.theorem("1.1", "b", title="ln is equivalent to splines", uses=USES)
@instances(s=[8, 16], thorough={"s": [32, 64]})
def logarithm(s):
    r"""Splines and the natural logarithm simulate each other, with our $k = 3$."""
    yield from equivalent("ln", s)


@paper.theorem("1.1", "c", title="Rational functions are equivalent to splines", uses=USES)
@instances(gate=["1/x", RATIONAL], s=[8, 16], thorough={"s": [32]})
def rational_functions(gate, s):
    r"""Splines and any rational function that is not a polynomial simulate each other, with our
    $k = 3$."""
    yield from equivalent(gate, s)


@paper.erratum("Theorem 1.1(d)", repair="Count 0 among the natural numbers.")
def exponent_zero():
    r"""If the natural numbers start at 1, the theorem covers $x^0$. Then, with $s = 2$, some affine
    function would be within $1/4$ of $|x|$ on $[-1, 1]$."""
    yield prose("The gate $x^0$ is constant, so its circuits compute affine functions.")
    yield "the least error of an affine function", sc.best_polynomial("abs(x)", 1) <= "1/4"


@paper.theorem("1.1", "d", title="Roots are equivalent to splines", uses=USES)
@instances(gate=["x^(1/2)", "x^(1/3)", "x^(-1/2)"], s=[8, 16], thorough={"s": [32, 64]})
def roots(gate, s):
    r"""Splines and $x^\alpha$ simulate each other, if $\alpha$ is not one of $0, 1, 2, \dots$ The
    constant $k = 3$ is ours."""
    yield from equivalent(gate, s)


@paper.theorem("1.1", "d", title="An irrational exponent", uses=USES)
@instances(s=[16], thorough={"s": [32]})
def irrational_root(s):
    r"""The same for $x^\pi$, which Definition 2.2 leaves out as printed. The weights are rounded,
    so that the Taylor coefficients need not be rational."""
    yield from equivalent("x^pi", s)


@paper.erratum(
    "Theorem 1.1(e)",
    repair="Require n ≤ 2^s inputs, or let the bounds depend on s + log₂ n; also in Lemma 2.1(e).",
)
def any_number_of_inputs():
    r"""No bound depends on the number $n$ of inputs. But $\sigma(x_1 + \dots + x_n)$ has size 2 and
    Lipschitz-bound 4 for every $n$, so spline circuits of one size and one Lipschitz-bound would
    approximate all of these within $1/4$."""
    yield prose(
        r"""A spline gate that is not constant is unbounded on one side, so the Lipschitz-bound $L$
        limits the sum of its input weights, while each weight that is not 0 is at least $1/L$. So
        only boundedly many inputs reach such gates. Set those to 0, a hundred others to $t$ and the
        rest to 0: the circuit is then affine in $t$, and must follow $\sigma(100 t)$."""
    )
    best = sc.best_polynomial("sigmoid(100*x)", 1, bits=8)
    yield "the least error of an affine function", best <= "1/4"


@paper.theorem("1.1", "e", title="The sigmoid is equivalent to splines", uses=USES)
@instances(s=[8, 16, 64], thorough={"s": [256]})
def sigmoid(s):
    r"""Splines and the standard sigmoid simulate each other on $n \le 2^s$ inputs, with our
    $k = 3$."""
    yield from equivalent("sigmoid", s)
    if s == 16:
        yield figure(
            "A ReLU from five sigmoids.",
            lambda: sc.plots.circuit(sc.simulate("relu(x)", "sigmoid", bits=s).circuit),
        )


@paper.statement("Every pair of families", after="Theorem 1.1", uses=["Theorem 1.1"])
@instances(source=FAMILIES, target=FAMILIES, s=[16], thorough={"s": [48]})
def every_pair(source, target, s):
    r"""Each of the five simulates each other one, with our $k = 3$. The compiler needs no detour
    through splines here: on a bounded range, a smooth gate is close to one polynomial."""
    yield from simulates(target, SMOOTH[source], s)
